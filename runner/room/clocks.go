package room

import (
	"time"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/room/wire"
)

// clocks are the deadlines of the people whom a tick waits for, by seat. The other seats' are zero.
type clocks struct {
	tick      int
	deadlines []time.Time
}

// showClock starts a person's clock, or stops it if the deadline is zero. The next frame stops all.
func (b *broadcaster) showClock(seat int, deadline time.Time) {
	b.show(func(s *snapshot) {
		if m := s.lineup[seat]; m == nil || m.kind != wire.SeatPerson {
			return
		}
		next := &clocks{s.frame.tick, make([]time.Time, len(s.lineup))}
		if s.clocks != nil {
			copy(next.deadlines, s.clocks.deadlines)
		}
		next.deadlines[seat], s.clocks = deadline, next
	})
}

// countingDown says that the countdown is still on show. It lasts until the first step or the first clock.
func (b *broadcaster) countingDown() bool {
	return b.current().status.info.Phase == wire.PhaseCountdown
}

// deadline is zero for a seat whose clock is not running. c may be nil.
func (c *clocks) deadline(seat int) time.Time {
	if c == nil || seat < 0 {
		return time.Time{}
	}
	return c.deadlines[seat]
}

// message returns the clocks of some seats as of this moment.
func (c *clocks) message(shown rules.Seats) *wire.Clock {
	message := &wire.Clock{Type: wire.TypeClock, Tick: c.tick, LeftMS: make([]int, len(c.deadlines))}
	for seat, deadline := range c.deadlines {
		if shown.Has(seat) && !deadline.IsZero() {
			message.LeftMS[seat] = max(1, int(time.Until(deadline).Milliseconds()))
		}
	}
	return message
}

// turnsShownTo returns the seats whose turns an observer may know of. In a game with hidden
// information, even whose turn it is may be a secret.
func (r *round) turnsShownTo(seat int) rules.Seats {
	switch {
	case !r.hidden:
		return ^rules.Seats(0)
	case seat < 0:
		return 0
	}
	return rules.Seats(0).With(seat)
}
