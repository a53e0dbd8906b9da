package contest

import (
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/contest"
)

const cookieName = "botarena_session"

// identify returns the account of a request's bearer token or cookie, or none.
func identify(c *contest.Contest, r *http.Request) (leaderboard.Account, error) {
	kind := leaderboard.Token
	secret, bearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !bearer {
		cookie, _ := r.Cookie(cookieName)
		if cookie == nil {
			return leaderboard.Account{}, nil
		}
		kind, secret = leaderboard.Session, cookie.Value
	}
	account, err := c.Identify(r.Context(), kind, secret)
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
	account, err := identify(c, r)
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

func (v *visit) issue(kind string, expires time.Time) (string, error) {
	secrets, err := v.contest.Ledger.Issue(v.r.Context(), leaderboard.Credential{Kind: kind, Account: v.account.ID, Expires: expires})
	if err != nil {
		return "", err
	}
	return secrets[0], nil
}

// welcome signs a browser in, and shows the account's token if it is new. The API always gets a token.
func (v *visit) welcome(account leaderboard.Account, token string, err error) error {
	if v.account = account; err != nil {
		return err
	}
	if !v.isAPI() {
		session, err := v.issue(leaderboard.Session, time.Now().Add(contest.SessionLife))
		if err != nil {
			return err
		}
		v.setCookie(session, contest.SessionLife)
	}
	switch {
	case token != "":
		return v.showToken(token)
	case v.isAPI():
		return v.newToken()
	}
	return v.done("contest", nil)
}

func (v *visit) showToken(token string) error {
	return v.show("token", "Your token", &contest.Issued{Name: v.account.Name, Secret: token})
}

func (v *visit) newToken() error {
	token, err := v.issue(leaderboard.Token, time.Time{})
	if err != nil {
		return err
	}
	return v.showToken(token)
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
	return v.show("link", "Join "+v.contest.Plan.Name, &account)
}

func (v *visit) join() error {
	return v.welcome(v.contest.Join(v.r.Context(), v.r.PathValue("link"), v.field("name")))
}

func (v *visit) signUp() error {
	if most := v.contest.Rules.SignUpsPerHour; !v.signUps.take(v.r.RemoteAddr, most) {
		return &contest.Refusal{
			Cause: contest.TooOften, Message: fmt.Sprintf("Your address has tried to sign up %d times within the hour", most),
			Advice: "Try again later, or ask the organiser for an invitation.",
		}
	}
	return v.welcome(v.contest.SignUp(v.r.Context(), v.field("name")))
}

func (v *visit) signIn() error {
	account, err := v.contest.Identify(v.r.Context(), leaderboard.Token, v.field("token"))
	return v.welcome(account, "", err)
}

func (v *visit) signOut() error {
	if cookie, err := v.r.Cookie(cookieName); err == nil && v.account.ID != 0 {
		if err := v.contest.Ledger.Spend(v.r.Context(), cookie.Value); err != nil {
			return err
		}
	}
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

func (a *allowance) take(remote string, most int) bool {
	from, _ := netip.ParseAddrPort(remote)
	// The owner of an IPv6 address can choose its second half.
	network, _ := from.Addr().Unmap().Prefix(min(from.Addr().Unmap().BitLen(), 64))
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
