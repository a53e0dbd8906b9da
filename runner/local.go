package runner

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/runner/config"
)

// local is the [Executor] that plays matches in this process, and loses none.
//
// A guest plays one match at a time. A job that needs a busy one is set aside, so that
// its worker can play another. A match with a person goes at their pace, and takes no worker.
type local struct {
	workers int
	play    func(context.Context, Job) (Report, error)
	// guests has the invited bots and people, by entrant.
	guests map[int]config.Bot

	processes *process.Pool
	backlog   backlog

	mutex sync.Mutex
	busy  map[int]bool
	// aside is bounded by the jobs in flight.
	aside []Job
	// ready holds jobs that were set aside and now have their guests. It has room for one for each guest.
	ready chan Job
}

func (f *field) newLocal(play func(context.Context, Job) (Report, error)) *local {
	l := &local{workers: f.options.Concurrency, play: play, guests: map[int]config.Bot{}, busy: map[int]bool{}}
	for entrant, bot := range f.plan.Bots {
		if bot.Invited() {
			l.guests[entrant] = bot
		}
	}
	l.ready, l.processes, l.backlog.more = make(chan Job, len(l.guests)), f.runtime.Processes, make(chan struct{}, 1)
	return l
}

func (l *local) isGuest(entrant int) bool { return l.guests[entrant].Invited() }
func (l *local) isPerson(entrant int) bool {
	return l.isGuest(entrant) && slices.ContainsFunc(l.guests[entrant].Members(), func(bot config.Bot) bool { return bot.Human })
}

func (l *local) Patience() time.Duration { return 0 }

func (l *local) Execute(ctx context.Context, jobs <-chan Job, report func(Report)) error {
	workers, ctx := errgroup.WithContext(ctx)
	do := func(next Job) error {
		played, err := l.play(ctx, next)
		if err == nil {
			l.release(next)
			report(played)
		}
		return err
	}
	for range l.workers {
		workers.Go(func() error {
			for next, ok := l.take(ctx, jobs); ok; next, ok = l.take(ctx, jobs) {
				if slices.ContainsFunc(next.Seats, l.isPerson) {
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
func (l *local) take(ctx context.Context, jobs <-chan Job) (Job, bool) {
	for ctx.Err() == nil {
		if l.processes.Crowded() && len(l.ready) == 0 {
			if next, found := l.backlog.take(jobs, l.starts); found {
				if l.admit(next) {
					return next, true
				}
				continue
			}
		}
		select {
		case <-ctx.Done():
		case <-l.backlog.more:
		case next := <-l.ready:
			return next, true
		case next := <-jobs:
			if l.admit(next) {
				return next, true
			}
		}
	}
	return Job{}, false
}

func (l *local) admit(next Job) bool {
	if !slices.ContainsFunc(next.Seats, l.isGuest) {
		return true
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.claim(next) {
		return true
	}
	l.aside = append(l.aside, next)
	return false
}

func (l *local) claim(next Job) bool {
	if slices.ContainsFunc(next.Seats, func(entrant int) bool { return l.busy[entrant] }) {
		return false
	}
	for _, entrant := range next.Seats {
		l.busy[entrant] = l.isGuest(entrant)
	}
	return true
}

func (l *local) release(played Job) {
	if !slices.ContainsFunc(played.Seats, l.isGuest) {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, entrant := range played.Seats {
		delete(l.busy, entrant)
	}
	l.aside = slices.DeleteFunc(l.aside, func(next Job) bool {
		free := l.claim(next)
		if free {
			l.ready <- next
		}
		return free
	})
}
