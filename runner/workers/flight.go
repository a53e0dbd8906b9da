package workers

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/botarena/botarena/runner"
)

// flight is an errand that is with the workers.
type flight struct {
	*runner.Errand
	id string
	// done is closed once a result is accepted.
	done chan struct{}
	// news holds the first other report of the present attempt, and drops the rest.
	news chan report
	// broken holds why one of its files could not be read here.
	broken chan error

	// These say where and since when it is in the queue. The coordinator's mutex guards them.
	sequence uint64
	sent     time.Time
}

// Play implements [runner.Workers].
func (c *Coordinator) Play(ctx context.Context, errand *runner.Errand) error {
	defer c.take(-1)
	order, _ := json.Marshal(&errand.Order) // cannot fail for strings and numbers
	f := &flight{
		Errand: errand, id: fmt.Sprintf("%.16x", sha256.Sum256(order)),
		done: make(chan struct{}), news: make(chan report, 1), broken: make(chan error, 1),
	}
	c.mutex.Lock()
	_, twice := c.flights[f.id]
	if !twice {
		c.flights[f.id] = f
	}
	c.mutex.Unlock()
	if twice {
		return runner.ErrNotPlayed
	}
	err := c.await(ctx, f)
	if c.land(f) {
		return err
	}
	// A result got in first, so the match must be neither played again nor made void.
	<-f.done
	return nil
}

// await puts a flight in the queue, and returns what ends the attempt.
func (c *Coordinator) await(ctx context.Context, f *flight) error {
	for c.publish(ctx, f) != nil {
		if !pause(ctx, retryAfter) || f.MayStay {
			return runner.ErrNotPlayed
		}
	}
	select {
	case <-f.done:
		return nil
	case news := <-f.news:
		return c.judge(f, news)
	case err := <-f.broken:
		c.withdraw(f)
		return err
	case <-ctx.Done():
		c.withdraw(f)
		return ctx.Err()
	}
}

// land stops awaiting a flight, and says whether it was still awaited.
func (c *Coordinator) land(f *flight) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	awaited := c.flights[f.id] == f
	if awaited {
		delete(c.flights, f.id)
	}
	return awaited
}

func (c *Coordinator) find(id string) *flight {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.flights[id]
}

func (c *Coordinator) publish(ctx context.Context, f *flight) error {
	data, _ := json.Marshal(&job{Version: wireVersion, ID: f.id, Order: f.Order, Lease: c.lease, Avoid: c.avoided(f.Errand)})
	ack, err := c.js.Publish(ctx, c.jobs(), data)
	if err != nil {
		return err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	f.sequence, f.sent = ack.Sequence, time.Now()
	return nil
}

// avoided returns the workers that have failed an errand, so long as another has yet to try it.
func (c *Coordinator) avoided(errand *runner.Errand) []string {
	if len(errand.FailedOn) == 0 {
		return nil
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for id, m := range c.crew {
		if m.dismissal == "" && !slices.Contains(errand.FailedOn, id) && !slices.Contains(errand.DeclinedBy, id) {
			return errand.FailedOn
		}
	}
	return nil
}

// withdraw saves the workers a match that nobody awaits. Failing to does no other harm.
func (c *Coordinator) withdraw(f *flight) {
	ctx, cancel := context.WithTimeout(c.life, time.Second)
	defer cancel()
	if queue, err := c.js.Stream(ctx, c.queue()); err == nil {
		_ = queue.DeleteMsg(ctx, f.sequence)
	}
}

// judge returns the error of an attempt that has brought no result.
func (c *Coordinator) judge(f *flight, news report) error {
	switch news.Verdict {
	case lost:
		return &runner.GivenUpError{Reason: fmt.Sprintf("%d workers in a row vanished while they played it", maxAttempts)}
	case failed:
		if f.FailedOn = append(f.FailedOn, news.Worker); len(f.FailedOn) >= maxAttempts {
			return &runner.GivenUpError{Reason: fmt.Sprintf("it failed %d times on workers; the last time: %s", maxAttempts, news.Reason)}
		}
	case declined:
		if !slices.Contains(f.DeclinedBy, news.Worker) {
			f.DeclinedBy = append(f.DeclinedBy, news.Worker)
		}
	default:
		if news.Worker == "" {
			c.withdraw(f)
		}
	}
	return runner.ErrNotPlayed
}

// receive takes a report. Anyone's result will do, however late, if it is the first to pass.
func (c *Coordinator) receive(news *report) answer {
	news.Reason = clip(news.Reason, 500)
	f := c.find(news.Job)
	if f == nil {
		return c.tally(news, "", stale)
	}
	if news.Verdict != played {
		offer(f.news, *news)
		return c.tally(news, f.Order.Match, news.Verdict)
	}
	if news.Parcel != "" {
		var err error
		if news.Result, err = c.collect(news.Parcel); err != nil {
			return answer{Error: err.Error()}
		}
	}
	count, err := f.Verify(news.Result)
	if err != nil {
		news.Verdict, news.Reason = failed, clip("its replay does not hold: "+err.Error(), 500)
		offer(f.news, *news)
		return c.tally(news, f.Order.Match, rejected)
	}
	if !c.land(f) {
		return c.tally(news, "", stale)
	}
	reply := c.tally(news, f.Order.Match, played)
	count()
	close(f.done)
	return reply
}
