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

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/contest"
	"github.com/botarena/botarena/runner/web/layout"
)

const section = "Contest"

// maxForm bounds a request that holds no file.
const maxForm = 16 << 10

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
}

// Open gives the pages their contest, which starts after the site on which it plays.
func (p *Pages) Open(c *contest.Contest) { p.opened.Store(c) }

// Register adds a contest's routes to a site, and its entry to the navigation.
func Register(routes *http.ServeMux, site *layout.Site) *Pages {
	p := &Pages{site: site}
	site.Nav = append(site.Nav, layout.Link{Text: section, Path: "contest"})
	for _, route := range []struct {
		pattern string
		role    role
		serve   func(*visit) error
		// api says that the route is also under /api, where it answers in JSON.
		api bool
	}{
		{"GET /contest", anyone, (*visit).home, true},
		{"GET /" + contest.JoinPath + "{link}", anyone, (*visit).showLink, false},
		{"POST /" + contest.JoinPath + "{link}", anyone, (*visit).join, true},
		{"POST /contest/signup", anyone, (*visit).signUp, true},
		{"POST /contest/signin", anyone, (*visit).signIn, false},
		{"POST /contest/signout", anyone, (*visit).signOut, false},
		{"GET /" + contest.BotPath + "{token}", anyone, (*visit).connect, false},
		{"POST /contest/token", entrant, (*visit).newToken, true},
		{"POST /contest/submit", entrant, (*visit).submit, true},
		{"POST /contest/play", entrant, (*visit).play, true},
		{"GET /contest/bots/{name}", entrant, (*visit).versions, true},
		{"GET /contest/bots/{name}/{version}", entrant, (*visit).version, true},
		{"GET /contest/bots/{name}/{version}/code", entrant, (*visit).code, true},
		{"GET /contest/admin", admin, (*visit).desk, true},
		{"POST /contest/admin/{order}", admin, (*visit).order, true},
	} {
		routes.Handle(route.pattern, p.handler(route.role, route.serve))
		if route.api {
			routes.Handle(strings.Replace(route.pattern, " /", " /api/", 1), p.handler(route.role, route.serve))
		}
	}
	return p
}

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
}

func (p *Pages) handler(needs role, serve func(*visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		c := p.opened.Load()
		if c == nil {
			p.site.Error(w, r, http.StatusServiceUnavailable, "The contest is starting", "Try again in a moment.")
			return
		}
		account, err := identify(c, r)
		v := &visit{p, c, w, r, account}
		switch {
		case err != nil:
		case needs >= entrant && account.ID == 0:
			w.Header().Set("WWW-Authenticate", "Bearer")
			p.site.Error(w, r, http.StatusUnauthorized, "You are not signed in",
				"Sign in on the contest's page, or send your token. If it is lost or revoked, ask the organiser for a new link.")
		case needs == admin && !account.Admin:
			p.site.Error(w, r, http.StatusForbidden, "This is for admins", "Ask the organiser.")
		default:
			err = serve(v)
		}
		if err != nil {
			v.fail(err)
		}
	}
}

func (v *visit) fail(err error) {
	if refusal, ok := errors.AsType[*contest.Refusal](err); ok {
		status := map[contest.Cause]int{
			contest.BadInput: http.StatusBadRequest, contest.NotNow: http.StatusConflict, contest.NotAllowed: http.StatusForbidden,
			contest.TooOften: http.StatusTooManyRequests, contest.TooLarge: http.StatusRequestEntityTooLarge,
		}[refusal.Cause]
		v.site.Error(v.w, v.r, status, refusal.Message, refusal.Advice)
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

// field returns a value of a small form. A larger form has none.
func (v *visit) field(name string) string {
	if v.r.Form == nil {
		v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxForm)
	}
	return v.r.PostFormValue(name)
}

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
