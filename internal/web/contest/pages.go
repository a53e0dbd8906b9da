// Package contest is a contest's pages and API: signing up and in, submitting, the playoff and the admin's page.
package contest

import (
	"embed"
	"html/template"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/internal/manual"
	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/internal/scoreboard"
	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
)

const section = "Contest"

//go:embed assets
var assets embed.FS

//go:embed templates
var templateFiles embed.FS

// templates are parsed when first needed, since most commands show no page.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(templateFuncs).ParseFS(templateFiles, "templates/*"))
})

var templateFuncs = template.FuncMap{
	"segment":  layout.Segment,
	"interval": scoreboard.Interval,
	"markdown": manual.Render,
	"gamePage": manual.GamePage,
	"join":     strings.Join,
	"next":     func(n int) int { return n + 1 },
	"when":     func(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04 UTC") },
	"tone": func(word string) string {
		return map[string]string{
			leaderboard.StatusPlaying: "good", leaderboard.StatusRefused: "bad", leaderboard.StatusChecking: "live", leaderboard.StatusWaiting: "warn",
			contest.Open: "good", contest.Closed: "warn", "active": "good", "disabled": "warn", "disqualified": "bad", "revoked": "bad",
		}[word]
	},
}

// Pages serves one contest. Make it with [Register].
type Pages struct {
	opened atomic.Pointer[contest.Contest]
	site   *layout.Site
	// drawings holds, by game, the modules that replace the games' own drawings.
	drawings map[string]string
	signUps  allowance
	sent     sentForms
	// allHeld counts the bytes of uploads that are in memory.
	allHeld atomic.Int64
}

// Open gives the pages their contest, which starts after the site on which it plays.
func (p *Pages) Open(c *contest.Contest) { p.opened.Store(c) }

// Register adds a contest's routes to a site, and its entry to the navigation.
func Register(routes *http.ServeMux, site *layout.Site, drawings map[string]string) *Pages {
	p := &Pages{site: site, drawings: drawings}
	site.Nav = append(site.Nav, layout.Link{Text: section, Path: "contest"})
	site.ServeFiles(routes, "", assets)
	home, adminPage, playoff := (*visit).home, (*visit).adminPage, (*visit).playoff
	for _, route := range []route{
		{"GET /contest", anyone, home, nil, alsoAPI},
		{"GET /contest/manual/{page...}", anyone, (*visit).manualPage, nil, 0},
		{"GET /contest/schema.json", anyone, (*visit).schema, nil, 0},
		{"GET /contest/starters/{file}", anyone, (*visit).starter, nil, 0},
		{"GET /" + contest.JoinPath + "{link}", anyone, (*visit).showLink, home, 0},
		{"POST /" + contest.JoinPath + "{link}", anyone, (*visit).join, (*visit).showLink, alsoAPI},
		{"POST /contest/signup", anyone, (*visit).signUp, home, alsoAPI},
		{"POST /contest/signin", anyone, (*visit).signIn, home, 0},
		{"POST /contest/signout", anyone, (*visit).signOut, home, 0},
		{"GET /" + contest.BotPath + "{token}", anyone, (*visit).connect, nil, 0},
		{"POST /contest/token", entrant, (*visit).newToken, home, alsoAPI},
		{"POST /contest/submit", entrant, (*visit).submit, home, alsoAPI | takesBot},
		{"POST /contest/play", entrant, (*visit).play, home, alsoAPI},
		{"POST /contest/practice", entrant, (*visit).startPractice, home, 0},
		{"GET /contest/practice", entrant, (*visit).practice, home, 0},
		{"GET /contest/practice/replay", entrant, (*visit).practiceReplay, nil, 0},
		{"GET /contest/bots/{name}", entrant, (*visit).entrantPage, nil, alsoAPI},
		{"GET /contest/bots/{name}/{version}", entrant, (*visit).version, nil, alsoAPI},
		{"GET /contest/bots/{name}/{version}/code", entrant, (*visit).code, nil, alsoAPI},
		{"GET /contest/playoff", anyone, playoff, nil, alsoAPI},
		{"GET /contest/playoff/{step}/{match}", anyone, (*visit).tieReplay, nil, 0},
		{"POST /contest/playoff/{command}", admin, (*visit).playoffCommand, playoff, 0},
		{"GET /contest/admin", admin, adminPage, nil, alsoAPI},
		{"POST /contest/admin/roster", admin, (*visit).importRoster, adminPage, alsoAPI | takesRoster},
		{"POST /contest/admin/{command}", admin, (*visit).adminCommand, adminPage, alsoAPI},
	} {
		routes.Handle(route.pattern, p.handler(route))
		if route.flags&alsoAPI != 0 {
			routes.Handle(strings.Replace(route.pattern, " /", " /api/", 1), p.handler(route))
		}
	}
	return p
}

type route struct {
	pattern string
	needs   role
	serve   func(*visit) error
	// form, if set, shows the page on which a refusal can be put right.
	form  func(*visit) error
	flags int
}

// The flags of a route.
const (
	// alsoAPI is also under /api, where it answers in JSON.
	alsoAPI = 1 << iota
	// takesBot and takesRoster have a form with files.
	takesBot
	takesRoster
)

// role is who may use a route.
type role int

const (
	anyone role = iota
	entrant
	admin
)

func (p *Pages) handler(route route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		v := &visit{Pages: p, route: route, contest: p.opened.Load(), w: w, r: r}
		defer func() { p.allHeld.Add(-v.held) }()
		if v.contest == nil {
			p.site.Fail(w, r, refusal.New(http.StatusServiceUnavailable, "Try again in a moment.", "The contest is starting"))
			return
		}
		serve := v.serve
		if r.Method == http.MethodPost {
			serve = v.serveOnce
		}
		if err := serve(); err != nil {
			v.fail(err)
		}
	}
}
