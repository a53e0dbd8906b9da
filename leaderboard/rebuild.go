package leaderboard

import (
	"cmp"
	"context"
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
	err = l.write(ctx, "recounting its matches", func(s *statements) { recount(s, stale...) })
	if err != nil {
		return err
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
		err = l.write(ctx, "storing its ratings", func(s *statements) { storeRatings(s, t, own, pools[key]) })
		if err != nil {
			return err
		}
	}
	_, err = l.writer.ExecContext(ctx, `UPDATE pools SET stale = 0`)
	return err
}

// recount drops the totals of tournaments, and counts their stored matches as if they had just been played.
func recount(s *statements, tournaments ...*Tournament) {
	// All are dropped first, since a match is a repeat only of one in an earlier tournament.
	var ids []int64
	for _, t := range tournaments {
		ids = append(ids, t.ID)
	}
	for _, table := range []string{"seat_totals", "pair_totals", "running_ratings", "fingerprints"} {
		s.exec(`DELETE FROM `+table+` WHERE tournament IN (SELECT value FROM json_each(?))`, jsonList(ids))
	}
	for _, t := range tournaments {
		countMatches(s, t)
	}
}

func countMatches(s *statements, t *Tournament) {
	elo := slices.Repeat([]float64{rating.Mean}, len(t.Entrants))
	b := newBatch(s, t, &recorderState{elo: elo, repeats: loadRepeatFinder(s, t)}, progress{})
	var id, fingerprint int64
	var m Match
	var seats []byte
	for range s.rows(`SELECT id, void, fingerprint, seats, variant FROM matches WHERE id > ? AND id < ? ORDER BY id`,
		[]any{t.matchID(0), t.matchID(matchSpan)}, &id, &m.Void, &fingerprint, &seats, &m.Variant) {
		m.Number, m.Fingerprint = id%matchSpan, uint64(fingerprint)
		s.err = cmp.Or(m.decodeSeats(seats), m.check(t))
		if s.err != nil {
			s.err = explain(t.Ref(), s.err)
			return
		}
		b.totals.add(&m, t)
		if m.Number > t.Settled {
			continue
		}
		// The column "repeat" stays, since the format has planned by it.
		b.seats = m.appendSeats(b.seats[:0], b.settle(&m))
		if !slices.Equal(b.seats, seats) {
			s.exec(`UPDATE matches SET seats = ? WHERE id = ?`, string(b.seats), id)
		}
	}
	b.writeTotals()
}
