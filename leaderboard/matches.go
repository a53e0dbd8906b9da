package leaderboard

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
)

// numbers is [search.next] for a search that may have a further test.
func (q search) numbers(s *statements, t *Tournament, from int64, limit int) (numbers []int64) {
	if q.where == nil {
		return q.next(s, from, limit)
	}
	q.scan(s, t, from, func(m *Match) bool {
		numbers = append(numbers, m.Number)
		return len(numbers) < limit
	})
	return numbers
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
		q, err := f.search(t)
		after, size := f.After, pageSize
		if f.WithReplay {
			size = replayPageSize
		}
		for left := cmp.Or(max(f.Limit, 0), math.MaxInt); left > 0 && err == nil; left -= size {
			var page []Match
			err = l.read(ctx, "matches of "+t.Ref(), func(s *statements) {
				for _, number := range q.numbers(s, t, q.start(after), min(left, size)) {
					page, after = append(page, readMatch(s, t, number, f.WithReplay)), number
				}
			})
			for i := 0; err == nil && i < len(page); i++ {
				if !yield(page[i], nil) {
					return
				}
			}
			if len(page) < size {
				break
			}
		}
		if err != nil {
			yield(Match{}, err)
		}
	}
}

// Match returns one match, with its replay and journal.
func (l *Ledger) Match(ctx context.Context, t *Tournament, number int64) (m Match, err error) {
	missing := notFound("%s has no match %d; it plans matches 1 to %d", t.Ref(), number, t.Planned)
	if number < 1 || number >= matchSpan {
		return m, missing
	}
	err = l.read(ctx, fmt.Sprintf("match %d of %s", number, t.Ref()), func(s *statements) {
		m = readMatch(s, t, number, true)
		s.ifNoRow(missing)
	})
	return m, err
}

// Pruned returns the numbers of those matches that have lost their replays to [Ledger.Prune]. It reads no replay.
func (l *Ledger) Pruned(ctx context.Context, t *Tournament, matches []Match) ([]int64, error) {
	var numbers []int64
	for _, m := range matches {
		if m.Ticks > 0 {
			numbers = append(numbers, m.Number)
		}
	}
	return list(ctx, l, "replays", column[int64],
		`SELECT n.value FROM json_each(?) n CROSS JOIN replays r ON r.id = ? + n.value WHERE coalesce(length(r.replay), 0) = 0`,
		jsonList(numbers), t.matchID(0))
}
