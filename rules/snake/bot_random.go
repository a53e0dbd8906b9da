package snake

import (
	"math/bits"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

// seatRandom seats a bot that picks among the moves that enter no wall or body.
func seatRandom(seating rules.Seating[Config]) func(*View, *Action) {
	rand := rules.NewRand(seating.Seed)
	return func(view *View, action *Action) {
		open := openMoves(view)
		if open == 0 {
			return
		}
		for range rand.IntN(bits.OnesCount(open)) {
			open &= open - 1
		}
		action.Dir = grid.Dirs[bits.TrailingZeros(open)]
	}
}

// openMoves sets bit i if grid.Dirs[i] takes the observer's head into no wall or body.
func openMoves(view *View) uint {
	you := &view.Snakes[view.You]
	if !you.Alive {
		return 0
	}
	board, open := view.Board(), uint(0)
	var targets [len(grid.Dirs)]grid.Point
	for i, dir := range grid.Dirs {
		if targets[i] = board.Step(you.Body[0], dir); board.Contains(targets[i]) {
			open |= 1 << i
		}
	}
	for seat := range view.Snakes {
		if snake := &view.Snakes[seat]; snake.Alive {
			for _, p := range snake.Body[:len(snake.Body)-1] {
				for i, target := range targets {
					if p == target {
						open &^= 1 << i
					}
				}
			}
		}
	}
	return open
}
