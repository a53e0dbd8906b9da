package arena

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/botarena/botarena/rules"
)

// Changes carries the comings and goings of one running match. They become inputs, so
// they replay. Its methods are safe on any goroutine, and never wait for the match.
type Changes struct {
	mu sync.Mutex
	// wanted holds the last wish for each of the pending seats.
	wanted  map[int]Player
	pending rules.Seats
	// wake is set once the match has begun.
	wake func()
}

func (c *Changes) attach(wake func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wake = wake
}

// has says whether a seat is about to change hands. c may be nil.
func (c *Changes) has(seat int) bool {
	if c == nil {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.pending.Has(seat)
}

// Join gives a seat of a drop-in game to a player, who plays once it is ready. Whoever
// had the seat leaves first.
func (c *Changes) Join(seat int, player Player) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.wanted == nil {
		c.wanted = map[int]Player{}
	}
	c.wanted[seat], c.pending = player, c.pending.With(seat)
	if c.wake != nil {
		c.wake()
	}
}

// Leave empties a seat of any game. It is no fault.
func (c *Changes) Leave(seat int) { c.Join(seat, nil) }

// take removes the wishes for the seats that are not busy.
func (c *Changes) take(busy rules.Seats) (wanted map[int]Player) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for seat := range (c.pending &^ busy).All() {
		if wanted == nil {
			wanted = map[int]Player{}
		}
		wanted[seat] = c.wanted[seat]
	}
	c.pending &= busy
	return wanted
}

// arrival is the start of a player that drops in, which runs beside the match.
type arrival struct {
	cancel context.CancelFunc
	// err is set once done is closed.
	done chan struct{}
	err  error
}

// applyChanges turns comings and goings into inputs, and returns the seats that got one.
// A seat has one input a tick, so those that are busy with another wait for the next.
func (r *run) applyChanges(ctx context.Context, busy rules.Seats) (changed rules.Seats, err error) {
	wanted := r.Changes.take(busy)
	for seat := range r.participants {
		p := &r.participants[seat]
		if player, ok := wanted[seat]; ok {
			if r.vacate(seat) {
				changed = changed.With(seat)
			}
			if err := r.admit(ctx, seat, player); err != nil {
				return 0, err
			}
		} else if p.arrival != nil && !busy.Has(seat) {
			joined, err := p.arrive()
			if err != nil {
				return 0, err
			} else if joined {
				changed = changed.With(seat)
			}
		}
	}
	return changed, nil
}

// vacate empties a seat, and says whether the game is told so.
func (r *run) vacate(seat int) bool {
	p := &r.participants[seat]
	playing := p.started && p.arrival == nil
	p.release(nil)
	p.seat.clear()
	p.player, p.local, p.act, p.person, p.strikes = nil, nil, nil, nil, 0
	r.inline = r.inline.Without(seat)
	if playing {
		r.sim.SetStatus(seat, rules.Left)
	}
	return playing
}

// admit starts a player, if there is one, in an empty seat.
func (r *run) admit(ctx context.Context, seat int, player Player) error {
	if player == nil {
		return nil
	}
	if !r.Variant.Spec.DropIn {
		return fmt.Errorf("nobody can join a match of %s that is under way", r.Variant.Game)
	}
	if err := r.seat(seat, player); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	p, a := &r.participants[seat], &arrival{cancel: cancel, done: make(chan struct{})}
	p.started, p.arrival = true, a
	if builtin, ok := player.(inline); ok {
		defer close(a.done)
		a.err = p.bind(builtin.bot)
		return nil
	}
	go func() {
		defer close(a.done)
		a.err = p.start(ctx)
	}()
	return nil
}

// arrive joins a player that has got ready to the game. One that could not is sent away.
func (p *participant) arrive() (joined bool, err error) {
	select {
	case <-p.arrival.done:
	default:
		return false, nil
	}
	if fault, ok := errors.AsType[*Fault](p.arrival.err); ok {
		p.report(*fault)
		p.release(nil)
		return false, nil
	} else if p.arrival.err != nil {
		return false, fmt.Errorf("starting the player in seat %d: %w", p.seat.index, p.arrival.err)
	}
	p.stopPlayer, p.arrival = p.arrival.cancel, nil
	p.seat.run.sim.SetStatus(p.seat.index, rules.Joined)
	return true, nil
}
