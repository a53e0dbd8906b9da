package terminal

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/botarena/botarena/rules/tui"
	"github.com/botarena/botarena/runner/room/wire"
)

// setClocks starts the clocks of the people whom a game of turns is waiting for.
func (r *round) setClocks(clock *wire.Message, now time.Time) {
	if clock.Tick != r.tick {
		return
	}
	r.deadlines = make([]time.Time, len(clock.LeftMS))
	for seat, left := range clock.LeftMS {
		if left > 0 {
			r.deadlines[seat] = now.Add(time.Duration(left) * time.Millisecond)
		}
	}
}

// mayAct says whether an action would be sent now. In a game of turns, that is while our clock runs.
func (r *room) mayAct() bool {
	return r.playing() && (!r.state.Room.Turns || !tui.At(r.round.deadlines, r.round.seat).IsZero())
}

// clock returns the time that a seat has left for its move, or "".
func (r *round) clock(seat int) string {
	deadline := tui.At(r.deadlines, seat)
	if deadline.IsZero() {
		return ""
	}
	seconds := max(0, (time.Until(deadline)+time.Second-1)/time.Second)
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

func (r *room) whoseTurn() string {
	if r.mayAct() {
		return "Your turn, " + r.round.clock(r.round.seat)
	}
	var names []string
	for seat, player := range r.state.Room.Seats {
		if seat != r.round.seat && slices.Contains(r.round.acting, seat) {
			names = append(names, player.Name)
		}
	}
	if len(names) == 0 {
		return "Waiting for a move"
	}
	return strings.Join(names, ", ") + " to move"
}
