package tron

import (
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

// rider is what every built-in bot has: its own track, to try moves on.
type rider struct {
	track
	me     int
	inTurn bool
	// others are the living bikes but this one.
	others rules.Seats
	random rules.Rand
	moves  [4]grid.Dir
}

func newRider(seating rules.Seating[Config]) *rider {
	r := &rider{track: newTrack(seating.Config), me: seating.Seat, inTurn: seating.Config.Moves == InTurn}
	r.random.Seed(seating.Seed)
	return r
}

// look loads a view, and returns the moves into a free cell in a random order.
func (r *rider) look(view *View) []grid.Dir {
	r.others = r.load(view).Without(r.me)
	moves := r.exits(r.moves[:0], r.me)
	rules.Shuffle(&r.random, moves)
	return moves
}

// seatRandom seats a bot that takes any free cell.
func seatRandom(seating rules.Seating[Config]) func(*View, *Action) {
	r := newRider(seating)
	return func(view *View, action *Action) {
		if moves := r.look(view); len(moves) > 0 {
			action.Dir = moves[0]
		}
	}
}
