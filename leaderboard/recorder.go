package leaderboard

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/botarena/botarena/leaderboard/rating"
)

// Recorder stores the matches of one tournament. It is safe for concurrent use.
//
// A match is settled once it and all before it are stored. Whatever depends on order is
// worked out then, so that nothing stored depends on the order in which matches end.
type Recorder struct {
	ledger     *Ledger
	tournament Tournament

	// committing is held for a whole commit, and guards state. A commit changes state as
	// it goes, so one that fails drops it, to be read again.
	committing sync.Mutex
	state      *recorderState

	// mutex guards progress, which changes only once the file has.
	mutex    sync.RWMutex
	progress progress
}

// progress says which matches are stored.
type progress struct {
	settled int64
	// early holds the stored matches that come after a missing one.
	early map[int64]bool
}

func (p *progress) has(number int64) bool {
	return number >= 1 && number <= p.settled || p.early[number]
}

// recorderState is what settling a match needs to know of those before it.
type recorderState struct {
	// played differs from the file's count if another recorder has written.
	played  int64
	elo     []float64
	repeats *repeatFinder
}

// Recorder starts or resumes recording a tournament. It never changes t.
func (l *Ledger) Recorder(ctx context.Context, t *Tournament) (*Recorder, error) {
	r := &Recorder{ledger: l, tournament: *t}
	if err := transact(ctx, l.reader, func(tx *sql.Tx) error { return r.load(ctx, tx) }); err != nil {
		return nil, fmt.Errorf("resuming %s: %w", t.Ref(), err)
	}
	return r, nil
}

func (r *Recorder) load(ctx context.Context, tx *sql.Tx) error {
	t := &r.tournament
	m, p := &recorderState{}, progress{early: map[int64]bool{}}
	err := tx.QueryRowContext(ctx, `SELECT played, settled FROM tournaments WHERE id = ?`, t.ID).Scan(&m.played, &p.settled)
	if err != nil {
		return err
	}
	err = eachRow(ctx, tx, func(rows *sql.Rows) error {
		var id int64
		err := rows.Scan(&id)
		p.early[id%matchSpan] = true
		return err
	}, `SELECT id FROM matches WHERE id > ? AND id < ?`, t.matchID(p.settled), t.matchID(matchSpan))
	if err != nil {
		return err
	}
	m.elo, err = readRunningElo(ctx, tx, t)
	if err != nil {
		return err
	}
	m.repeats, err = loadRepeatFinder(ctx, tx, t)
	if err != nil {
		return err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.state, r.progress = m, p
	return nil
}

// readRunningElo returns the running Elo of each stored entrant.
func readRunningElo(ctx context.Context, tx *sql.Tx, t *Tournament) (elo []float64, err error) {
	err = eachRow(ctx, tx, func(rows *sql.Rows) error {
		elo = append(elo, 0)
		return rows.Scan(&elo[len(elo)-1])
	}, `SELECT coalesce(r.elo, ?) FROM entrants e LEFT JOIN running_ratings r USING (tournament, entrant)
		WHERE e.tournament = ? ORDER BY e.entrant`, rating.Mean, t.ID)
	return elo, err
}

// Settled returns the highest number such that matches 1 to it are all stored.
func (r *Recorder) Settled() int64 {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	return r.progress.settled
}

// Has reports whether a match is stored.
func (r *Recorder) Has(number int64) bool {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	return r.progress.has(number)
}

// Commit stores matches in one durable transaction: all of them, or on an error none.
// They may come in any order. One whose number is already stored is ignored.
func (r *Recorder) Commit(ctx context.Context, matches []Match) error {
	return r.CommitWhile(ctx, matches, nil)
}

// CommitWhile is like [Recorder.Commit], and shows follow each match that becomes settled,
// in order. Once follow returns false, the later matches given here are left out.
func (r *Recorder) CommitWhile(ctx context.Context, matches []Match, follow func(*Match) bool) error {
	if err := r.commit(ctx, matches, follow); err != nil {
		return fmt.Errorf("storing matches of %s: %w", r.tournament.Ref(), err)
	}
	return nil
}

func (r *Recorder) commit(ctx context.Context, matches []Match, follow func(*Match) bool) error {
	matches = slices.Clone(matches) // check fills in fields, and the caller may share the slice
	fresh := make([]*Match, len(matches))
	for i := range matches {
		if err := matches[i].check(&r.tournament); err != nil {
			return err
		}
		fresh[i] = &matches[i]
	}
	slices.SortStableFunc(fresh, func(a, b *Match) int { return cmp.Compare(a.Number, b.Number) })
	fresh = slices.CompactFunc(fresh, func(a, b *Match) bool { return a.Number == b.Number })

	r.committing.Lock()
	defer r.committing.Unlock()
	if err := r.ledger.trimLog(ctx); err != nil {
		return err
	}
	var settled int64
	err := transact(ctx, r.ledger.writer, func(tx *sql.Tx) error {
		if err := r.refresh(ctx, tx); err != nil {
			return err
		}
		fresh = slices.DeleteFunc(fresh, func(m *Match) bool { return r.progress.has(m.Number) })
		b := newBatch(tx, &r.tournament, r.state, r.progress)
		b.follow = follow
		fresh = b.store(fresh)
		settled = b.settled
		return b.err
	})
	if err != nil {
		r.state = nil
		return err
	}
	r.advance(settled, fresh)
	return nil
}

// refresh reads the state again after a failed commit, or if another recorder has written.
func (r *Recorder) refresh(ctx context.Context, tx *sql.Tx) error {
	var played int64
	err := tx.QueryRowContext(ctx, `SELECT played FROM tournaments WHERE id = ?`, r.tournament.ID).Scan(&played)
	if err != nil || r.state != nil && r.state.played == played {
		return err
	}
	return r.load(ctx, tx)
}

func (r *Recorder) advance(settled int64, stored []*Match) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for r.progress.settled < settled {
		r.progress.settled++
		delete(r.progress.early, r.progress.settled)
	}
	for _, m := range stored {
		if m.Number > settled {
			r.progress.early[m.Number] = true
		}
	}
}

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
	return r.ledger.write(ctx, "storing the ratings of "+t.Ref(), func(s *statements) error {
		storeRatings(s, t, own, pool)
		if !finish {
			return nil
		}
		changed := s.exec(`UPDATE tournaments SET finished = ? WHERE id = ? AND finished IS NULL`, time.Now().UnixMilli(), t.ID)
		if changed {
			touch(s, t.ID)
		}
		return nil
	})
}

// poolStandings spares a second fit where the tournament's own entrants are the whole pool.
func (r *Recorder) poolStandings(ctx context.Context, own *Standings) (*Standings, error) {
	var entrants, tuning int
	err := r.ledger.reader.QueryRowContext(ctx, `SELECT count(*), count(*) FILTER (WHERE `+isTuning+`) FROM tournaments t JOIN entrants e ON e.tournament = t.id
		WHERE t.pool = (SELECT pool FROM tournaments WHERE id = ?) AND e.state != ?`, r.tournament.ID, int(Disqualified)).Scan(&entrants, &tuning)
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
