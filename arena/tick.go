package arena

import (
	"context"
	"math/bits"
	"time"

	"github.com/botarena/botarena/rules"
)

// collectInputs gives each asked seat its input for the tick that starts at slot.
func (r *run) collectInputs(ctx context.Context, slot time.Time) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	changing := r.leaving
	r.leaving = 0
	if r.Changes != nil {
		changed, err := r.applyChanges(ctx, changing)
		if err != nil {
			return err
		}
		changing |= changed
	}
	asked := r.sim.Acting() &^ changing &^ r.spectators()

	// A queued seat is prompted, and its clock starts, only once it has its cores.
	var queued, thinking, people rules.Seats
	period := r.Pace.Period
	for seat := range (asked &^ r.inline).All() {
		p := &r.participants[seat]
		if p.person != nil && r.Pace.Turn > 0 {
			// The tick is over as soon as they have moved.
			period = 0
		}
		switch queue := p.queue(); {
		case queue.bounded():
			p.claim = claim{cores: queue, needed: 1}
			queued = queued.With(seat)
		case p.local != nil && r.Cores.bounded():
			p.claim = claim{cores: r.Cores, needed: r.Cores.neededBy(p.busy.threads)}
			queued = queued.With(seat)
		case p.person != nil && r.Pace.Turn == 0:
			p.prompt()
			people = people.With(seat)
		default:
			p.prompt()
			thinking = thinking.With(seat)
		}
	}
	if err := r.runInline(ctx, asked&r.inline); err != nil {
		return err
	}
	if queued|thinking == 0 && r.Pace.Period == 0 {
		return nil
	}

	end := slot.Add(period)
	if !r.realTime() {
		if err := r.awaitAnswers(ctx, queued, thinking); err != nil {
			return err
		}
	}
	if err := r.sleepUntil(ctx, end); err != nil {
		return err
	}
	for seat := range people.All() {
		r.participants[seat].settlePerson()
	}
	if r.realTime() {
		now := time.Now()
		for seat := range thinking.All() {
			r.participants[seat].settleRealTime(now, now.Sub(end) > r.Pace.Period/4)
		}
	}
	return nil
}

// runInline lets the in-process bots act. They keep their core until the match has to
// wait for something, since passing it on would cost more than a tick does. In a paced
// match they take none: they have no clock, and a person should not wait for other matches.
func (r *run) runInline(ctx context.Context, seats rules.Seats) error {
	if seats == 0 {
		return nil
	}
	if !r.holdsCore && r.Pace.Period == 0 {
		if err := r.Cores.acquire(ctx); err != nil {
			return err
		}
		r.holdsCore, r.coreSince = true, time.Now()
	}
	tick, before := r.sim.Tick(), time.Since(r.began)
	for seat := range seats.All() {
		p := &r.participants[seat]
		p.record.Moves++
		if fault := p.protect(p.act); fault != nil {
			p.record.Misses++
			p.forfeit(*fault)
		} else if err := r.sim.Validate(seat); err != nil {
			p.miss(invalidAction(err, nil))
		} else {
			p.strikes = 0
		}
		after := time.Since(r.began)
		p.record.setTime(tick, after-before)
		before = after
	}
	return nil
}

func (r *run) releaseCore() {
	if r.holdsCore {
		r.holdsCore = false
		r.Cores.release()
	}
}

// keepCore takes over a core from a turn that has ended. Passing it to another match after
// each quick turn would leave it idle for longer than the turn took.
func (r *run) keepCore(from *claim, now time.Time) {
	if !r.holdsCore && r.Pace.Period == 0 && from.held == 1 && from.isOne(r.Cores) && now.Sub(r.coreSince) < keepCoreFor {
		r.holdsCore, from.held = true, 0
	}
}

// awaitAnswers returns once each seat has answered, failed or run out of time.
func (r *run) awaitAnswers(ctx context.Context, queued, thinking rules.Seats) error {
	for {
		now := time.Now()
		for seat := range thinking.All() {
			p := &r.participants[seat]
			settled := p.settle(now)
			if settled {
				r.keepCore(&p.claim, now)
				p.endTurn(now)
				thinking = thinking.Without(seat)
			} else {
				r.setAlarm(now, p.clock.due)
			}
		}
		if queued|thinking == 0 {
			return nil
		}
		var waiting *claim
		next := bits.TrailingZeros64(uint64(queued))
		if queued != 0 {
			waiting = &r.participants[next].claim
		}
		complete, err := r.awaitCore(ctx, waiting)
		if err != nil {
			return err
		}
		if complete {
			queued, thinking = queued.Without(next), thinking.With(next)
			r.participants[next].prompt()
		}
	}
}

// awaitCore waits until the loop is woken or the claim, if there is one, has gone a step
// further. It says whether the claim is complete.
func (r *run) awaitCore(ctx context.Context, waiting *claim) (complete bool, err error) {
	var core chan<- struct{}
	if waiting != nil {
		if r.holdsCore && waiting.isOne(r.Cores) {
			r.holdsCore = false
			return waiting.advance(), nil
		}
		core = waiting.next()
	}
	r.releaseCore()
	select {
	case core <- struct{}{}:
		r.coreSince = time.Now()
		return waiting.advance(), nil
	case <-r.wake:
		return false, nil
	case <-ctx.Done():
		return false, ctx.Err()
	}
}

func (r *run) sleepUntil(ctx context.Context, end time.Time) error {
	for now := time.Now(); now.Before(end); now = time.Now() {
		r.releaseCore()
		r.setAlarm(now, end)
		select {
		case <-r.wake:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// setAlarm has the loop woken by the given time. An earlier alarm is left alone, so
// that quick ticks do not each touch the timer.
func (r *run) setAlarm(now, at time.Time) {
	if r.alarmAt.After(now) && !r.alarmAt.After(at) {
		return
	}
	r.alarmAt = at
	if r.alarm == nil {
		r.alarm = time.AfterFunc(at.Sub(now), r.notify)
	} else {
		r.alarm.Reset(at.Sub(now))
	}
}

func (r *run) notify() {
	select {
	case r.wake <- struct{}{}:
	default:
	}
}
