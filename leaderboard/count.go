package leaderboard

import (
	"context"
	"math/bits"
)

// Count returns how many matches pass a filter, whatever its After and Limit.
func (l *Ledger) Count(ctx context.Context, t *Tournament, f Filter) (count int64, err error) {
	f.Newest = false
	q, err := f.search(t)
	if err != nil {
		return 0, err
	}
	err = l.read(ctx, "the number of matches of "+t.Ref(), func(s *statements) {
		switch query, args := f.storedTotal(t, q); {
		case q.where != nil:
			q.scan(s, t, q.start(0), func(*Match) bool { count++; return true })
		case query != "":
			s.get(query, args, &count)
		default:
			for _, set := range q.blocks(s, q.start(0)) {
				count += int64(bits.OnesCount64(set))
			}
		}
	})
	return count, err
}

// storedTotal returns a query for a count that the ledger keeps, or "". It costs the same at any size.
func (f Filter) storedTotal(t *Tournament, q search) (query string, args []any) {
	first, last := q.tags[0], q.tags[len(q.tags)-1]
	switch {
	case f.From != 0 || f.To != 0:
	case len(q.tags) == 1 && first == tag{anyEntrant, tagPlayed}:
		return `SELECT played FROM tournaments WHERE id = ?`, []any{t.ID}
	case len(q.tags) == 1 && first.entrant != anyEntrant:
		column := map[string]string{
			tagPlayed: "wins + draws + losses + void", "win": "wins", "draw": "draws", "loss": "losses", "void": "void",
		}[first.name]
		if column != "" {
			return `SELECT coalesce(sum(` + column + `), 0) FROM seat_totals WHERE tournament = ? AND entrant = ?`, []any{t.ID, first.entrant}
		}
	case t.Pool.Players == 2 && f.Bot != "" && f.Opponent != "" && f.Fault == "":
		// A row holds the results of a, who sat first.
		columns := map[string]string{"win": "wins, losses", "draw": "draws, draws", "loss": "losses, wins"}[f.Result]
		if columns != "" {
			return `SELECT coalesce(sum(iif(a = ?2, ` + columns + `)), 0) FROM pair_totals WHERE tournament = ?1 AND a IN (?2, ?3) AND b IN (?2, ?3)`,
				[]any{t.ID, first.entrant, last.entrant}
		}
	}
	return "", nil
}
