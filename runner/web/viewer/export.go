package viewer

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"path"
	"regexp"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/web/layout"
)

// WriteHTML saves a replay as one page that plays with no server and no network. A drawing
// that is not "" replaces the game's own.
func WriteHTML(w io.Writer, match *replay.Replay, drawing string) error {
	if err := match.Playable(); err != nil {
		return err
	}
	played, err := newReplayData(match)
	if err != nil {
		return err
	}
	return savedPage{pageData: pageData{Match: headingOf(match), Setup: setup{Replay: played}}, needsRules: played.Frames == nil}.write(w, cmp.Or(drawing, match.Variant.Assets.Drawing))
}

// ReplayFolder saves many replays of one game, and one page that plays them all with no server.
// A page on the disk may load neither modules nor data, so each replay is a classic script.
type ReplayFolder struct {
	// Create stores what write writes as a new file, at a path from the folder's root.
	Create func(path string, write func(io.Writer) error) error
	page   savedPage
	// drawing is the game's own.
	drawing string
}

// Add saves a replay, and returns the address at which it will play.
func (f *ReplayFolder) Add(number int64, match *replay.Replay) (address string, err error) {
	played, err := newReplayData(match)
	if err != nil {
		return "", fmt.Errorf("%s cannot be shown: %w", match.Match, err)
	}
	text, err := json.Marshal(played)
	if err != nil {
		return "", err
	}
	f.page.Match.Game, f.page.needsRules = played.Game, f.page.needsRules || played.Frames == nil
	f.drawing = match.Variant.Assets.Drawing
	// The manual names the folder.
	return fmt.Sprintf("replay.html?match=%d", number), f.Create(fmt.Sprintf("tapes/%d.js", number), func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "playReplay(%s);\n", text)
		return err
	})
}

// Finish saves the page, which links back to index.html. The drawing is as for [WriteHTML].
func (f *ReplayFolder) Finish(drawing string) error {
	return f.Create("replay.html", func(w io.Writer) error { return f.page.write(w, cmp.Or(drawing, f.drawing)) })
}

// savedPage is the replay page with all its assets inside. Without a replay of its own, it loads one from a [ReplayFolder].
type savedPage struct {
	pageData
	needsRules bool
}

func (p savedPage) write(w io.Writer, drawing string) error {
	var files inliner
	modules := map[string]string{}
	p.Setup.Drawings = map[string]string{}
	if drawing != "" {
		p.Setup.Drawings[p.Match.Game] = files.link(modules, drawingsFolder, []byte(drawing))
	}
	if p.needsRules {
		p.Setup.Rules = files.url(assets, "rules.wasm.gz", "application/gzip")
	}
	files.addModule(modules, "replay-page.js")
	// The template does not know an import map for JSON, but Marshal escapes "<" itself.
	importMap, err := json.Marshal(map[string]any{"imports": modules})
	if err != nil {
		return err
	}
	page := struct {
		layout.View
		Icon, Theme, Loader template.URL
		Styles              []template.URL
		ImportMap           template.HTML
	}{
		View:  layout.View{Data: &p.pageData},
		Icon:  template.URL(files.url(layout.Files(), "assets/icon.svg", "image/svg+xml")),
		Theme: template.URL(files.url(layout.Files(), "assets/theme.js", "text/javascript")),
		Styles: []template.URL{
			template.URL(files.url(layout.Files(), "assets/site.css", "text/css")),
			template.URL(files.url(assets, "viewer.css", "text/css")),
		},
		ImportMap: template.HTML(importMap),
	}
	if p.Setup.Replay == nil {
		page.Loader = template.URL(files.url(assets, "replay-loader.js", "text/javascript"))
	}
	if files.err != nil {
		return files.err
	}
	return pages.ExecuteTemplate(w, "file", &page)
}

func dataURL(kind string, content []byte) string {
	return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(content)
}

// inliner turns embedded files into data URLs, and collects its errors.
type inliner struct{ err error }

func (n *inliner) read(files fs.FS, name string) []byte {
	content, err := fs.ReadFile(files, name)
	n.err = errors.Join(n.err, err)
	return content
}

func (n *inliner) url(files fs.FS, name, kind string) string {
	return dataURL(kind, n.read(files, name))
}

var relativeModule = regexp.MustCompile(`["']\.\.?/[\w./-]+\.js["']`)

// addModule puts a module of the assets, and all that it imports, in an import map.
func (n *inliner) addModule(modules map[string]string, name string) {
	if _, ok := modules[name]; !ok {
		modules[name] = ""
		modules[name] = n.link(modules, path.Dir(name), n.read(assets, name))
	}
}

// link returns a module as a data URL. That has no folder, so each import of an asset becomes a name of the import map.
func (n *inliner) link(modules map[string]string, folder string, source []byte) string {
	return dataURL("text/javascript", relativeModule.ReplaceAllFunc(source, func(quoted []byte) []byte {
		imported := path.Join(folder, string(quoted[1:len(quoted)-1]))
		if _, err := fs.Stat(assets, imported); err != nil {
			return quoted
		}
		n.addModule(modules, imported)
		return []byte(`"` + imported + `"`)
	}))
}
