package viewer

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"html/template"
	"io"
	"io/fs"
	"path"
	"regexp"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/runner/web/layout"
)

// WriteHTML saves a replay as one page that plays with no server and no network. The drawing
// is the game's entry in [Options].Drawings, or "".
func WriteHTML(w io.Writer, match *replay.Replay, drawing string) error {
	played, err := newTape(match)
	if err != nil {
		return err
	}
	var files inliner
	data := pageData{Match: headingOf(match), Setup: setup{Tape: played, Drawings: map[string]string{}}}
	if drawing != "" {
		data.Setup.Drawings[played.Game] = dataURL("text/javascript", []byte(drawing))
	}
	if played.Frames == nil {
		data.Setup.Rules = files.url(assets, "rules.wasm.gz", "application/gzip")
	}
	modules := map[string]string{}
	files.addModule(modules, "replay-page.js")
	// The template does not know an import map for JSON, but Marshal escapes "<" itself.
	importMap, err := json.Marshal(map[string]any{"imports": modules})
	if err != nil {
		return err
	}
	page := struct {
		layout.View
		Icon, Theme template.URL
		Styles      []template.URL
		ImportMap   template.HTML
	}{
		View:  layout.View{Data: &data},
		Icon:  template.URL(files.url(layout.Files(), "assets/icon.svg", "image/svg+xml")),
		Theme: template.URL(files.url(layout.Files(), "assets/theme.js", "text/javascript")),
		Styles: []template.URL{
			template.URL(files.url(layout.Files(), "assets/site.css", "text/css")),
			template.URL(files.url(assets, "viewer.css", "text/css")),
		},
		ImportMap: template.HTML(importMap),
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

var relativeModule = regexp.MustCompile(`"\.\.?/[\w./-]+\.js"`)

// addModule puts a module, and all that it imports, in an import map. A data URL has no
// folder, so each relative import becomes a name of that map.
func (n *inliner) addModule(modules map[string]string, name string) {
	if _, ok := modules[name]; ok {
		return
	}
	modules[name] = ""
	source := relativeModule.ReplaceAllFunc(n.read(assets, name), func(quoted []byte) []byte {
		imported := path.Join(path.Dir(name), string(quoted[1:len(quoted)-1]))
		n.addModule(modules, imported)
		return []byte(`"` + imported + `"`)
	})
	modules[name] = dataURL("text/javascript", source)
}
