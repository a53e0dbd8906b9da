package leaderboard

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
)

// Filter chooses matches. Its zero value chooses all, oldest first.
type Filter struct {
	// Bot and Opponent name bots that both took part.
	Bot, Opponent string
	// Result is "win", "draw", "loss" or "void", and Fault a kind of fault or "any".
	// They are Bot's if one is named, and otherwise any seat's.
	Result, Fault string
	// After continues a listing from the match with this number, which is left out.
	// With Newest, that means the matches with lower numbers.
	After int64
	// Limit is the most matches to list. Zero means all.
	Limit int
	// Newest lists in reverse planning order.
	Newest bool
	// WithReplay also reads Replay and Journal.
	WithReplay bool
}

// Results returns the values that [Filter.Result] can have.
func Results() []string { return resultNames() }

// Faults returns the values that [Filter.Fault] can have.
func Faults() []string { return slices.Concat(faultNames()[1:], []string{anyFault}) }

func (f Filter) search(t *Tournament) (s search, err error) {
	s = search{tournament: t.ID, newest: f.Newest}
	bot := anyEntrant
	if f.Bot != "" {
		if bot, err = t.Entrant(f.Bot); err != nil {
			return s, err
		}
	}
	if f.Fault != "" {
		if !slices.Contains(Faults(), f.Fault) {
			return s, fmt.Errorf("unknown fault %q; choose from %s", f.Fault, choices(Faults()))
		}
		s.tags = append(s.tags, tag{bot, f.Fault})
	}
	if f.Result != "" {
		if !slices.Contains(resultNames(), f.Result) {
			return s, fmt.Errorf("unknown result %q; choose from %s", f.Result, choices(resultNames()))
		}
		s.tags = append(s.tags, tag{bot, f.Result})
	}
	if len(s.tags) == 0 {
		s.tags = append(s.tags, tag{bot, tagPlayed})
	}
	if f.Opponent != "" {
		opponent, err := t.Entrant(f.Opponent)
		if err != nil {
			return s, err
		}
		s.tags = append(s.tags, tag{opponent, tagPlayed})
	}
	return s, nil
}

// The most matches that a listing holds in memory, without and with their replays.
const (
	pageSize       = 512
	replayPageSize = 32
)

// Matches lists the matches that pass the filter, in planning order. It reads a page at
// a time, so a slow reader holds up no writer. An error ends the sequence.
func (l *Ledger) Matches(ctx context.Context, t *Tournament, f Filter) iter.Seq2[Match, error] {
	return func(yield func(Match, error) bool) {
		s, err := f.search(t)
		if err != nil {
			yield(Match{}, err)
			return
		}
		beyond, left, size := f.After, f.Limit, pageSize
		if f.Newest && beyond <= 0 {
			beyond = matchSpan
		}
		if left <= 0 {
			left = math.MaxInt
		}
		if f.WithReplay {
			size = replayPageSize
		}
		for ; left > 0; left -= size {
			page, err := l.page(ctx, t, s, beyond, min(left, size), f.WithReplay)
			if err != nil {
				yield(Match{}, fmt.Errorf("reading matches of %s: %w", t.Ref(), err))
				return
			}
			for _, m := range page {
				beyond = m.Number
				if !yield(m, nil) {
					return
				}
			}
			if len(page) < size {
				return
			}
		}
	}
}

func (l *Ledger) page(ctx context.Context, t *Tournament, s search, beyond int64, size int, withReplay bool) (page []Match, err error) {
	err = transact(ctx, l.reader, func(tx *sql.Tx) error {
		numbers, err := s.next(ctx, tx, beyond, size)
		if err != nil {
			return err
		}
		statements := newStatements(tx)
		for _, number := range numbers {
			page = append(page, readMatch(statements, t, number, withReplay))
		}
		return statements.err
	})
	return page, err
}

// Match returns one match, with its replay and journal.
func (l *Ledger) Match(ctx context.Context, t *Tournament, number int64) (m Match, err error) {
	err = transact(ctx, l.reader, func(tx *sql.Tx) error {
		if number < 1 || number >= matchSpan {
			return sql.ErrNoRows
		}
		s := newStatements(tx)
		m = readMatch(s, t, number, true)
		return s.err
	})
	if errors.Is(err, sql.ErrNoRows) {
		return Match{}, notFound("%s has no match %d; it plans matches 1 to %d", t.Ref(), number, t.Planned)
	}
	if err != nil {
		return Match{}, fmt.Errorf("reading match %d of %s: %w", number, t.Ref(), err)
	}
	return m, nil
}
