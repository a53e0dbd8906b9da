package contest

import (
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
)

// visit is one request. Its account has no ID if the visitor is not signed in.
type visit struct {
	*Pages
	route   route
	contest *contest.Contest
	w       http.ResponseWriter
	r       *http.Request
	account leaderboard.Account
	// issued is the token or session that this request has given the visitor.
	issued secret
	// files is nil until a form with files has been read. held is its share of allHeld.
	files []sentFile
	held  int64
	// refused is shown above the page's content.
	refused *refusal.Error
	// live has the page keep itself current.
	live bool
}

func (v *visit) serve() error {
	if err := v.authorise(); err != nil {
		return err
	}
	return v.route.serve(v)
}

// authorise finds the visitor's account, and refuses one who may not use the route.
func (v *visit) authorise() (err error) {
	v.account, err = secretOf(v.r).account(v.r.Context(), v.contest)
	switch {
	case err != nil:
		return err
	case v.route.needs >= entrant && v.account.ID == 0:
		advice := "Sign in on the contest's page, or send your token. If it is lost, ask the organiser for a new link."
		if secretOf(v.r).kind == leaderboard.Token {
			advice = "The token is mistyped, or has been replaced or revoked. Check it, or ask the organiser for a new link."
		}
		return refusal.New(http.StatusUnauthorized, advice, "You are not signed in")
	case v.route.needs == admin && !v.account.Admin:
		return refusal.New(http.StatusForbidden, "Ask the organiser.", "This is for admins")
	}
	return nil
}

// fail shows a refusal on the page that has the form, or else on the contest's own.
func (v *visit) fail(err error) {
	refused, ok := errors.AsType[*refusal.Error](err)
	if !ok && errors.Is(err, leaderboard.ErrNotFound) {
		refused = &refusal.Error{Status: http.StatusNotFound, Message: sentence(err), Advice: "Check it, or ask the organiser."}
	} else if !ok {
		v.site.Fail(v.w, v.r, err)
		return
	}
	if refused.Status == http.StatusUnauthorized {
		v.w.Header().Set("WWW-Authenticate", "Bearer")
	}
	if !v.isAPI() && (v.route.form != nil || refused.Status == http.StatusUnauthorized) {
		v.refused = refused
		allowed := v.authorise() == nil
		if allowed && v.route.form != nil {
			err = v.route.form(v)
		}
		if err != nil {
			err = v.home()
		}
		if err == nil {
			return
		}
	}
	v.site.Fail(v.w, v.r, refused)
}

func sentence(err error) string {
	text := err.Error()
	if strings.HasPrefix(text, "the") {
		return "T" + text[1:]
	}
	return text
}

func (v *visit) isAPI() bool { return strings.HasPrefix(v.r.URL.Path, "/api/") }

// pageData is what every template is given.
type pageData struct {
	It      any
	Me      leaderboard.Account
	Contest *contest.Contest
	// Key goes in each of the page's forms; see [visit.serveOnce].
	Key string
	// Form holds what was sent, so that a refused form need not be typed again.
	Form    url.Values
	Refused *refusal.Error
}

// show answers with data: as JSON under /api, and elsewhere through a template.
func (v *visit) show(name, title string, data any) error {
	if v.isAPI() {
		v.site.JSON(v.w, v.r, http.StatusOK, data)
		return nil
	}
	page := layout.Page{
		Title: title, Section: section, Wide: name == "playoff", Styles: []string{"assets/contest.css"}, Modules: []string{"assets/forms.js"},
		Content: templates().Lookup(name), Data: pageData{data, v.account, v.contest, rand.Text(), v.r.PostForm, v.refused},
	}
	if v.refused != nil {
		page.Status = v.refused.Status
	} else if v.live {
		page.Modules = append(page.Modules, "assets/live.js")
	}
	v.site.Render(v.w, v.r, page)
	return nil
}

// done sends a browser on to a path from the site's root, and answers the API with data.
func (v *visit) done(path string, data any) error {
	if v.isAPI() {
		return v.show("", "", data)
	}
	layout.Redirect(v.w, layout.Root(v.r)+path, http.StatusSeeOther)
	return nil
}

// question is a page that asks before something that is hard to undo. Back is the path to go to instead.
type question struct{ Title, Warning, Back string }

// unconfirmed reports whether a browser has yet to answer a [question]. The API is not asked.
func (v *visit) unconfirmed() bool { return !v.isAPI() && v.field("confirm") == "" }

func (v *visit) download(name string, data []byte) error {
	layout.Download(v.w, name, data)
	return nil
}
