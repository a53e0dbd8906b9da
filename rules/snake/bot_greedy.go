package snake

import (
	"math"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

// What greedy holds against a move, in moves to food.
const (
	hazardCost    = 2
	contestedCost = 1 << 15
	// These two are for each cell that a space lacks of twice the snake's length, and of its length.
	tightCost   = 1 << 4
	crampedCost = 1 << 16
)

// safeLead is the lead in length at which greedy stops eating.
const safeLead = 3

// seatGreedy seats a bot that takes the shortest way to food, but first keeps out of
// spaces too small for it and away from other heads. It stops eating once it is sated.
func seatGreedy(seating rules.Seating[Config]) func(*View, *Action) {
	rand := rules.NewRand(seating.Seed)
	position := newState(seating.Config, seating.Players)
	flood := newFlood(position)
	return func(view *View, action *Action) {
		var room [4]grid.Dir
		moves := seating.Config.openMoves(view, seating.Seat, &room)
		rules.Shuffle(rand, moves)
		action.Dir = moves[0]
		if len(moves) == 1 {
			return
		}
		position.Restore(view)
		least := math.MaxInt
		for _, dir := range moves {
			if cost := greedyCost(flood, seating.Seat, dir); cost < least {
				action.Dir, least = dir, cost
			}
		}
	}
}

func greedyCost(flood *flood, seat int, dir grid.Dir) int {
	s := flood.position
	target, sated := s.board.Step(s.head(seat), dir), s.sated(seat)
	if sated {
		// It then counts only the room that nobody can take from it.
		for other := range s.alive.Without(seat).All() {
			flood.add(other, s.head(other), 0)
		}
	}
	flood.add(seat, target, 1)
	flood.run()
	claim := &flood.claims[seat]
	cost := claim.toFood
	switch {
	case sated:
		cost = int(bit(s.at(target).food))
	case claim.food == 0:
		cost = maxSide + s.nearestFood(target)
	}
	if s.contested(seat, target) {
		cost += contestedCost
	}
	// With nothing to eat, all room is worth having.
	comfort := 2 * s.length(seat)
	if s.config.constricts() {
		comfort = s.board.Cells()
	}
	if cell := s.at(target); cell.hazards > 0 && !cell.food && *s.config.HazardDamage > 0 {
		cost += hazardCost
	}
	return cost + tightCost*claim.shortfall(comfort) + crampedCost*claim.shortfall(s.length(seat))
}

// sated says that a snake has nothing to gain by eating: it cannot starve, only
// survival counts, and it is well ahead of some rival. In a crowd, length only makes it easier to trap.
func (s *state) sated(seat int) bool {
	if !s.config.isClassic() || s.config.respawns() || s.alive.Count() < 3 {
		return false
	}
	for other := range s.alive.All() {
		if s.length(seat) >= s.length(other)+safeLead {
			return true
		}
	}
	return false
}
