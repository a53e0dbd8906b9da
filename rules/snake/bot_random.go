package snake

import (
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

// seatRandom seats a bot that picks among the moves that enter no wall or body.
func seatRandom(seating rules.Seating[Config]) func(*View, *Action) {
	rand := rules.NewRand(seating.Seed)
	return func(view *View, action *Action) {
		var room [4]grid.Dir
		moves := seating.Config.openMoves(view, seating.Seat, &room)
		action.Dir = moves[rand.IntN(len(moves))]
	}
}

// openMoves lists the moves that take a snake into no wall or body, or else only its
// heading. It counts where it could branch, since random play defeats a CPU's guesses.
func (c *Config) openMoves(view *View, seat int, room *[4]grid.Dir) []grid.Dir {
	own := &view.Snakes[seat]
	if !own.Alive {
		return append(room[:0], own.Heading)
	}
	board, head := view.Board(), own.Body[0]
	shut := moveSet(head.Y == 0, head.X == board.Width-1, head.Y == board.Height-1, head.X == 0)
	const column, row = 1, 1 << 32
	up, right, down, left := packed(head)-row, packed(head)+column, packed(head)+row, packed(head)-column
	if board.Wrap {
		up, right = packed(board.Step(head, grid.Up)), packed(board.Step(head, grid.Right))
		down, left = packed(board.Step(head, grid.Down)), packed(board.Step(head, grid.Left))
		shut = 0
	}
	for i := range view.Snakes {
		snake := &view.Snakes[i]
		if !snake.Alive || int(distance(board, head, snake.Body[0])) >= len(snake.Body) {
			continue
		}
		for _, p := range snake.Body[:len(snake.Body)-1] {
			at := packed(p)
			shut |= moveSet(at == up, at == right, at == down, at == left)
		}
	}
	if c.walled() {
		for _, p := range view.Hazards {
			at := packed(p)
			shut |= moveSet(at == up, at == right, at == down, at == left)
		}
	}
	count := uint(0)
	for i := range grid.Dirs {
		room[count] = grid.Dirs[i]
		count += ^shut >> i & 1
	}
	if count == 0 {
		return append(room[:0], own.Heading)
	}
	return room[:count]
}

// packed lets two points be compared in one instruction.
func packed(p grid.Point) uint64 { return uint64(uint32(p.X)) | uint64(p.Y)<<32 }

// moveSet has a bit for each of grid.Dirs.
func moveSet(up, right, down, left bool) uint {
	return bit(up) | bit(right)<<1 | bit(down)<<2 | bit(left)<<3
}

func bit(set bool) uint {
	if set {
		return 1
	}
	return 0
}
