// Package layout is what every page of the site shares: the HTML shell, the stylesheet, error
// answers and the serving of embedded files.
//
// The site may be mounted under any path, so no link starts with a slash. A template starts its
// links with .Root, and a script reads document.documentElement.dataset.root.
//
//	var lobby = template.Must(template.New("").Parse(`<a href="{{.Root}}rooms/{{.Data.ID}}">Join</a>`))
//	site.Render(w, r, layout.Page{Title: "Play", Section: layout.Play, Content: lobby, Data: room})
//
// Pages may hold no inline scripts or style attributes. assets/site.css lists the design tokens
// and the classes that pages can use.
package layout

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
)

// The sections that every served site has, as values of Page.Section.
const (
	Play         = "Play"
	Leaderboards = "Leaderboards"
)

const contentPolicy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:; " +
	"object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'"

//go:embed shell.html
var shellText string

var shell = template.Must(template.New("shell").Parse(shellText))

// Link is an entry of the navigation.
type Link struct {
	Text string
	Path string // from the site's root, without a leading slash; "" is the root
}

// Site renders pages in the shared shell. Set its fields before it serves.
type Site struct {
	Nav []Link       // the first is also where the logo leads
	Log *slog.Logger // told of the server's own failures
}

// New returns a site whose navigation is Play, Leaderboards and then extra.
func New(extra ...Link) *Site {
	return &Site{Nav: append([]Link{{Play, ""}, {Leaderboards, "leaderboards"}}, extra...), Log: slog.Default()}
}

// Page is one page's part of the shell.
type Page struct {
	Title   string
	Section string   // the Text of the navigation entry to mark as current
	Wide    bool     // use the whole window instead of a column
	Styles  []string // stylesheets, as paths from the site's root
	Modules []string // JavaScript modules, likewise
	Scripts []string // deferred classic scripts, which unlike modules also load from file://
	Status  int      // 0 means 200

	Content *template.Template // executed with a View, inside <main>
	Data    any
}

// View is what a page's template is executed with.
type View struct {
	Root string // the way from this page to the site's root, such as "./" or "../../"
	Data any
}

// Render answers a request with a page.
func (s *Site) Render(w http.ResponseWriter, r *http.Request, page Page) {
	var body bytes.Buffer
	if err := s.Write(&body, Root(r), page); err != nil {
		s.Fail(w, r, err)
		return
	}
	w.Header().Set("Content-Security-Policy", contentPolicy)
	// The address of a private room is its key.
	w.Header().Set("Referrer-Policy", "same-origin")
	begin(w, "text/html; charset=utf-8", cmp.Or(page.Status, http.StatusOK))
	_, _ = body.WriteTo(w) // a visitor who has left needs no answer
}

// Write writes a page whose way to the site's root is root, for example into a file.
func (s *Site) Write(w io.Writer, root string, page Page) error {
	var content strings.Builder
	if err := page.Content.Execute(&content, View{Root: root, Data: page.Data}); err != nil {
		return fmt.Errorf("render the page %q: %w", page.Title, err)
	}
	return shell.Execute(w, struct {
		Page
		Root string
		Nav  []Link
		Main template.HTML
	}{page, root, s.Nav, template.HTML(content.String())})
}

// Root returns the relative way from the requested address to the site's root. It ends in a slash.
func Root(r *http.Request) string { return RootOf(r.URL.EscapedPath()) }

// RootOf is Root for an escaped path from the site's root.
func RootOf(path string) string {
	depth := strings.Count(strings.TrimPrefix(path, "/"), "/")
	return cmp.Or(strings.Repeat("../", depth), "./")
}

// Segment turns any name into one segment of a path. Handlers read it back with Name.
func Segment(name string) string {
	// Browsers and routers take ".", ".." and "/" for parts of the path even when they are escaped.
	if strings.Trim(name, "~./") == "" {
		name = "~" + name
	}
	return url.PathEscape(name)
}

// Name returns the name that Segment put in the place of a route's wildcard.
func Name(r *http.Request, wildcard string) string {
	name := r.PathValue(wildcard)
	if strings.Trim(name, "~./") == "" {
		return strings.TrimPrefix(name, "~")
	}
	return name
}

// begin sends the header of an answer that caches may not reuse without asking.
func begin(w http.ResponseWriter, contentType string, status int) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if w.Header().Get("Cache-Control") == "" {
		w.Header().Set("Cache-Control", "no-cache")
	}
	w.WriteHeader(status)
}
