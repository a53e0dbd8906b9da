package runner

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/botarena/botarena/arena"
)

// offerAgainAfter keeps a match that no worker will play from crowding out the others.
const offerAgainAfter = 500 * time.Millisecond

// spread is the [Executor] that gives each job to the local pool or to [Workers], whichever
// has room first.
type spread struct {
	local   Executor
	workers Workers
	// plays says that the local pool also takes jobs that could travel.
	plays bool
	cargo *cargo
}

// traveller is a job that may be played elsewhere.
type traveller struct {
	Job
	errand *Errand
}

// routing is one call of Execute. Its queues are bounded by the jobs in flight.
type routing struct {
	*spread
	tasks  *errgroup.Group
	report func(Report)
	here   chan Job
	back   chan traveller
	// home cannot travel, fresh holds at most one job, and returned ones have come back unplayed.
	home, fresh, returned []traveller
	// retrying alternates, so that workers get returned jobs and fresh ones in turn.
	retrying bool
}

// Patience is zero because [Workers] loses nothing without saying so.
func (s *spread) Patience() time.Duration { return 0 }

func (s *spread) Execute(ctx context.Context, jobs <-chan Job, report func(Report)) error {
	tasks, ctx := errgroup.WithContext(ctx)
	r := &routing{spread: s, tasks: tasks, report: report, here: make(chan Job), back: make(chan traveller)}
	tasks.Go(func() error { return s.local.Execute(ctx, r.here, report) })
	tasks.Go(func() (err error) {
		for err == nil && ctx.Err() == nil {
			err = r.step(ctx, jobs)
		}
		return err
	})
	return tasks.Wait()
}

func (r *routing) step(ctx context.Context, jobs <-chan Job) error {
	forHere, forAway := firstFilled(&r.home), firstFilled(&r.fresh, &r.returned)
	if r.plays {
		forHere = firstFilled(&r.home, &r.returned, &r.fresh)
	}
	if r.retrying {
		forAway = firstFilled(&r.returned, &r.fresh)
	}
	var here chan<- Job
	var next Job
	var room <-chan struct{}
	if forHere != nil {
		here, next = r.here, (*forHere)[0].Job
	}
	if forAway != nil {
		room = r.workers.Room()
	}
	if len(r.fresh) > 0 {
		jobs = nil
	}
	select {
	case <-ctx.Done():
	case arrived := <-jobs:
		return r.sort(arrived)
	case again := <-r.back:
		r.returned = append(r.returned, again)
	case here <- next:
		*forHere = (*forHere)[1:]
	case <-room:
		leaving := (*forAway)[0]
		*forAway, r.retrying = (*forAway)[1:], !r.retrying
		r.tasks.Go(func() error { return r.send(ctx, leaving) })
	}
	return nil
}

func firstFilled(queues ...*[]traveller) *[]traveller {
	for _, queue := range queues {
		if len(*queue) > 0 {
			return queue
		}
	}
	return nil
}

func (r *routing) sort(next Job) error {
	errand, err := r.cargo.errand(next, r.report)
	if errand == nil {
		r.home = append(r.home, traveller{Job: next})
	} else {
		errand.MayStay, r.fresh = r.plays, append(r.fresh, traveller{next, errand})
	}
	return err
}

func (r *routing) send(ctx context.Context, next traveller) error {
	err := r.workers.Play(ctx, next.errand)
	if _, givenUp := errors.AsType[*GivenUpError](err); givenUp {
		next.conclude(next.errand.Order.Seed, arena.Result{}, err, r.report)
		return nil
	} else if !errors.Is(err, ErrNotPlayed) {
		return err
	}
	select {
	case <-time.After(offerAgainAfter):
	case <-ctx.Done():
	}
	select {
	case r.back <- next:
	case <-ctx.Done():
	}
	return nil
}
