// Package board serves the leaderboards: pages for games, tournaments, bots and matches,
// and the same data as JSON and CSV. It only reads the ledger, so it also follows
// tournaments that another process is playing. docs/api.md lists the addresses.
package board

import (
	"crypto/rand"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"strings"
	"sync"

	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
)

//go:embed assets
var assets embed.FS

//go:embed templates
var templateFiles embed.FS

// templates are parsed when first needed, since most commands show no page.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(templateFuncs).ParseFS(templateFiles, "templates/*"))
})

// Files returns the stylesheet and script of the pages, by their paths on the site.
func Files() fs.FS { return assets }

// Live tells where a tournament can be watched.
type Live interface {
	// LiveRoom returns the id of the room that shows the tournament "name@run", or "" if none does.
	LiveRoom(ref string) string
}

type board struct {
	site   *layout.Site
	ledger *leaderboard.Ledger
	live   Live
	// boot is part of every ETag, so that a new version of the program sends its pages again.
	boot string

	tournaments cache[*tournament]
	pools       cache[*poolResults]
	splits      cache[*botSplits]
}

// Register adds the pages, their API and their assets to mux. live may be nil.
func Register(mux *http.ServeMux, site *layout.Site, ledger *leaderboard.Ledger, live Live) {
	b := &board{site: site, ledger: ledger, live: live, boot: rand.Text()}
	site.ServeFiles(mux, "", assets)
	for path, serve := range map[string]handler{
		"/leaderboards":                  b.indexPage,
		"/games/{pool}":                  b.withPool(b.poolPage),
		"/games/{pool}/bots/{name}":      b.withPool(b.historyPage),
		"/games/{pool}/matches":          b.withPool(b.poolMatchesPage),
		"/tournaments/{ref}":             b.tournamentPage(overview),
		"/tournaments/{ref}/bots/{name}": b.tournamentPage(botView),
		"/tournaments/{ref}/matches":     b.tournamentPage(matchList),

		"/api/leaderboards":                          b.indexData,
		"/api/games/{pool}":                          b.withPool(b.poolData),
		"/api/games/{pool}/crosstable":               b.withPool(b.poolCrosstable),
		"/api/games/{pool}/bots/{name}":              b.withPool(b.versionsData),
		"/api/games/{pool}/matches":                  b.withPool(b.poolMatchesData),
		"/api/tournaments/{ref}":                     b.withTournament(overview, b.tournamentData),
		"/api/tournaments/{ref}/crosstable":          b.withTournament(overview, b.tournamentCrosstable),
		"/api/tournaments/{ref}/bots/{name}":         b.withTournament(botView, b.botData),
		"/api/tournaments/{ref}/bots/{name}/history": b.withTournament(botView, b.historyData),
		"/api/tournaments/{ref}/bots/{name}/traits":  b.withTournament(botView, b.traitsData),
		"/api/tournaments/{ref}/matches":             b.withTournament(matchList, b.matchesData),
	} {
		mux.Handle("GET "+path, site.Handle(serve))
	}
}

type handler func(http.ResponseWriter, *http.Request) error

func missing(advice, format string, args ...any) error {
	return refusal.New(http.StatusNotFound, advice, format, args...)
}

func badValue(name, value, advice string) error {
	return refusal.New(http.StatusBadRequest, advice, "The %s cannot be %.80q", name, value)
}

// unchanged sets the ETag of an answer that depends on state, and reports whether it has
// told the visitor that their copy is current.
func (b *board) unchanged(w http.ResponseWriter, r *http.Request, state ...any) bool {
	tag := fmt.Sprintf(`"%.12x"`, sha256.Sum256(fmt.Appendln([]byte(b.boot), state...)))
	w.Header().Set("ETag", "W/"+tag)
	w.Header().Set("Cache-Control", "no-cache")
	if !strings.Contains(r.Header.Get("If-None-Match"), tag) {
		return false
	}
	w.WriteHeader(http.StatusNotModified)
	return true
}

// newPage returns a page of this package, by the name of its template.
func newPage(name, title string, data any) layout.Page {
	return layout.Page{
		Title: title, Section: layout.Leaderboards, Styles: []string{"assets/board.css"},
		Content: templates().Lookup(name + ".html"), Data: data,
	}
}

// render serves a page, with the script that keeps it current if it can still change.
func (b *board) render(w http.ResponseWriter, r *http.Request, page layout.Page, changing bool) {
	if changing {
		page.Modules = []string{"assets/live.js"}
	}
	b.site.Render(w, r, page)
}

func (b *board) room(ref string) string {
	if b.live == nil {
		return ""
	}
	return b.live.LiveRoom(ref)
}
