package workers

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/bot"
)

// offerAgainAfter keeps a match that no worker will play from crowding out the others.
const offerAgainAfter = 500 * time.Millisecond

// executor gives each of a tournament's jobs to the local executor or to the workers, whichever has room first.
type executor struct {
	coordinator *Coordinator
	local       runner.Executor
	// plays says that the local executor also takes jobs that the workers could play.
	plays bool
}

// Executor implements [runner.Workers].
func (c *Coordinator) Executor(local runner.Executor, onlyWorkers bool) runner.Executor {
	return &executor{coordinator: c, local: local, plays: !onlyWorkers}
}

// router is one call of Execute. Its queues are bounded by the jobs in flight.
type router struct {
	*executor
	files  *fileSet
	tasks  *errgroup.Group
	report func(runner.Report)
	here   chan runner.Job
	back   chan *task
	// staying can play only here, fresh holds at most one job, and returned ones have come back unplayed.
	staying, fresh, returned []*task
	// retrying alternates, so that workers get returned jobs and fresh ones in turn.
	retrying bool
}

// Patience is zero because the coordinator loses nothing without saying so.
func (e *executor) Patience() time.Duration { return 0 }

func (e *executor) Execute(ctx context.Context, jobs <-chan runner.Job, report func(runner.Report)) error {
	tasks, ctx := errgroup.WithContext(ctx)
	r := &router{
		executor: e, files: &fileSet{bots: map[*bot.Bot]string{}}, tasks: tasks, report: report,
		here: make(chan runner.Job), back: make(chan *task),
	}
	tasks.Go(func() error { return e.local.Execute(ctx, r.here, report) })
	for ctx.Err() == nil {
		r.step(ctx, jobs)
	}
	return tasks.Wait()
}

func (r *router) step(ctx context.Context, jobs <-chan runner.Job) {
	forHere, forAway := firstFilled(&r.staying), firstFilled(&r.fresh, &r.returned)
	if r.plays {
		forHere = firstFilled(&r.staying, &r.returned, &r.fresh)
	}
	if r.retrying {
		forAway = firstFilled(&r.returned, &r.fresh)
	}
	var here chan<- runner.Job
	var next runner.Job
	var room <-chan struct{}
	if forHere != nil {
		here, next = r.here, (*forHere)[0].Job
	}
	if forAway != nil {
		room = r.coordinator.room
	}
	if len(r.fresh) > 0 {
		jobs = nil
	}
	select {
	case <-ctx.Done():
	case arrived := <-jobs:
		r.sort(arrived)
	case again := <-r.back:
		r.returned = append(r.returned, again)
	case here <- next:
		*forHere = (*forHere)[1:]
	case <-room:
		leaving := (*forAway)[0]
		*forAway, r.retrying = (*forAway)[1:], !r.retrying
		r.tasks.Go(func() error { return r.send(ctx, leaving) })
	}
}

func firstFilled(queues ...*[]*task) *[]*task {
	for _, queue := range queues {
		if len(*queue) > 0 {
			return queue
		}
	}
	return nil
}

func (r *router) sort(next runner.Job) {
	order, remote := r.files.order(next)
	t := &task{Job: next, order: order, files: r.files, canPlayLocally: r.plays, finish: func(result arena.Result, err error) error {
		played, err := next.Report(order.Setup, result, err)
		if err == nil {
			r.report(played)
		}
		return err
	}}
	if remote {
		r.fresh = append(r.fresh, t)
	} else {
		r.staying = append(r.staying, t)
	}
}

func (r *router) send(ctx context.Context, next *task) error {
	err := r.coordinator.attempt(ctx, next)
	if _, givenUp := errors.AsType[*runner.VoidError](err); givenUp {
		return next.finish(arena.Result{}, err)
	} else if !errors.Is(err, errNotPlayed) {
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
