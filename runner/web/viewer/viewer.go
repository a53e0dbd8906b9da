// Package viewer is the part of the site where people play and watch: the lobby, the room
// page and the replay page. Its pages are shells; the modules in assets fill them.
package viewer

import (
	"embed"
	"html/template"
	"io/fs"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
)

//go:generate sh build-wasm.sh

//go:embed assets
var embedded embed.FS

//go:embed pages.html
var pagesText string

var (
	pages = template.Must(template.New("").Parse(pagesText))
	// The name is a valid path, which is all that Sub checks.
	assets, _ = fs.Sub(embedded, "assets")
)

// assetPath is where the assets are, from the site's root.
const assetPath = "viewer/"

// drawingsFolder is where drawings are served, so they import the assets from "../".
const drawingsFolder = "drawings/"

// Options are what the viewer needs of the site.
type Options struct {
	Site *layout.Site
	// Ledger holds the matches to replay. Without one there are no replay pages.
	Ledger *leaderboard.Ledger
	// Games are those whose stored matches can be replayed.
	Games []rules.Ruleset
	// Drawings replace the games' own drawings, by game.
	Drawings map[string]string
	// WithContest has the editor offer to submit its bot to the site's contest.
	WithContest bool
	// MayReadLog says whether a visitor may see what a bot logged. Without it, all may.
	MayReadLog func(r *http.Request, tournament *leaderboard.Tournament, bot string) bool
}

type viewer struct {
	Options
	previews func() (map[string]preview, error)
	// preparing counts the replays that are being unpacked and simulated.
	preparing *semaphore.Weighted
}

// maxPreparing keeps a rush on replays from taking the cores and the memory of matches.
const maxPreparing = 2

// Register adds the lobby, the room page, the replay page, the editor and their assets.
func Register(mux *http.ServeMux, options Options) {
	v := &viewer{Options: options, preparing: semaphore.NewWeighted(maxPreparing)}
	v.previews, v.Drawings = sync.OnceValues(v.playPreviews), map[string]string{}
	for _, game := range v.Games {
		if info := game.Info(); info.Assets.Drawing != "" {
			v.Drawings[info.Name] = info.Assets.Drawing
		}
	}
	maps.Copy(v.Drawings, options.Drawings)
	v.Site.ServeFiles(mux, assetPath, assets)
	mux.HandleFunc("GET /"+assetPath+drawingsFolder+"{game}", v.drawing)
	mux.HandleFunc("GET /{$}", v.lobby)
	mux.HandleFunc("GET /rooms/{id}", v.room)
	v.registerEditor(mux)
	if v.Ledger != nil {
		mux.HandleFunc("GET /tournaments/{ref}/matches/{n}", v.withMatch(v.replayPage))
		mux.HandleFunc("GET /api/tournaments/{ref}/matches/{n}", v.withMatch(v.serveReplayData))
	}
}

// setup is what a page tells its module. Its addresses are from the site's root.
type setup struct {
	Rules    string             `json:"rules"`
	Drawings map[string]string  `json:"drawings"`
	Previews map[string]preview `json:"previews,omitempty"`
	Room     string             `json:"room,omitempty"`
	Contest  bool               `json:"contest,omitempty"`
	// A replay page has either its replay, or where to fetch it.
	Replay    *replayData `json:"replay,omitempty"`
	ReplayURL string      `json:"replay_url,omitempty"`
	// Game lets a page fetch its drawing while it waits for its replay.
	Game string `json:"game,omitempty"`
}

// pageData is what the templates are given.
type pageData struct {
	Setup setup
	Match matchHeading
}

// render answers with one of the pages, each of which has a template and a module of its name.
func (v *viewer) render(w http.ResponseWriter, r *http.Request, name string, page layout.Page, data pageData) {
	data.Setup.Rules = assetPath + "rules.wasm.gz"
	data.Setup.Drawings = map[string]string{}
	for game := range v.Drawings {
		data.Setup.Drawings[game] = assetPath + drawingsFolder + layout.Segment(game)
	}
	page.Styles, page.Modules = []string{assetPath + "viewer.css"}, []string{assetPath + name + "-page.js"}
	page.Content, page.Data = pages.Lookup(name), &data
	v.Site.Render(w, r, page)
}

func (v *viewer) lobby(w http.ResponseWriter, r *http.Request) {
	previews, err := v.previews()
	if err != nil {
		v.Site.Fail(w, r, err)
		return
	}
	v.render(w, r, "lobby", layout.Page{Title: "Play", Section: layout.Play}, pageData{Setup: setup{Previews: previews}})
}

func (v *viewer) room(w http.ResponseWriter, r *http.Request) {
	v.render(w, r, "room", layout.Page{Title: "Room", Section: layout.Play, Wide: true}, pageData{Setup: setup{Room: r.PathValue("id")}})
}

func (v *viewer) drawing(w http.ResponseWriter, r *http.Request) {
	source, ok := v.Drawings[layout.Name(r, "game")]
	if !ok {
		v.Site.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(source))
}
