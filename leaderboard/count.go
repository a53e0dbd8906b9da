package leaderboard

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"math/bits"
)

// Count returns how many matches pass a filter, whatever its After and Limit.
func (l *Ledger) Count(ctx context.Context, t *Tournament, f Filter) (count int64, err error) {
	s, err := f.search(t)
	if err != nil {
		return 0, err
	}
	err = transact(ctx, l.reader, func(tx *sql.Tx) error {
		if s.where != nil {
			s.newest = false
			return s.scan(ctx, tx, t, max(f.From-1, 0), func(*Match) bool { count++; return true })
		}
		if query, args := f.storedTotal(t, s); query != "" {
			return tx.QueryRowContext(ctx, query, args...).Scan(&count)
		}
		count, err = s.count(ctx, tx, f.From, cmp.Or(f.To, matchSpan))
		return err
	})
	if err != nil {
		return 0, fmt.Errorf("counting matches of %s: %w", t.Ref(), err)
	}
	return count, nil
}

// storedTotal returns a query for a count that the ledger keeps, or "". It costs the same at any size.
func (f Filter) storedTotal(t *Tournament, s search) (query string, args []any) {
	first, last := s.tags[0], s.tags[len(s.tags)-1]
	switch {
	case f.From != 0 || f.To != 0:
	case len(s.tags) == 1 && first == tag{anyEntrant, tagPlayed}:
		return `SELECT played FROM tournaments WHERE id = ?`, []any{t.ID}
	case len(s.tags) == 1 && first.entrant != anyEntrant:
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

// count reads the index for the matches numbered from first to last.
func (s search) count(ctx context.Context, tx *sql.Tx, first, last int64) (count int64, err error) {
	s.newest = false
	query, args := s.query(first / blockSize)
	err = eachRow(ctx, tx, func(rows *sql.Rows) error {
		var block, set int64
		if err := rows.Scan(&block, &set); err != nil {
			return err
		}
		start := block * blockSize
		if start > last {
			return errEnough
		}
		inRange := ^uint64(0) << max(first-start, 0) & (^uint64(0) >> max(start+blockSize-1-last, 0))
		count += int64(bits.OnesCount64(uint64(set) & inRange))
		return nil
	}, query, args...)
	return count, err
}
