package runner

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/botarena/botarena/runner/config"
)

// pool is the [Executor] that plays matches in this process, and loses none.
//
// A guest plays one match at a time. A job that needs a busy one is set aside, so that
// its worker can play another. A match with a person goes at their pace, and takes no worker.
type pool struct {
	workers int
	play    func(context.Context, Job) (Report, error)
	// guests has the invited bots and people, by entrant.
	guests map[int]config.Bot

	mutex sync.Mutex
	busy  map[int]bool
	// aside is bounded by the jobs in flight.
	aside []Job
	// ready holds jobs that were set aside and now have their guests. It has room for one for each guest.
	ready chan Job
}

func (r *roster) newPool(play func(context.Context, Job) (Report, error)) *pool {
	p := &pool{workers: r.options.Concurrency, play: play, guests: map[int]config.Bot{}, busy: map[int]bool{}}
	for entrant, bot := range r.plan.Bots {
		if isInvited(bot) {
			p.guests[entrant] = bot
		}
	}
	p.ready = make(chan Job, len(p.guests))
	return p
}

func (p *pool) isGuest(entrant int) bool  { return isInvited(p.guests[entrant]) }
func (p *pool) isPerson(entrant int) bool { return p.guests[entrant].Human }

func (p *pool) Patience() time.Duration { return 0 }

func (p *pool) Execute(ctx context.Context, jobs <-chan Job, report func(Report)) error {
	workers, ctx := errgroup.WithContext(ctx)
	do := func(next Job) error {
		played, err := p.play(ctx, next)
		if err == nil {
			p.release(next)
			report(played)
		}
		return err
	}
	for range p.workers {
		workers.Go(func() error {
			for next, ok := p.take(ctx, jobs); ok; next, ok = p.take(ctx, jobs) {
				if slices.ContainsFunc(next.Seats, p.isPerson) {
					workers.Go(func() error { return do(next) })
				} else if err := do(next); err != nil {
					return err
				}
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
