package snake

import (
	"math"

	"github.com/botarena/botarena/rules/grid"
)

const (
	// never is when a wall opens, or a cell that a flood has taken.
	never = math.MaxInt32
	// floodCells is how many cells a flood takes beyond twice the length of all snakes.
	// It covers the usual boards, and keeps a bot's cost flat on larger ones.
	floodCells = 400
)

// flood shares out the cells of a position among the snakes that can reach them first.
// It knows that bodies move on, so it passes where a tail will have gone.
type flood struct {
	position   *state
	neighbours [][4]int32
	// opensAt is the first move from now on which a head may enter each cell.
	opensAt []int32
	queue   []visit
	claims  []claim
}

type visit struct {
	cell       int32
	seat, move int16
}

// claim is what one snake reaches first.
type claim struct {
	cells, hazards, food int
	// toFood counts the moves to the nearest of that food.
	toFood int
	// nearFood adds up that food, the nearer the more: 250 under the head, 50 at 16 moves.
	nearFood int
	// endless says that the flood stopped while the snake had more to reach.
	endless bool
}

func newFlood(position *state) *flood {
	cells := position.board.Cells()
	f := &flood{
		position: position, neighbours: make([][4]int32, cells), opensAt: make([]int32, cells+1),
		queue: make([]visit, 0, cells+len(position.snakes)+1), claims: make([]claim, len(position.snakes)),
	}
	for cell := range f.neighbours {
		for i, dir := range grid.Dirs {
			f.neighbours[cell][i] = int32(position.index(position.board.Step(position.board.At(cell), dir)))
		}
	}
	return f
}

// add starts a snake's claim from a cell that it holds after some moves. Of those that
// reach a cell together, the first added takes it.
func (f *flood) add(seat int, from grid.Point, moves int16) {
	f.queue = append(f.queue, visit{int32(f.position.index(from)), int16(seat), moves})
}

// run fills in the claims of the snakes that were added, and returns how many cells it took.
func (f *flood) run() int {
	clear(f.claims)
	f.markBodies(1)
	f.opensAt[len(f.opensAt)-1] = never
	for _, start := range f.queue {
		f.opensAt[start.cell] = never
	}
	taken := f.spread(floodCells + 2*len(f.position.segments))
	for _, waiting := range f.queue[taken:] {
		f.claims[waiting.seat].endless = true
	}
	for _, visit := range f.queue {
		f.opensAt[visit.cell] = 0
	}
	f.markBodies(0)
	f.queue = f.queue[:0]
	return taken
}

// markBodies sets when each segment's cell opens, and shuts the walls. A pace of 0 clears that.
func (f *flood) markBodies(pace int32) {
	for seat := range f.position.alive.All() {
		body, opens := f.position.body(seat), int32(0)
		for i := len(body) - 1; i >= 0; i-- {
			opens += pace
			if f.position.config.constricts() {
				opens = pace * never
			}
			f.opensAt[f.position.board.Index(body[i])] = opens
		}
	}
	if f.position.config.walled() {
		for _, p := range f.position.hazards {
			f.opensAt[f.position.board.Index(p)] = pace * never
		}
	}
}

// spread is a breadth-first search, whose inner loop counts where it could branch.
func (f *flood) spread(limit int) (taken int) {
	queue, end, opensAt := f.queue[:cap(f.queue)], uint(len(f.queue)), f.opensAt
	for ; taken < min(int(end), limit); taken++ {
		here := queue[taken]
		f.claims[here.seat].take(f.position.cells[here.cell], int(here.move))
		here.move++
		for _, cell := range &f.neighbours[here.cell] {
			open := bit(opensAt[cell] <= int32(here.move))
			opensAt[cell] |= int32(open) * never
			queue[end] = visit{cell, here.seat, here.move}
			end += open
		}
	}
	f.queue = queue[:end]
	return taken
}

func (c *claim) take(cell cell, move int) {
	c.cells++
	c.hazards += int(cell.hazards)
	if cell.food {
		c.nearFood += 1000 / (move + 4)
		c.food++
		if c.food == 1 {
			c.toFood = move
		}
	}
}

// shortfall is how many cells a snake of some length lacks to uncoil in its claim.
func (c *claim) shortfall(length int) int {
	if c.endless {
		return 0
	}
	return max(0, length-c.cells)
}

// nearestFood counts the moves from a cell to food on an empty board, and is 0 without any.
func (s *state) nearestFood(p grid.Point) int {
	var least int32
	for i, food := range s.food {
		if d := distance(s.board, p, food); i == 0 || d < least {
			least = d
		}
	}
	return int(least)
}

// contested says whether a head that would not lose to a snake's can enter a cell on this tick.
func (s *state) contested(seat int, p grid.Point) bool {
	for other := range s.alive.Without(seat).All() {
		if distance(s.board, p, s.head(other)) == 1 && !s.config.winsHeadOn(s.length(seat), s.length(other)) {
			return true
		}
	}
	return false
}
