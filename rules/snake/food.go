package snake

import (
	"cmp"
	"slices"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

// blindDraws is how many random places are tried before a board counts as crowded.
const blindDraws = 32

func (s *state) addFood(p grid.Point) {
	s.food = append(s.food, p)
	s.at(p).food = true
}

func (s *state) removeFood(p grid.Point) {
	if i := slices.Index(s.food, p); i >= 0 {
		s.food = slices.Delete(s.food, i, i+1)
		s.at(p).food = false
	}
}

func (s *state) clearFood() {
	for _, p := range s.food {
		s.at(p).food = false
	}
	s.food = s.food[:0]
}

// spawnFood makes up any shortfall, or else may add one food by chance.
func (s *state) spawnFood(env *rules.Env) {
	least, chance := valueOf(cmp.Or(s.config.Food, s.config.MinimumFood)), valueOf(s.config.FoodSpawnChance)
	switch {
	case len(s.food) < least:
		s.scatterFood(least-len(s.food), &env.Rand)
	// Battlesnake's engine falls one point short of the chance that it is given.
	case chance > 0 && env.Rand.IntN(100) < chance-1:
		s.scatterFood(1, &env.Rand)
	}
}

// scatterFood puts food on random free cells, as far as there are any.
func (s *state) scatterFood(count int, rand *rules.Rand) {
	for range count {
		p, found := s.drawCell(rand, s.freeForFood)
		if !found {
			return
		}
		s.addFood(p)
	}
}

func (s *state) vacant(p grid.Point) bool {
	cell := s.at(p)
	return cell.segments == 0 && !cell.food && !s.isWall(cell)
}

// freeForFood says whether food may appear on a cell. Battlesnake keeps it a move
// away from every head, but does not look across a wrapped edge.
func (s *state) freeForFood(p grid.Point) bool {
	return s.vacant(p) && (s.config.isClassic() || !s.nearHead(p, 1, grid.Board{}))
}

// nearHead says whether a living head is within some moves of a cell, on a board of the given shape.
func (s *state) nearHead(p grid.Point, moves int32, board grid.Board) bool {
	nearest := moves + 1
	for seat := range s.alive.All() {
		nearest = min(nearest, distance(board, p, s.head(seat)))
	}
	return nearest <= moves
}

// distance counts the moves between two cells of an empty board.
func distance(board grid.Board, a, b grid.Point) int32 {
	dx, dy := max(a.X-b.X, b.X-a.X), max(a.Y-b.Y, b.Y-a.Y)
	if board.Wrap {
		return min(dx, board.Width-dx) + min(dy, board.Height-dy)
	}
	return dx + dy
}

// drawCell picks evenly among the cells that fit. It scans the board only when that is crowded.
func (s *state) drawCell(rand *rules.Rand, fits func(grid.Point) bool) (chosen grid.Point, found bool) {
	for range blindDraws {
		if p := s.board.At(rand.IntN(s.board.Cells())); fits(p) {
			return p, true
		}
	}
	seen := 0
	for index := range s.board.Cells() {
		if p := s.board.At(index); fits(p) {
			seen++
			if rand.IntN(seen) == 0 {
				chosen = p
			}
		}
	}
	return chosen, seen > 0
}
