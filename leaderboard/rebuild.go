package leaderboard

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/botarena/botarena/leaderboard/rating"
)

// rebuild works out the totals, repeats and ratings of stale pools again from their matches.
// A migration only marks a pool as stale, so this code need know no schema but the latest.
// The marks go last, so a rebuild that is interrupted starts again at the next opening.
func (l *Ledger) rebuild(ctx context.Context) error {
	stale, err := l.tournaments(ctx, `WHERE p.stale ORDER BY t.id`)
	if err != nil || len(stale) == 0 {
		return err
	}
	err = transact(ctx, l.writer, func(tx *sql.Tx) error {
		s := newStatements(tx)
		for _, table := range []string{"seat_totals", "pair_totals", "running_ratings", "fingerprints"} {
			s.exec(`DELETE FROM ` + table + ` WHERE tournament IN (SELECT t.id FROM tournaments t JOIN pools p ON p.id = t.pool WHERE p.stale)`)
		}
		for i := 0; s.err == nil && i < len(stale); i++ {
			s.err = recount(ctx, tx, stale[i])
		}
		return s.err
	})
	if err != nil {
		return fmt.Errorf("recounting its matches: %w", err)
	}
	pools := map[string]*Standings{}
	for _, t := range stale {
		own, err := l.Standings(ctx, t)
		key := fmt.Sprintf("%#v", t.Pool.values())
		if err == nil && pools[key] == nil {
			pools[key], err = l.PoolStandings(ctx, t.Pool)
		}
		if err != nil {
			return err
		}
		err = l.write(ctx, "storing its ratings", func(s *statements) error {
			storeRatings(s, t, own, pools[key])
			return nil
		})
		if err != nil {
			return err
		}
	}
	_, err = l.writer.ExecContext(ctx, `UPDATE pools SET stale = 0`)
	return err
}

// recount takes a tournament's stored matches through a batch, as if they had just been played.
func recount(ctx context.Context, tx *sql.Tx, t *Tournament) error {
	repeats, err := loadRepeatFinder(ctx, tx, t)
	if err != nil {
		return err
	}
	elo := slices.Repeat([]float64{rating.Mean}, len(t.Entrants))
	b := newBatch(tx, t, &recorderState{elo: elo, repeats: repeats}, progress{})
	err = eachRow(ctx, tx, func(rows *sql.Rows) error {
		var id, fingerprint int64
		var m Match
		var seats []byte
		if err := rows.Scan(&id, &m.Void, &fingerprint, &seats, &m.Variant); err != nil {
			return err
		}
		m.Number, m.Fingerprint = id%matchSpan, uint64(fingerprint)
		if err := m.decodeSeats(seats); err != nil {
			return err
		}
		if err := m.check(t); err != nil {
			return err
		}
		b.totals.add(&m, t)
		if m.Number > t.Settled {
			return nil
		}
		// The column "repeat" stays, since the format has planned by it.
		b.seats = m.appendSeats(b.seats[:0], b.settle(&m))
		if !slices.Equal(b.seats, seats) {
			b.exec(`UPDATE matches SET seats = ? WHERE id = ?`, string(b.seats), id)
		}
		return b.err
	}, `SELECT id, void, fingerprint, seats, variant FROM matches WHERE id > ? AND id < ? ORDER BY id`, t.matchID(0), t.matchID(matchSpan))
	if err != nil {
		return fmt.Errorf("%s: %w", t.Ref(), err)
	}
	b.writeTotals()
	return b.err
}
