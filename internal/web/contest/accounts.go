package contest

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/internal/quota"
	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/leaderboard"
)

const cookieName = "botarena_session"

// secret is a token or a session. The zero value is none.
type secret struct{ kind, text string }

// secretOf returns a request's bearer token or session cookie.
func secretOf(r *http.Request) secret {
	if token, bearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); bearer {
		return secret{leaderboard.Token, strings.TrimSpace(token)}
	}
	if cookie, err := r.Cookie(cookieName); err == nil {
		return secret{leaderboard.Session, cookie.Value}
	}
	return secret{}
}

// account returns whom the secret signs in now. That has no ID if it is nobody.
func (s secret) account(ctx context.Context, c *contest.Contest) (leaderboard.Account, error) {
	if s.text == "" {
		return leaderboard.Account{}, nil
	}
	account, err := c.Identify(ctx, s.kind, s.text)
	if errors.Is(err, leaderboard.ErrNotFound) {
		return account, nil
	}
	return account, err
}

// MayReadLog says whether a visitor may see what a bot of the contest wrote.
func (p *Pages) MayReadLog(r *http.Request, bot string) bool {
	c := p.opened.Load()
	if c == nil {
		return false
	}
	account, err := secretOf(r).account(r.Context(), c)
	return err == nil && contest.MayRead(account, bot)
}

// setCookie keeps the cookie to where the site is: the path of its URL, or else what was stripped from this request's.
func (v *visit) setCookie(value string, life time.Duration) {
	root, _ := url.Parse(v.contest.URL()) // Start has checked it
	path := root.EscapedPath()
	if asked, err := url.ParseRequestURI(v.r.RequestURI); err == nil && path == "/" {
		path = strings.TrimSuffix(asked.EscapedPath(), v.r.URL.EscapedPath()) + "/"
	}
	http.SetCookie(v.w, &http.Cookie{
		Name: cookieName, Value: value, Path: path, MaxAge: int(life.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: root.Scheme == "https",
	})
}

// issue gives the account a new secret, provided that the proof, if there is one, has not ended meanwhile.
func (v *visit) issue(kind, proof string, expires time.Time) (string, error) {
	secrets, err := v.contest.Ledger.Issue(v.r.Context(), leaderboard.Credential{Kind: kind, Account: v.account.ID, Expires: expires, Proof: proof})
	if err != nil {
		return "", err
	}
	v.issued = secret{kind, secrets[0]}
	return secrets[0], nil
}

func (v *visit) startSession(proof string) error {
	session, err := v.issue(leaderboard.Session, proof, time.Now().Add(contest.SessionLife))
	if err == nil {
		v.setCookie(session, contest.SessionLife)
	}
	return err
}

// showToken shows a token that is new, and signs a browser in with it.
func (v *visit) showToken(token string) error {
	v.issued = secret{leaderboard.Token, token}
	if !v.isAPI() {
		if err := v.startSession(token); err != nil {
			return err
		}
	}
	return v.show("token", "Your token", &contest.Issued{Name: v.account.Name, Secret: token})
}

// replaceToken also signs out every browser but this one.
func (v *visit) replaceToken(proof string) error {
	token, err := v.issue(leaderboard.Token, proof, time.Time{})
	if err != nil {
		return err
	}
	return v.showToken(token)
}

func (v *visit) newToken() error {
	if v.unconfirmed() {
		return v.show("confirm", "Are you sure?", question{"Replace your token", "The old one stops working, and your other browsers are signed out.", "contest"})
	}
	return v.replaceToken(secretOf(v.r).text)
}

// enter signs a browser in, and sends it to the contest's page.
func (v *visit) enter(proof string) error {
	if err := v.startSession(proof); err != nil {
		return err
	}
	return v.done("contest", nil)
}

// showLink spends nothing, since mail and chat programs open links to preview them.
func (v *visit) showLink() error {
	link, err := v.contest.Ledger.Credential(v.r.Context(), leaderboard.Link, v.r.PathValue("link"))
	var account leaderboard.Account
	if err == nil && link.Account != 0 {
		account, err = v.contest.Ledger.Account(v.r.Context(), link.Account)
	}
	if err != nil {
		return err
	}
	return v.show("link", "Join "+v.contest.Rules.Title, &account)
}

func (v *visit) join() (err error) {
	var token string
	v.account, token, err = v.contest.Join(v.r.Context(), v.r.PathValue("link"), v.field("name"))
	switch {
	case err != nil:
		return err
	case token != "":
		return v.showToken(token)
	case v.isAPI():
		return v.replaceToken("")
	}
	return v.enter("")
}

func (v *visit) signUp() (err error) {
	most := v.contest.Rules.SignUpsPerHour
	allowed := !v.contest.Rules.OpenSignUp || v.signUps.take(v.r, most)
	if !allowed {
		return refusal.New(http.StatusTooManyRequests, "Try again later, or ask the organiser for an invitation.",
			"Your address has tried to sign up %d times within the hour", most)
	}
	var token string
	v.account, token, err = v.contest.SignUp(v.r.Context(), v.field("name"))
	if err != nil {
		return err
	}
	return v.showToken(token)
}

func (v *visit) signIn() (err error) {
	token := strings.TrimSpace(v.field("token"))
	v.account, err = v.contest.Identify(v.r.Context(), leaderboard.Token, token)
	if errors.Is(err, leaderboard.ErrNotFound) {
		return refusal.New(http.StatusNotFound, "Check it, or ask the organiser for a link.", "That token is wrong, or has been replaced")
	} else if err != nil {
		return err
	}
	return v.enter(token)
}

func (v *visit) signOut() error {
	if sender := secretOf(v.r); sender.kind == leaderboard.Session && v.account.ID != 0 {
		if err := v.contest.Ledger.Spend(v.r.Context(), sender.text); err != nil && !errors.Is(err, leaderboard.ErrNotFound) {
			return err
		}
	}
	v.account = leaderboard.Account{}
	v.setCookie("", -time.Second)
	return v.done("contest", nil)
}

// allowance counts what each network does, and forgets it all each hour.
type allowance struct {
	mu    sync.Mutex
	since time.Time
	used  map[netip.Prefix]int
}

// maxNetworks bounds an allowance's memory. Any more wait for the next hour.
const maxNetworks = 100_000

func (a *allowance) take(r *http.Request, most int) bool {
	network := quota.Network(r)
	a.mu.Lock()
	defer a.mu.Unlock()
	if time.Since(a.since) >= time.Hour {
		a.since, a.used = time.Now(), map[netip.Prefix]int{}
	}
	if a.used[network] >= most || len(a.used) >= maxNetworks {
		return false
	}
	a.used[network]++
	return true
}
