package workers

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/botarena/botarena/runner"
)

// errNotPlayed ends an attempt after which the match is offered again, here or to the workers.
var errNotPlayed = errors.New("the match was not played")

// attempt is one time that a task is with the workers.
type attempt struct {
	*task
	id string
	// done is given the outcome of counting the first result that passes.
	done chan error
	// news holds the first other report of the present attempt, and drops the rest.
	news chan report
	// broken holds why one of its files could not be read here.
	broken chan error

	// These say where and since when it is in the queue. The coordinator's mutex guards them.
	sequence uint64
	sent     time.Time
}

// attempt uses a place in the queue that was taken from c.room, and returns nil once a result is counted. Any error
// but errNotPlayed and a [*runner.VoidError] stops the run.
func (c *Coordinator) attempt(ctx context.Context, t *task) error {
	defer c.take(-1)
	order, _ := json.Marshal(&t.order) // cannot fail for strings and numbers
	a := &attempt{
		task: t, id: fmt.Sprintf("%.16x", sha256.Sum256(order)),
		done: make(chan error, 1), news: make(chan report, 1), broken: make(chan error, 1),
	}
	c.mutex.Lock()
	_, twice := c.attempts[a.id]
	if !twice {
		c.attempts[a.id] = a
	}
	c.mutex.Unlock()
	if twice {
		return errNotPlayed
	}
	err := c.await(ctx, a)
	if c.stopAwaiting(a) {
		return err
	}
	// A result got in first, so the match must be neither played again nor made void.
	return <-a.done
}

// await puts an attempt in the queue, and returns what ends the attempt.
func (c *Coordinator) await(ctx context.Context, a *attempt) error {
	for c.publish(ctx, a) != nil {
		if !pause(ctx, retryAfter) || a.canPlayLocally {
			return errNotPlayed
		}
	}
	select {
	case err := <-a.done:
		a.done <- err
		return nil
	case news := <-a.news:
		return c.attemptError(a, news)
	case err := <-a.broken:
		c.withdraw(a)
		return err
	case <-ctx.Done():
		c.withdraw(a)
		return ctx.Err()
	}
}

// stopAwaiting stops awaiting an attempt, and says whether it was still awaited.
func (c *Coordinator) stopAwaiting(a *attempt) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	awaited := c.attempts[a.id] == a
	if awaited {
		delete(c.attempts, a.id)
	}
	return awaited
}

func (c *Coordinator) find(id string) *attempt {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.attempts[id]
}

func (c *Coordinator) publish(ctx context.Context, a *attempt) error {
	data, _ := json.Marshal(&job{Version: wireVersion, ID: a.id, Order: a.order, Lease: c.lease, Avoid: c.avoided(a.task)})
	ack, err := c.js.Publish(noDeadline{ctx}, c.jobs(), data)
	if err != nil {
		return err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	a.sequence, a.sent = ack.Sequence, time.Now()
	return nil
}

// avoided returns the workers that have failed a task, so long as another has yet to try it.
func (c *Coordinator) avoided(t *task) []string {
	if len(t.failedOn) == 0 {
		return nil
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for id, m := range c.workers {
		if m.dismissal == "" && !slices.Contains(t.failedOn, id) && !slices.Contains(t.declinedBy, id) {
			return t.failedOn
		}
	}
	return nil
}

// withdraw takes a job that nobody awaits out of the queue. If that fails, a worker plays it for nothing.
func (c *Coordinator) withdraw(a *attempt) {
	ctx, cancel := context.WithTimeout(c.life, time.Second)
	defer cancel()
	if queue, err := c.js.Stream(ctx, c.queue()); err == nil {
		_ = queue.DeleteMsg(ctx, a.sequence)
	}
}

// attemptError returns the error of an attempt that has brought no result.
func (c *Coordinator) attemptError(a *attempt, news report) error {
	switch news.Verdict {
	case lost:
		return &runner.VoidError{Reason: fmt.Sprintf("%d workers in a row vanished while they played it", maxAttempts)}
	case failed:
		a.failedOn = append(a.failedOn, news.Worker)
		if len(a.failedOn) >= maxAttempts {
			return &runner.VoidError{Reason: fmt.Sprintf("it failed %d times on workers; the last time: %s", maxAttempts, news.Reason)}
		}
	case declined:
		if !slices.Contains(a.declinedBy, news.Worker) {
			a.declinedBy = append(a.declinedBy, news.Worker)
		}
	default:
		if news.Worker == "" {
			c.withdraw(a)
		}
	}
	return errNotPlayed
}

// receive takes a report. Anyone's result will do, however late, if it is the first to pass.
func (c *Coordinator) receive(news *report) answer {
	news.Reason = clip(news.Reason, 500)
	a := c.find(news.Job)
	if a == nil {
		return c.countReport(news, "", stale)
	}
	if news.Verdict != played {
		offer(a.news, *news)
		return c.countReport(news, a.order.ID, news.Verdict)
	}
	if news.Object != "" {
		var err error
		if news.Result, err = c.readResult(news.Object); err != nil {
			return answer{Error: err.Error()}
		}
	}
	if err := a.verify(news.Result); err != nil {
		news.Verdict, news.Reason = failed, clip("its replay does not hold: "+err.Error(), 500)
		offer(a.news, *news)
		return c.countReport(news, a.order.ID, rejected)
	}
	if !c.stopAwaiting(a) {
		return c.countReport(news, "", stale)
	}
	reply := c.countReport(news, a.order.ID, played)
	a.done <- a.finish(*news.Result, nil)
	return reply
}
