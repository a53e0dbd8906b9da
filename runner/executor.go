package runner

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/format"
)

// Job is a match to be played. Its pairing is shared, and may not be changed.
type Job struct {
	Number int64
	format.Pairing
	// cast has the roster and the entrants as they were when the job was planned.
	cast *schedule
}

// Report is a played match, and the [Faulted] and [Voided] events that it gave rise to.
type Report struct {
	Match leaderboard.Match
	News  []Event
	// stored, if set, is closed once the match is on disk.
	stored chan struct{}
}

// Executor plays matches. It may lose, repeat, delay and reorder them: a job is sent again
// until it is reported, and only its first report counts.
type Executor interface {
	// Execute plays jobs until ctx ends. It may call report from any goroutine until it
	// returns, and report never waits. An error stops the run, which can be resumed.
	Execute(ctx context.Context, jobs <-chan Job, report func(Report)) error
	// Patience is the least time before a job that was taken is sent again. Zero means never.
	Patience() time.Duration
}

// pool is the [Executor] that plays matches in this process, and loses none.
//
// A guest plays one match at a time. A job that needs a busy one is set aside, so that
// its worker can play another.
type pool struct {
	workers int
	play    func(context.Context, Job) (Report, error)
	isGuest func(entrant int) bool

	mutex sync.Mutex
	busy  map[int]bool
	// aside is bounded by the jobs in flight.
	aside []Job
	// ready holds jobs that were set aside and now have their guests. It has room for one for each entrant.
	ready chan Job
}

func (s *schedule) newPool(play func(context.Context, Job) (Report, error), isGuest func(entrant int) bool) *pool {
	return &pool{
		workers: s.options.Concurrency, play: play, isGuest: isGuest,
		busy: map[int]bool{}, ready: make(chan Job, len(s.tournament.Entrants)),
	}
}

func (p *pool) Patience() time.Duration { return 0 }

func (p *pool) Execute(ctx context.Context, jobs <-chan Job, report func(Report)) error {
	workers, ctx := errgroup.WithContext(ctx)
	for range p.workers {
		workers.Go(func() error {
			for next, ok := p.take(ctx, jobs); ok; next, ok = p.take(ctx, jobs) {
				played, err := p.play(ctx, next)
				if err != nil {
					return err
				}
				p.release(next)
				report(played)
			}
			return nil
		})
	}
	return workers.Wait()
}

// take returns a job whose guests are its own, or false once ctx has ended.
func (p *pool) take(ctx context.Context, jobs <-chan Job) (Job, bool) {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case next := <-p.ready:
			return next, true
		case next := <-jobs:
			if p.admit(next) {
				return next, true
			}
		}
	}
	return Job{}, false
}

func (p *pool) admit(next Job) bool {
	if !slices.ContainsFunc(next.Seats, p.isGuest) {
		return true
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.claim(next) {
		return true
	}
	p.aside = append(p.aside, next)
	return false
}

func (p *pool) claim(next Job) bool {
	if slices.ContainsFunc(next.Seats, func(entrant int) bool { return p.busy[entrant] }) {
		return false
	}
	for _, entrant := range next.Seats {
		p.busy[entrant] = p.isGuest(entrant)
	}
	return true
}

func (p *pool) release(played Job) {
	if !slices.ContainsFunc(played.Seats, p.isGuest) {
		return
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, entrant := range played.Seats {
		delete(p.busy, entrant)
	}
	p.aside = slices.DeleteFunc(p.aside, func(next Job) bool {
		free := p.claim(next)
		if free {
			p.ready <- next
		}
		return free
	})
}
