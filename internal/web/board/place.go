package board

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
)

// view is a kind of page that a tournament has.
type view int

const (
	overview view = iota
	botView
	matchList
)

// place is one page of a tournament: all that its address says, apart from which tournament.
type place struct {
	view                         view
	Bot, Opponent, Result, Fault string
	// before continues a list of matches from that number.
	before int64
	// page counts the pages of the standings from 1, and round picks a round of a Swiss stage. 0 is the default.
	page, round int64
}

func parsePlace(r *http.Request, v view) (p place, err error) {
	query := r.URL.Query()
	p = place{view: v, Bot: query.Get("bot"), Opponent: query.Get("opponent")}
	if v == botView {
		p.Bot = layout.Name(r, "name")
	}
	if p.Result, err = choice(r, "result", leaderboard.Results()...); err != nil {
		return p, err
	}
	if p.Fault, err = choice(r, "fault", leaderboard.Faults()...); err != nil {
		return p, err
	}
	if p.before, err = positive(r, "before"); err != nil {
		return p, err
	}
	if p.round, err = positive(r, "round"); err != nil {
		return p, err
	}
	p.page, err = positive(r, "page")
	return p, err
}

// choice reads a parameter that is absent or one of a few words.
func choice(r *http.Request, name string, words ...string) (string, error) {
	value := r.URL.Query().Get(name)
	if value != "" && !slices.Contains(words, value) {
		return "", badValue(name, value, "Use one of: "+strings.Join(words, ", ")+".")
	}
	return value, nil
}

// positive reads a parameter that is a whole number above zero. It is 0 if absent.
func positive(r *http.Request, name string) (int64, error) {
	value := r.URL.Query().Get(name)
	if value == "" {
		return 0, nil
	}
	n, err := strconv.ParseInt(value, 10, 48)
	if err != nil || n < 1 {
		return 0, badValue("parameter "+name, value, "Use a whole number from 1 up, or leave it out.")
	}
	return n, nil
}

// address returns the place's address from the site's root, with any further parameters.
func (p place) address(ref string, extra url.Values) string {
	path := "tournaments/" + layout.Segment(ref)
	query := url.Values{"opponent": {p.Opponent}, "result": {p.Result}, "fault": {p.Fault}}
	switch p.view {
	case botView:
		path += "/bots/" + layout.Segment(p.Bot)
	case matchList:
		path += "/matches"
		query.Set("bot", p.Bot)
	}
	for name, n := range map[string]int64{"before": p.before, "page": p.page, "round": p.round} {
		if n > 0 {
			query.Set(name, strconv.FormatInt(n, 10))
		}
	}
	maps.Copy(query, extra)
	maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" })
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}

func (p place) filter(limit int) leaderboard.Filter {
	return leaderboard.Filter{
		Bot: p.Bot, Opponent: p.Opponent, Result: p.Result, Fault: p.Fault, After: p.before, Newest: true, Limit: limit,
	}
}

// links makes the links from one page to the others of a tournament.
type links struct {
	root, ref string
	// static is set when the pages are files.
	static *staticSite
}

func (l links) to(p place) string {
	if l.static != nil {
		return l.root + l.static.file(p)
	}
	return l.root + p.address(l.ref, nil)
}

// Static reports whether the page is a file, with no server behind it.
func (l links) Static() bool { return l.static != nil }

// Overview returns the link to the tournament's own page.
func (l links) Overview() string { return l.to(place{}) }

// Bot returns the link to a bot's page.
func (l links) Bot(name string) string { return l.to(place{view: botView, Bot: name}) }

// Matches returns the link to the matches between two bots. Either name may be "" for any.
func (l links) Matches(bot, opponent string) string {
	return l.to(place{view: matchList, Bot: bot, Opponent: opponent})
}

// Replay returns the link to a match's replay, or "" if an export lacks it.
func (l links) Replay(number int64) string {
	if l.static == nil {
		return fmt.Sprintf("%s/%d", l.Matches("", ""), number)
	}
	if page, saved := l.static.ReplayPages[number]; saved {
		return l.root + page
	}
	return ""
}

// download is a link to a page's data.
type download struct{ Text, Href string }

func (l links) downloads(p place) []download {
	if l.static != nil {
		return nil
	}
	p.before, p.page, p.round = 0, 0, 0
	return []download{
		{"JSON", l.root + "api/" + p.address(l.ref, nil)},
		{"CSV", l.root + "api/" + p.address(l.ref, url.Values{"format": {"csv"}})},
	}
}
