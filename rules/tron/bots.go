package tron

import (
	"math"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

// rider is what every built-in bot has: its own track, to try moves on.
type rider struct {
	track
	me     int
	inTurn bool
	// others are the living bikes but this one, and rivals those that are not on its team.
	others, rivals, team rules.Seats
	random               rules.Rand
	moves                [4]grid.Dir
}

func newRider(seating rules.Seating[Config]) *rider {
	r := &rider{track: newTrack(seating.Config), me: seating.Seat, inTurn: seating.Config.Moves == InTurn}
	r.team = seating.Teams.With(r.me)
	r.random.Seed(seating.Seed)
	return r
}

// look loads a view, and returns the moves into a free cell in a random order.
func (r *rider) look(view *View) []grid.Dir {
	r.others = r.load(view).Without(r.me)
	r.rivals = r.others &^ r.team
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

// seatGreedy seats a bot that looks one move ahead. It takes the cell with the most
// room behind it, keeps clear of head-on crashes, and hugs walls so as to waste none.
func seatGreedy(seating rules.Seating[Config]) func(*View, *Action) {
	r := newRider(seating)
	s := newSurvey(r.board)
	return func(view *View, action *Action) {
		best := math.MinInt
		for _, dir := range r.look(view) {
			risky := r.threatened(dir, r.others)
			before := r.poses[r.me]
			r.rideAlone(r.me, dir)
			room := int(s.divide(&r.track, r.me, 0, false).cells[r.me])
			if risky {
				room /= 4
			}
			var exits [4]grid.Dir
			if merit := len(exits)*room - len(r.exits(exits[:0], r.me)); merit > best {
				best, action.Dir = merit, dir
			}
			r.takeBack(r.me, before)
		}
	}
}

// threatened says whether one of some bikes could enter the same cell as this one.
func (r *rider) threatened(dir grid.Dir, by rules.Seats) bool {
	if r.inTurn {
		return false
	}
	target := r.ahead(r.me, dir)
	for seat := range by.All() {
		for _, theirs := range grid.Dirs {
			if r.ahead(seat, theirs) == target {
				return true
			}
		}
	}
	return false
}

// rideAlone moves one bike while the others stand still.
func (t *track) rideAlone(seat int, dir grid.Dir) (crashed rules.Seats) {
	var dirs course
	dirs[seat] = dir
	return t.ride(1<<seat, &dirs)
}

// takeBack undoes a bike's part in a ride, given its pose before it.
func (t *track) takeBack(seat int, before pose) {
	if head := t.poses[seat].head; head != before.head {
		t.cells[t.board.Index(head)] = Free
	}
	t.poses[seat] = before
}
