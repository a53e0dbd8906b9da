package leaderboard

import (
	"cmp"
	"context"
	"slices"
	"sync"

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
	if err := l.read(ctx, "the progress of "+t.Ref(), r.load); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Recorder) load(s *statements) {
	t := &r.tournament
	state, p := &recorderState{elo: readRunningElo(s, t), repeats: loadRepeatFinder(s, t)}, progress{early: map[int64]bool{}}
	s.get(`SELECT played, settled FROM tournaments WHERE id = ?`, []any{t.ID}, &state.played, &p.settled)
	var id int64
	for range s.rows(`SELECT id FROM matches WHERE id > ? AND id < ?`, []any{t.matchID(p.settled), t.matchID(matchSpan)}, &id) {
		p.early[id%matchSpan] = true
	}
	if s.err == nil {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.state, r.progress = state, p
	}
}

// readRunningElo returns the running Elo of each stored entrant.
func readRunningElo(s *statements, t *Tournament) []float64 {
	return collect(s, column[float64], `SELECT coalesce(r.elo, ?) FROM entrants e LEFT JOIN running_ratings r USING (tournament, entrant)
		WHERE e.tournament = ? ORDER BY e.entrant`, rating.Mean, t.ID)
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
	return explain("storing matches of "+r.tournament.Ref(), r.commit(ctx, matches, follow))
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
	err := transact(ctx, r.ledger.writer, func(s *statements) {
		// The state is read again after a failed commit, or if another recorder has written.
		var played int64
		s.get(`SELECT played FROM tournaments WHERE id = ?`, []any{r.tournament.ID}, &played)
		if r.state == nil || r.state.played != played {
			r.load(s)
		}
		if s.err != nil {
			return
		}
		fresh = slices.DeleteFunc(fresh, func(m *Match) bool { return r.progress.has(m.Number) })
		b := newBatch(s, &r.tournament, r.state, r.progress)
		b.follow = follow
		fresh = b.store(fresh)
		settled = b.settled
	})
	if err != nil {
		r.state = nil
		return err
	}
	r.advance(settled, fresh)
	return nil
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
