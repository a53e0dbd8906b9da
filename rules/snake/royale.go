package snake

import (
	"slices"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

// rectangle includes its edges, and is empty once two of them have crossed.
type rectangle struct {
	left, right, top, bottom int32
}

func whole(board grid.Board) rectangle {
	return rectangle{right: board.Width - 1, bottom: board.Height - 1}
}

func (r rectangle) contains(p grid.Point) bool {
	return r.left <= p.X && p.X <= r.right && r.top <= p.Y && p.Y <= r.bottom
}

// shrink takes a line off a random side of the safe rectangle when that is due. All
// that lies outside the rectangle is hazard, and nothing else is.
func (s *state) shrink(env *rules.Env) {
	every := int32(*s.config.ShrinkEvery)
	if s.tick < every {
		s.clearHazards()
	}
	if s.tick%every != 0 || len(s.hazards) == s.board.Cells() {
		return
	}
	switch grid.Dirs[env.Rand.IntN(len(grid.Dirs))] {
	case grid.Left:
		s.safe.left++
	case grid.Right:
		s.safe.right--
	case grid.Up:
		s.safe.top++
	case grid.Down:
		s.safe.bottom--
	}
	s.clearHazards()
	// Column by column from the bottom, which is Battlesnake's order.
	for x := range s.board.Width {
		for y := s.board.Height - 1; y >= 0; y-- {
			if p := (grid.Point{X: x, Y: y}); !s.safe.contains(p) {
				s.addHazard(p)
			}
		}
	}
}

func (s *state) addHazard(p grid.Point) {
	s.hazards = append(s.hazards, p)
	s.at(p).hazards++
}

func (s *state) clearHazards() {
	for _, p := range s.hazards {
		s.at(p).hazards = 0
	}
	s.hazards = s.hazards[:0]
}

// restoreHazards sets the hazards, and the safe rectangle to what they leave.
func (s *state) restoreHazards(hazards []grid.Point) {
	if slices.Equal(s.hazards, hazards) {
		return
	}
	s.clearHazards()
	for _, p := range hazards {
		s.addHazard(p)
	}
	r := rectangle{left: s.board.Width, right: -1, top: s.board.Height, bottom: -1}
	for index := range s.board.Cells() {
		if p := s.board.At(index); s.cells[index].hazards == 0 {
			r = rectangle{min(r.left, p.X), max(r.right, p.X), min(r.top, p.Y), max(r.bottom, p.Y)}
		}
	}
	s.safe = r
}
