// Package contest is a contest's pages and API: signing up and in, submitting, and the admin's desk.
package contest

import (
	_ "embed"
	"errors"
	"html/template"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
)

const section = "Contest"

//go:embed pages.html
var pagesText string

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"segment": layout.Segment,
	"when":    func(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04 UTC") },
	"tone": func(word string) string {
		return map[string]string{
			leaderboard.StatusPlaying: "good", leaderboard.StatusRefused: "bad", leaderboard.StatusChecking: "live", leaderboard.StatusWaiting: "warn",
			contest.Open: "good", contest.Closed: "warn", "active": "good", "disabled": "warn", "disqualified": "bad",
		}[word]
	},
}).Parse(pagesText))

// Pages serves one contest. Make it with [Register].
type Pages struct {
	opened  atomic.Pointer[contest.Contest]
	site    *layout.Site
	signUps allowance
	// allHeld counts the bytes of uploads that are in memory.
	allHeld atomic.Int64
}

// Open gives the pages their contest, which starts after the site on which it plays.
func (p *Pages) Open(c *contest.Contest) { p.opened.Store(c) }

// Register adds a contest's routes to a site, and its entry to the navigation.
func Register(routes *http.ServeMux, site *layout.Site) *Pages {
	p := &Pages{site: site}
	site.Nav = append(site.Nav, layout.Link{Text: section, Path: "contest"})
	for _, route := range []route{
		{"GET /contest", anyone, (*visit).home, alsoAPI},
		{"GET /" + contest.JoinPath + "{link}", anyone, (*visit).showLink, 0},
		{"POST /" + contest.JoinPath + "{link}", anyone, (*visit).join, alsoAPI},
		{"POST /contest/signup", anyone, (*visit).signUp, alsoAPI},
		{"POST /contest/signin", anyone, (*visit).signIn, 0},
		{"POST /contest/signout", anyone, (*visit).signOut, 0},
		{"GET /" + contest.BotPath + "{token}", anyone, (*visit).connect, 0},
		{"POST /contest/token", entrant, (*visit).newToken, alsoAPI},
		{"POST /contest/submit", entrant, (*visit).submit, alsoAPI | takesFiles},
		{"POST /contest/play", entrant, (*visit).play, alsoAPI},
		{"GET /contest/bots/{name}", entrant, (*visit).versions, alsoAPI},
		{"GET /contest/bots/{name}/{version}", entrant, (*visit).version, alsoAPI},
		{"GET /contest/bots/{name}/{version}/code", entrant, (*visit).code, alsoAPI},
		{"GET /contest/admin", admin, (*visit).desk, alsoAPI},
		{"POST /contest/admin/roster", admin, (*visit).enrol, alsoAPI | takesFiles},
		{"POST /contest/admin/{order}", admin, (*visit).order, alsoAPI},
	} {
		routes.Handle(route.pattern, p.handler(route))
		if route.traits&alsoAPI != 0 {
			routes.Handle(strings.Replace(route.pattern, " /", " /api/", 1), p.handler(route))
		}
	}
	return p
}

type route struct {
	pattern string
	needs   role
	serve   func(*visit) error
	traits  int
}

// The traits of a route.
const (
	// alsoAPI is also under /api, where it answers in JSON.
	alsoAPI = 1 << iota
	// takesFiles reads its own form.
	takesFiles
)

// role is who may use a route.
type role int

const (
	anyone role = iota
	entrant
	admin
)

// visit is one request. Its account has no ID if the visitor is not signed in.
type visit struct {
	*Pages
	contest *contest.Contest
	w       http.ResponseWriter
	r       *http.Request
	account leaderboard.Account
	// held is this visit's part of allHeld.
	held int64
}

func (p *Pages) handler(route route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		v := &visit{Pages: p, contest: p.opened.Load(), w: w, r: r}
		defer func() { p.allHeld.Add(-v.held) }()
		if v.contest == nil {
			p.site.Error(w, r, http.StatusServiceUnavailable, "The contest is starting", "Try again in a moment.")
		} else if err := v.follow(route); err != nil {
			v.fail(err)
		}
	}
}

// follow serves a route to those who may use it.
func (v *visit) follow(route route) (err error) {
	// The form comes first, or one that is held back would outlast its sender's rights.
	if v.r.Method == http.MethodPost && route.traits&takesFiles == 0 {
		if err := v.readForm(); err != nil {
			return err
		}
	}
	switch v.account, err = identify(v.contest, v.r); {
	case err != nil:
		return err
	case route.needs >= entrant && v.account.ID == 0:
		v.w.Header().Set("WWW-Authenticate", "Bearer")
		advice := "Sign in on the contest's page, or send your token. If it is lost, ask the organiser for a new link."
		if kind, _ := secretOf(v.r); kind == leaderboard.Token {
			advice = "The token is mistyped, or has been replaced or revoked. Check it, or ask the organiser for a new link."
		}
		v.site.Error(v.w, v.r, http.StatusUnauthorized, "You are not signed in", advice)
		return nil
	case route.needs == admin && !v.account.Admin:
		return &refusal.Error{Status: http.StatusForbidden, Message: "This is for admins", Advice: "Ask the organiser."}
	}
	return route.serve(v)
}

func (v *visit) fail(err error) {
	if refused, ok := errors.AsType[*refusal.Error](err); ok {
		v.site.Error(v.w, v.r, refused.Status, refused.Message, refused.Advice)
	} else if conflict, ok := errors.AsType[leaderboard.ConflictError](err); ok {
		v.site.Error(v.w, v.r, http.StatusConflict, sentence(conflict), "Nothing was changed.")
	} else if errors.Is(err, leaderboard.ErrNotFound) {
		v.site.Error(v.w, v.r, http.StatusNotFound, sentence(err), "Check it, or ask the organiser.")
	} else {
		v.site.Fail(v.w, v.r, err)
	}
}

func sentence(err error) string {
	text := err.Error()
	if strings.HasPrefix(text, "the") {
		return "T" + text[1:]
	}
	return text
}

func (v *visit) isAPI() bool { return strings.HasPrefix(v.r.URL.Path, "/api/") }

// show answers with data: as JSON under /api, and elsewhere through a template.
func (v *visit) show(page, title string, data any) error {
	if v.isAPI() {
		v.site.JSON(v.w, v.r, http.StatusOK, data)
		return nil
	}
	v.site.Render(v.w, v.r, layout.Page{Title: title, Section: section, Content: templates.Lookup(page), Data: struct {
		It      any
		Me      leaderboard.Account
		Contest *contest.Contest
	}{data, v.account, v.contest}})
	return nil
}

// done sends a browser on to a path from the site's root, and answers the API with data.
func (v *visit) done(path string, data any) error {
	if v.isAPI() {
		return v.show("", "", data)
	}
	// http.Redirect would make the path absolute, and lose where the site is mounted.
	v.w.Header().Set("Location", layout.Root(v.r)+path)
	v.w.WriteHeader(http.StatusSeeOther)
	return nil
}

func (v *visit) home() (err error) {
	var home struct {
		contest.Status
		Game    string               `json:"game"`
		Account *leaderboard.Account `json:"account,omitempty"`
		history
	}
	home.Game = v.contest.Plan.Variant.Game
	home.Status, err = v.contest.Status(v.r.Context())
	if err == nil && v.account.ID != 0 {
		home.Account = &v.account
		home.history, err = v.historyOf(v.account)
	}
	if err != nil {
		return err
	}
	return v.show("home", home.Name, &home)
}
