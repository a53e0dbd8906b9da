package viewer

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"net/http"
	"sync"

	"github.com/botarena/botarena/examples/starters"
	"github.com/botarena/botarena/internal/web/layout"
)

//go:embed assets/sandbox-frame.js
var sandboxScript []byte

// registerEditor adds the page on which a visitor writes a bot.
func (v *viewer) registerEditor(mux *http.ServeMux) {
	mux.HandleFunc("GET /editor", func(w http.ResponseWriter, r *http.Request) {
		v.render(w, r, "editor", layout.Page{Title: "Write a bot", Section: layout.Play, Wide: true}, pageData{Setup: setup{Contest: v.WithContest}})
	})
	strategies := sync.OnceValue(v.strategies)
	mux.HandleFunc("GET /editor/starters", func(w http.ResponseWriter, r *http.Request) {
		v.Site.JSON(w, r, http.StatusOK, new(strategies()))
	})
	mux.HandleFunc("GET /editor/sandbox", serveSandbox)
}

// strategies returns, by game, the JavaScript that the editor begins with. For a game that can
// have no starter, the editor has an outline.
func (v *viewer) strategies() map[string]string {
	strategies := map[string]string{}
	for _, game := range v.Games {
		if starter, err := starters.New(game, "js"); err == nil {
			strategies[game.Info().Name] = string(starter.Files[starter.Strategy])
		}
	}
	return strategies
}

// serveSandbox answers with the frame in which a visitor's code runs. Its policy takes away
// the site's origin, and with it all cookies and storage, and allows no request of any kind.
func serveSandbox(w http.ResponseWriter, _ *http.Request) {
	hash := sha256.Sum256(sandboxScript)
	w.Header().Set("Content-Security-Policy", "sandbox allow-scripts; default-src 'none'; worker-src blob:; frame-ancestors 'self'; "+
		"script-src 'sha256-"+base64.StdEncoding.EncodeToString(hash[:])+"'")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-cache")
	fmt.Fprintf(w, `<!doctype html><title>Sandbox</title><script type="module">%s</script>`, sandboxScript)
}
