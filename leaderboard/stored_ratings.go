package leaderboard

import (
	"context"
	"database/sql"
	"slices"
	"time"
)

// Rate fits and stores the Elo of the tournament's bots, and that of every bot version in its pool.
func (r *Recorder) Rate(ctx context.Context) error { return r.rate(ctx, false) }

// Finish rates the tournament and marks it finished.
func (r *Recorder) Finish(ctx context.Context) error { return r.rate(ctx, true) }

func (r *Recorder) rate(ctx context.Context, finish bool) error {
	t := &r.tournament
	// Fitting can take a while, so it is done before the write begins.
	own, err := r.ledger.Standings(ctx, t)
	if err != nil {
		return err
	}
	pool, err := r.poolStandings(ctx, own)
	if err != nil {
		return err
	}
	return r.ledger.write(ctx, "storing the ratings of "+t.Ref(), func(s *statements) {
		storeRatings(s, t, own, pool)
		changed := finish && s.exec(`UPDATE tournaments SET finished = ? WHERE id = ? AND finished IS NULL`, time.Now().UnixMilli(), t.ID)
		if changed {
			touch(s, t.ID)
		}
	})
}

// poolStandings needs no second fit where the tournament's own entrants are the whole pool.
func (r *Recorder) poolStandings(ctx context.Context, own *Standings) (*Standings, error) {
	var entrants, tuning int
	err := r.ledger.get(ctx, "a pool's entrants", nil, `SELECT count(*), count(*) FILTER (WHERE `+isTuning+`) FROM tournaments t JOIN entrants e ON e.tournament = t.id
		WHERE t.pool = (SELECT pool FROM tournaments WHERE id = ?) AND e.state != ?`, []any{r.tournament.ID, int(Disqualified)}, &entrants, &tuning)
	renamed := slices.ContainsFunc(r.tournament.Entrants, func(e Entrant) bool { return e.Origin != "" })
	if err != nil || entrants == len(own.Rows) && entrants <= MaxPoolBots && !renamed && tuning == 0 {
		return own, err
	}
	return r.ledger.PoolStandings(ctx, r.tournament.Pool)
}

// storeRatings replaces the fitted ratings of a tournament and of its pool.
func storeRatings(s *statements, t *Tournament, own, pool *Standings) {
	var poolID int64
	s.get(`SELECT pool FROM tournaments WHERE id = ?`, []any{t.ID}, &poolID)
	for tournament, rows := range map[int64][]Row{t.ID: own.Rows, 0: pool.Rows} {
		s.exec(`DELETE FROM fitted_ratings WHERE pool = ? AND tournament = ?`, poolID, tournament)
		for _, row := range rows {
			elo := func(value float64) sql.Null[float64] { return sql.Null[float64]{V: value, Valid: row.Rated()} }
			s.exec(`INSERT INTO fitted_ratings SELECT ?, ?, id, nullif(?, 0), ?, ?, ? FROM bots WHERE name = ? AND version = ?`,
				poolID, tournament, row.Rank, elo(row.Elo), elo(row.EloLow), elo(row.EloHigh), row.Name, row.Version)
		}
	}
}
