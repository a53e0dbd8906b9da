package board

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/botarena/botarena/internal/refusal"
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

// address is all that the URL of a page says, apart from which tournament.
type address struct {
	view view
	// These filter a list of matches, as in [leaderboard.Filter].
	Bot, Version, Opponent, OpponentVersion, Result, Fault, Where string
	From, To                                                      int64
	// A page of that list holds the matches just below before, or those from since up.
	before, since int64
	// page counts the pages of the standings from 1, and round picks a round of a Swiss stage. 0 is the default.
	page, round int64
}

func (a *address) texts() map[string]*string {
	return map[string]*string{
		"bot": &a.Bot, "version": &a.Version, "opponent": &a.Opponent, "opponent_version": &a.OpponentVersion,
		"result": &a.Result, "fault": &a.Fault, "where": &a.Where,
	}
}

func (a *address) numbers() map[string]*int64 {
	return map[string]*int64{"from": &a.From, "to": &a.To, "before": &a.before, "since": &a.since, "page": &a.page, "round": &a.round}
}

func parseAddress(r *http.Request, v view) (a address, err error) {
	a.view = v
	query := r.URL.Query()
	for name, text := range a.texts() {
		*text = query.Get(name)
	}
	if v == botView {
		a.Bot, a.Version = layout.Name(r, "name"), ""
	}
	for name, number := range a.numbers() {
		*number, err = positive(r, name)
		if err != nil {
			return a, err
		}
	}
	_, badResult := choice(r, "result", leaderboard.Results()...)
	_, badFault := choice(r, "fault", leaderboard.Faults()...)
	return a, cmp.Or(badResult, badFault)
}

// checkFilter refuses a filter whose parts do not go together.
func checkFilter(a address) error {
	if err := a.filter().Check(); err != nil {
		return refusal.New(http.StatusBadRequest, "", "This filter cannot be used: %v", err)
	}
	return nil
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

// query returns the address's parameters, and any others, with their "?".
func (a address) query(extra url.Values) string {
	query := url.Values{}
	maps.Copy(query, extra)
	for name, text := range a.texts() {
		if *text != "" {
			query.Set(name, *text)
		}
	}
	for name, number := range a.numbers() {
		if *number > 0 {
			query.Set(name, strconv.FormatInt(*number, 10))
		}
	}
	return strings.TrimSuffix("?"+query.Encode(), "?")
}

// path returns the address in a tournament, from the site's root.
func (a address) path(ref string, extra url.Values) string {
	path := "tournaments/" + layout.Segment(ref)
	switch a.view {
	case botView:
		path, a.Bot = path+"/bots/"+layout.Segment(a.Bot), ""
	case matchList:
		path += "/matches"
	}
	return path + a.query(extra)
}

// filter returns the whole list, newest first.
func (a address) filter() leaderboard.Filter {
	return leaderboard.Filter{
		Bot: a.Bot, Version: a.Version, Opponent: a.Opponent, OpponentVersion: a.OpponentVersion,
		Result: a.Result, Fault: a.Fault, Where: a.Where, From: a.From, To: a.To, Newest: true,
	}
}

// at returns another page of the same list.
func (a address) at(before, since int64) address {
	a.before, a.since, a.page, a.round = before, since, 0, 0
	return a
}
