package board

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/leaderboard"
)

const (
	matchesPerPage = 25
	// recentMatches is how many matches a tournament's own page lists.
	recentMatches = 8
	// maxNameChoices is the most bots that a filter offers in a menu. With more, names are typed.
	maxNameChoices = 200
)

// matchRow is a match in a list. It leaves out the seed, which may be private.
type matchRow struct {
	// Private says that there is a replay, which may not be shown yet, and Pruned that there was one.
	Private, Pruned bool

	Number int64
	Ticks  int
	Void   string
	// Choices has its item from each of the tournament's lists.
	Choices map[string]string
	// Result is that of the bot that the list is about, if there is one.
	Result string
	// Seats goes from best to worst.
	Seats []matchSeat
	// Replay is "" for a void match, and while the seed is private.
	Replay string
}

type matchSeat struct {
	leaderboard.Seat
	Colour int
	Winner bool
	// Href is "" for a bot that is not in the standings.
	Href string
}

// matchesView is a page of matches with its filter.
type matchesView struct {
	pageRequest
	Rows []matchRow
	// Total counts the matches on all pages, of which Void have no result.
	Total, Void int64
	// Problem says why the filter gives no list.
	Problem error
	Pages   []pageLink
	// Cut says that there are older matches, but no page for them.
	Cut       bool
	Shortcuts []pageLink
	Downloads []download
	// Names holds the bots to choose from, unless they are too many.
	Names []string
}

// matches returns the list of matches that the page has.
func (v pageRequest) matches(ctx context.Context) (list *matchesView, err error) {
	list, a := &matchesView{pageRequest: v}, v.Address
	if a.view == overview {
		list.Rows, _, err = v.readRows(ctx, address{}.filter(), recentMatches)
		return list, err
	}
	if len(v.Tournament.rowOf) <= maxNameChoices {
		list.Names = slices.Sorted(maps.Keys(v.Tournament.rowOf))
	}
	list.Shortcuts, list.Problem = v.shortcuts(), checkFilter(a)
	if list.Problem != nil {
		return list, nil
	}
	filter := a.filter()
	filter.After = a.before
	if a.since > 0 {
		filter.After, filter.Newest = a.since-1, false
	}
	var next int64
	list.Rows, next, err = v.readRows(ctx, filter, matchesPerPage)
	if err != nil {
		return nil, err
	}
	if a.since > 0 {
		slices.Reverse(list.Rows)
		list.setPages(next > 0, a.since > 1)
	} else {
		list.setPages(a.before > 0, next > 0)
	}
	a.view = matchList
	list.Downloads = v.Links.downloads(a)
	return list, list.count(ctx, filter)
}

func (m *matchesView) count(ctx context.Context, filter leaderboard.Filter) (err error) {
	m.Total, err = m.ledger.Count(ctx, m.Tournament.stored, filter)
	// The standings leave void matches out, so the list says why it is longer.
	if err == nil && filter.Result == "" && m.Tournament.stored.Void > 0 {
		filter.Result = "void"
		m.Void, err = m.ledger.Count(ctx, m.Tournament.stored, filter)
	}
	return err
}

// setPages links to the newer and the older matches. An export gets only the links that need no further files.
func (m *matchesView) setPages(newer, older bool) {
	add := func(text string, before, since int64) {
		if since == 0 || !m.Links.Static() {
			m.Pages = append(m.Pages, pageLink{Text: text, Href: m.Links.to(m.Address.at(before, since))})
		}
	}
	if newer || len(m.Rows) == 0 && older {
		add("Newest", 0, 0)
	}
	if len(m.Rows) == 0 {
		return
	}
	if newer {
		add("Newer", 0, m.Rows[0].Number+1)
	}
	// A match of many seats is in the list of every pair, which would take too many files.
	m.Cut = older && m.Links.Static() && m.Address.Opponent != "" && m.Tournament.Players > 2
	if older && !m.Cut {
		add("Older", m.Rows[len(m.Rows)-1].Number, 0)
		add("Oldest", 0, 1)
	}
}

// OfOneBot reports whether the list is part of a bot's page.
func (m *matchesView) OfOneBot() bool { return m.Address.view == botView }

// shortcuts returns the commonest filters of a bot's page as links, which also work without a server.
func (v pageRequest) shortcuts() (shortcuts []pageLink) {
	if v.Address.view != botView {
		return nil
	}
	for _, s := range []struct{ text, result, fault string }{
		{"All", "", ""}, {"Wins", "win", ""}, {"Draws", "draw", ""}, {"Losses", "loss", ""}, {"Faults", "", "any"},
	} {
		p := v.Address.at(0, 0)
		p.Result, p.Fault = s.result, s.fault
		shortcuts = append(shortcuts, pageLink{s.text, v.Links.to(p), s.result == v.Address.Result && s.fault == v.Address.Fault})
	}
	return shortcuts
}

func (v pageRequest) readRows(ctx context.Context, filter leaderboard.Filter, limit int) (rows []matchRow, next int64, err error) {
	matches, next, err := v.Tournament.readMatches(ctx, v.ledger, filter, limit)
	if err != nil {
		return nil, 0, err
	}
	pruned, err := v.ledger.Pruned(ctx, v.Tournament.stored, matches)
	for i := range matches {
		rows = append(rows, v.matchRow(&matches[i], filter.Bot, slices.Contains(pruned, matches[i].Number)))
	}
	return rows, next, err
}

// voidReason stands in for the stored one, which may quote a referee, a panic or a worker's paths.
const voidReason = "it could not be played, and the organiser can see why"

// matches yields the ledger's matches, with voidReason in place of the stored one.
func (t *tournament) matches(ctx context.Context, ledger *leaderboard.Ledger, filter leaderboard.Filter) iter.Seq2[leaderboard.Match, error] {
	return func(yield func(leaderboard.Match, error) bool) {
		for m, err := range ledger.Matches(ctx, t.stored, filter) {
			if m.Void != "" {
				m.Void = voidReason
			}
			if !yield(m, err) {
				return
			}
		}
	}
}

// readMatches returns up to limit matches. If there are more, next is the After that continues the list.
func (t *tournament) readMatches(ctx context.Context, ledger *leaderboard.Ledger, filter leaderboard.Filter, limit int) (matches []leaderboard.Match, next int64, err error) {
	filter.Limit = limit + 1
	for m, err := range t.matches(ctx, ledger, filter) {
		if err != nil {
			return nil, 0, err
		}
		if len(matches) == limit {
			return matches, matches[limit-1].Number, nil
		}
		matches = append(matches, m)
	}
	return matches, 0, nil
}

func (v pageRequest) matchRow(m *leaderboard.Match, bot string, pruned bool) matchRow {
	row := matchRow{Number: m.Number, Ticks: m.Ticks, Void: m.Void, Choices: m.Choices, Pruned: pruned && m.Void == ""}
	if m.Void == "" && !pruned && replay.RefereeOf(v.Tournament.stored.Pool.Config) == "" {
		row.Private = !v.Tournament.seedIsPublic(m)
		if !row.Private {
			row.Replay = v.Links.Replay(m.Number)
		}
	}
	for i, seat := range m.Seats {
		if seat.Bot == bot {
			row.Result = m.Result(i)
		}
		shown := matchSeat{Seat: seat, Colour: colour(i), Winner: m.Result(i) == "win"}
		if v.Tournament.has(botVersion{name: seat.Bot}) {
			shown.Href = v.Links.Bot(seat.Bot)
		}
		row.Seats = append(row.Seats, shown)
	}
	slices.SortStableFunc(row.Seats, func(a, b matchSeat) int { return cmp.Compare(a.Rank, b.Rank) })
	return row
}
