package arena

import (
	"context"
	"fmt"
	"time"

	"github.com/botarena/botarena/rules"
)

// Opening is the first ticks of a match, whose inputs are given. It becomes part of the input log.
//
// Bots are shown these turns like any others, since some keep track of the board themselves, but
// their answers are not played. People are shown only the position that follows.
type Opening struct {
	Ticks int `json:"ticks"`
	// Inputs is an input log of at least that many ticks.
	Inputs []byte `json:"inputs"`
}

// realTime says whether turns now end by the clock. An opening is always played in lock-step.
func (r *run) realTime() bool { return r.Pace.RealTime && r.opened.Load() }

// playOpening calls answered, if it is set, while each tick's answers are still the pending inputs.
// A forfeit ends the opening, since the inputs that follow were meant for another position.
func (r *run) playOpening(ctx context.Context, answered func(rules.Sim)) (err error) {
	defer r.opened.Store(true)
	log, forfeited := r.Opening.Inputs, rules.Seats(0)
	for tick := 0; tick < r.Opening.Ticks && forfeited == 0 && !r.sim.Over(); tick++ {
		// A slot that is long past is not waited for.
		if err := r.collectInputs(ctx, time.Time{}); err != nil {
			return err
		}
		if answered != nil {
			answered(r.sim)
		}
		for seat := range r.participants {
			if status, _ := r.sim.Input(seat); status == rules.Left {
				forfeited = forfeited.With(seat)
			}
		}
		if log, err = r.sim.LoadInputs(log); err != nil {
			return fmt.Errorf("tick %d of the opening: %w", tick, err)
		}
		for seat := range forfeited.All() {
			r.sim.SetStatus(seat, rules.Left)
		}
		r.trace = r.sim.AppendInputs(r.trace)
		r.sim.Step()
	}
	return nil
}

// spectators returns the seats that are not asked now: in an opening, people and empty seats.
func (r *run) spectators() (seats rules.Seats) {
	if r.opened.Load() {
		return 0
	}
	for seat := range r.participants {
		if p := &r.participants[seat]; p.person != nil || p.player == nil {
			seats = seats.With(seat)
		}
	}
	return seats
}

// Feed plays only a match's opening, to learn how the players would answer it. Any seat may have a
// nil player. Answered is called on each tick, when the sim's pending inputs are their answers.
func Feed(ctx context.Context, match Match, answered func(rules.Sim)) (records []Record, err error) {
	r, err := newRun(match)
	if err != nil {
		return nil, err
	}
	defer func() {
		err = r.panicError(recover(), err)
		records = r.finish(nil)
	}()
	r.sim, r.trace = r.Variant.New(r.Seed, rules.FirstSeats(len(r.participants))), r.trace[:0]
	if err := r.startPlayers(ctx); err != nil {
		return nil, err
	}
	return nil, r.playOpening(ctx, answered)
}
