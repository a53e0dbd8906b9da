package board

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/botarena/botarena/internal/referee"
	"github.com/botarena/botarena/leaderboard"
)

const (
	matchesPerPage = 25
	// maxNameChoices is the most bots that a filter offers in a menu. With more, names are typed.
	maxNameChoices = 200
)

// matchRow is a match in a list. It leaves out the seed, which may be private.
type matchRow struct {
	// Private says that there is a replay, which may not be shown yet.
	Private bool

	Number int64
	Ticks  int
	Void   string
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
	Href   string
}

// matchesView is a page of matches with its filter.
type matchesView struct {
	visit
	Rows          []matchRow
	Newest, Older string
	// Cut says that there are older matches, but no page for them.
	Cut       bool
	Shortcuts []pageLink
	Downloads []download
	// Names holds the bots to choose from, unless they are too many.
	Names []string
}

func (v visit) matches(ctx context.Context) (*matchesView, error) {
	p := v.Place
	rows, next, err := v.readMatches(ctx, p, matchesPerPage)
	if err != nil {
		return nil, err
	}
	list := &matchesView{visit: v, Rows: rows, Shortcuts: v.shortcuts()}
	// A match of many seats is in the list of every pair, which would take too many files.
	list.Cut = next > 0 && v.Links.Static() && p.Opponent != "" && v.Tournament.Players > 2
	if next > 0 && !list.Cut {
		p.before = next
		list.Older = v.Links.to(p)
	}
	if p.before = 0; v.Place.before > 0 {
		list.Newest = v.Links.to(p)
	}
	p.view = matchList
	list.Downloads = v.Links.downloads(p)
	if len(v.Tournament.rowOf) <= maxNameChoices {
		list.Names = slices.Sorted(maps.Keys(v.Tournament.rowOf))
	}
	return list, nil
}

// OfOneBot reports whether the list is part of a bot's page.
func (m *matchesView) OfOneBot() bool { return m.Place.view == botView }

// shortcuts returns the commonest filters of a bot's page as links, which also work without a server.
func (v visit) shortcuts() (shortcuts []pageLink) {
	if v.Place.view != botView {
		return nil
	}
	for _, s := range []struct{ text, result, fault string }{
		{"All", "", ""}, {"Wins", "win", ""}, {"Draws", "draw", ""}, {"Losses", "loss", ""}, {"Faults", "", "any"},
	} {
		p := v.Place
		p.Result, p.Fault, p.before = s.result, s.fault, 0
		shortcuts = append(shortcuts, pageLink{s.text, v.Links.to(p), s.result == v.Place.Result && s.fault == v.Place.Fault})
	}
	return shortcuts
}

func (v visit) readMatches(ctx context.Context, p place, limit int) (rows []matchRow, next int64, err error) {
	matches, next, err := v.Tournament.readMatches(ctx, v.ledger, p, limit)
	for i := range matches {
		rows = append(rows, v.matchRow(&matches[i], p.Bot))
	}
	return rows, next, err
}

// voidReason stands in for the stored one, which may quote a referee, a panic or a worker's paths.
const voidReason = "it could not be played, and the organiser can see why"

// matches yields what the ledger does, but for why a match is void.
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

// readMatches returns a page of matches, newest first. If there are more, next continues the list.
func (t *tournament) readMatches(ctx context.Context, ledger *leaderboard.Ledger, p place, limit int) (matches []leaderboard.Match, next int64, err error) {
	for m, err := range t.matches(ctx, ledger, p.filter(limit+1)) {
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

func (v visit) matchRow(m *leaderboard.Match, bot string) matchRow {
	row := matchRow{Number: m.Number, Ticks: m.Ticks, Void: m.Void}
	if m.Void == "" && !referee.Played(v.Tournament.stored.Pool.Config) {
		if row.Private = !v.Tournament.seedIsPublic(m); !row.Private {
			row.Replay = v.Links.Replay(m.Number)
		}
	}
	for i, seat := range m.Seats {
		if seat.Bot == bot {
			row.Result = m.Result(i)
		}
		row.Seats = append(row.Seats, matchSeat{seat, colour(i), m.Result(i) == "win", v.Links.Bot(seat.Bot)})
	}
	slices.SortStableFunc(row.Seats, func(a, b matchSeat) int { return cmp.Compare(a.Rank, b.Rank) })
	return row
}
