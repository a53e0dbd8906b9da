package leaderboard

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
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
	// Version and OpponentVersion choose other versions of them than the current ones.
	Version, OpponentVersion string
	// Result is "win", "draw", "loss" or "void", and Fault a kind of fault or "any".
	// They are Bot's if one is named, and otherwise any seat's.
	Result, Fault string
	// Where is a trait and its value, such as "seat=0", "cause=wall", "map=a.txt" or "depth=2..4".
	// It is Bot's if one is named, and otherwise any seat's. No void match has a trait.
	Where string
	// From and To are the lowest and the highest number of a match. Zero sets no bound.
	From, To int64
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

// Check refuses a filter that has an unknown value, or whose list would not be what it seems to ask for.
func (f Filter) Check() error {
	switch {
	case f.Fault != "" && !slices.Contains(Faults(), f.Fault):
		return fmt.Errorf("unknown fault %q; choose from %s", f.Fault, choices(Faults()))
	case f.Result != "" && !slices.Contains(resultNames(), f.Result):
		return fmt.Errorf("unknown result %q; choose from %s", f.Result, choices(resultNames()))
	case f.Opponent != "" && f.Bot == "" && (f.Fault != "" || f.Result != "" && f.Result != "void"):
		return errors.New("a result or a fault against an opponent needs a bot whose result or fault it is; name that bot too")
	case f.Opponent != "" && f.Opponent == f.Bot && f.Version == f.OpponentVersion:
		return errors.New("a bot is never its own opponent; name another opponent, or none")
	case f.From < 0 || f.To < 0 || f.To > 0 && f.From > f.To:
		return fmt.Errorf("no match can be numbered from %d to %d; give the lower number first", f.From, f.To)
	}
	return nil
}

func (f Filter) search(t *Tournament) (search, error) {
	s := search{tournament: t.ID, newest: f.Newest, first: f.From, last: cmp.Or(f.To, matchSpan-1)}
	bot, badBot := t.filtered(f.Bot, f.Version)
	opponent, badOpponent := t.filtered(f.Opponent, f.OpponentVersion)
	for _, name := range []string{f.Fault, f.Result} {
		if name != "" {
			s.tags = append(s.tags, tag{bot, name})
		}
	}
	if len(s.tags) == 0 {
		s.tags = append(s.tags, tag{bot, tagPlayed})
	}
	if opponent != anyEntrant {
		s.tags = append(s.tags, tag{opponent, tagPlayed})
	}
	var badWhere error
	if f.Where != "" {
		var has func(*Match, int) bool
		has, badWhere = t.parseWhere(f.Where)
		s.where = func(m *Match) bool {
			for seat := range m.Seats {
				if (bot == anyEntrant || m.Seats[seat].Entrant == bot) && has(m, seat) {
					return true
				}
			}
			return false
		}
	}
	return s, cmp.Or(badBot, badOpponent, badWhere, f.Check())
}

// CheckWhere refuses a [Filter.Where] that the tournament cannot answer.
func (t *Tournament) CheckWhere(where string) error {
	_, err := Filter{Where: where}.search(t)
	return err
}

// numbers is [search.next] for a search that may have a further test.
func (s search) numbers(ctx context.Context, tx *sql.Tx, t *Tournament, beyond int64, limit int) (numbers []int64, err error) {
	if s.where == nil {
		return s.next(ctx, tx, beyond, limit)
	}
	err = s.scan(ctx, tx, t, beyond, func(m *Match) bool {
		numbers = append(numbers, m.Number)
		return len(numbers) < limit
	})
	return numbers, err
}

// filtered returns the entrant that a filter names, which without a name is any.
func (t *Tournament) filtered(name, version string) (int, error) {
	if name == "" {
		return anyEntrant, nil
	} else if version == "" {
		return t.Entrant(name)
	}
	i := slices.IndexFunc(t.Entrants, func(e Entrant) bool { return e.Name == name && e.Version == version })
	if i < 0 {
		return 0, notFound("%s has no version %.80q of %.80q", t.Ref(), version, name)
	}
	return i, nil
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
		last := s.last
		beyond, left, size := max(f.After, f.From-1), f.Limit, pageSize
		if f.Newest {
			beyond = min(cmp.Or(max(f.After, 0), matchSpan), last+1)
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
				if m.Number < f.From || m.Number > last || !yield(m, nil) {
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
		numbers, err := s.numbers(ctx, tx, t, beyond, size)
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

// Pruned returns the numbers of those matches that have lost their replays to [Ledger.Prune]. It reads no replay.
func (l *Ledger) Pruned(ctx context.Context, t *Tournament, matches []Match) ([]int64, error) {
	var numbers []int64
	for _, m := range matches {
		if m.Ticks > 0 {
			numbers = append(numbers, m.Number)
		}
	}
	encoded, _ := json.Marshal(numbers) // cannot fail for numbers
	return list(ctx, l, "replays", func(rows *sql.Rows, number *int64) error { return rows.Scan(number) },
		`SELECT n.value FROM json_each(?) n CROSS JOIN replays r ON r.id = ? + n.value WHERE coalesce(length(r.replay), 0) = 0`,
		string(encoded), t.matchID(0))
}
