package runner

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/runner/config"
)

// local is the [Executor] that plays matches in this process, and loses none. A match with a
// person goes at their pace, and takes no worker.
//
// Jobs wait in a backlog for two reasons. A guest plays one match at a time. And when there is no
// memory to keep every bot's process, the jobs whose processes are running play first. Results do
// not depend on the order, and the scheduler bounds how far any job can fall behind.
type local struct {
	workers   int
	play      func(context.Context, Job) (Report, error)
	processes *process.Pool
	// guests has the invited bots and people, by entrant.
	guests map[int]config.Bot
	// wake tells a waiting worker to look at the backlog again.
	wake chan struct{}

	mutex   sync.Mutex
	busy    map[int]bool
	backlog []Job
}

func (f *field) newLocal(play func(context.Context, Job) (Report, error)) *local {
	l := &local{
		workers: f.options.Concurrency, play: play, processes: f.runtime.Processes,
		guests: map[int]config.Bot{}, wake: make(chan struct{}, 1), busy: map[int]bool{},
	}
	for entrant, bot := range f.plan.Bots {
		if bot.Invited() {
			l.guests[entrant] = bot
		}
	}
	return l
}

func (l *local) isPerson(entrant int) bool {
	guest, invited := l.guests[entrant]
	return invited && slices.ContainsFunc(guest.Members(), func(bot config.Bot) bool { return bot.Human })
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
		if next, found := l.choose(jobs); found {
			return next, true
		}
		select {
		case <-ctx.Done():
		case <-l.wake:
		case next := <-jobs:
			if len(l.guests) == 0 && !l.processes.Crowded() {
				return next, true
			}
			l.mutex.Lock()
			l.backlog = append(l.backlog, next)
			l.mutex.Unlock()
		}
	}
	return Job{}, false
}

// choose takes from the backlog the first job that has its guests free, and needs the fewest starts.
func (l *local) choose(jobs <-chan Job) (Job, bool) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	var idle map[*process.Program]bool
	if l.processes.Crowded() {
		idle = l.processes.IdlePrograms()
		for range len(jobs) {
			select {
			case next := <-jobs:
				l.backlog = append(l.backlog, next)
			default:
			}
		}
	}
	best, least := -1, math.MaxInt
	for i := 0; i < len(l.backlog) && least > 0; i++ {
		if slices.ContainsFunc(l.backlog[i].Seats, func(entrant int) bool { return l.busy[entrant] }) {
			continue
		}
		if count := starts(l.backlog[i], idle); count < least {
			best, least = i, count
		}
	}
	if best < 0 {
		return Job{}, false
	}
	next := l.backlog[best]
	l.backlog = slices.Delete(l.backlog, best, best+1)
	for _, entrant := range next.Seats {
		_, l.busy[entrant] = l.guests[entrant]
	}
	signal(l.wake)
	return next, true
}

// starts counts the programs that a job would have to start. Without idle, none counts.
func starts(next Job, idle map[*process.Program]bool) (count int) {
	for seat := 0; idle != nil && seat < len(next.Seats)*next.field.plan.Variant.TeamSize(); seat++ {
		if program := next.field.seated(next.Seats, seat).Program; program != nil && !idle[program] {
			count++
		}
	}
	return count
}

// release frees the guests of a job.
func (l *local) release(played Job) {
	if len(l.guests) == 0 {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, entrant := range played.Seats {
		delete(l.busy, entrant)
	}
	signal(l.wake)
}
