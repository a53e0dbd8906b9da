package tron

import (
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

// window is the index of that observation.
const window = 0

// planes has one for each value of a window from grid.SeenWall on.
const planes = int(grid.SeenLesserHead)

func training(c *Config, _ int) rules.Training[Action] {
	board := c.board()
	return rules.Training[Action]{
		Observations: []rules.Observation{
			{Name: "window", Shape: []int{grid.WindowSide, grid.WindowSide}, Max: grid.SeenLesserHead},
			{Name: "planes", Shape: []int{planes, int(board.Height), int(board.Width)}, Max: 1},
		},
		Actions: []Action{{Dir: grid.Up}, {Dir: grid.Right}, {Dir: grid.Down}, {Dir: grid.Left}},
		Events:  []string{eventWall, eventTrail, eventHeadOn},
	}
}

// seenBy translates the cells of a track for each seat.
var seenBy = func() (seen [maxBikes][256]byte) {
	for seat := range seen {
		for other := range maxBikes {
			seen[seat][trailOf(other)] = grid.SeenBody
		}
		seen[seat][Wall], seen[seat][trailOf(seat)] = grid.SeenWall, grid.SeenOwnBody
	}
	return seen
}()

// Encode implements [rules.Encoder].
func (s *state) Encode(observation, seat int, dst []byte) (inPlay bool) {
	switch {
	case !s.alive.Has(seat):
		clear(dst)
	case observation == window:
		w, head := (*grid.Window)(dst), s.poses[seat].head
		w.Read(s.board, head, s.cells, &seenBy[seat])
		for other := range s.alive.Without(seat).All() {
			w.Mark(s.board, head, []grid.Point{s.poses[other].head}, s.headSeen(seat, other))
		}
		w[grid.WindowCentre] = grid.SeenOwnHead
	default:
		clear(dst)
		set := func(seen byte, cell int) { dst[int(seen-grid.SeenWall)*len(s.cells)+cell] = 1 }
		for i, cell := range s.cells {
			if cell != Free {
				set(seenBy[seat][cell], i)
			}
		}
		for other := range s.alive.All() {
			set(s.headSeen(seat, other), s.board.Index(s.poses[other].head))
		}
	}
	return s.alive.Has(seat)
}

func (s *state) headSeen(seat, other int) byte {
	switch {
	case other == seat:
		return grid.SeenOwnHead
	case s.config.Teams.With(seat).Has(other):
		return grid.SeenLesserHead
	}
	return grid.SeenHead
}

// Mask implements [rules.Encoder]. A move is safe if it enters a free cell.
func (s *state) Mask(seat int, dst []byte) {
	var safe uint
	if s.alive.Has(seat) {
		var room [4]grid.Dir
		for _, dir := range s.exits(room[:0], seat) {
			safe |= 1 << (dir - grid.Up)
		}
	}
	grid.PutMask(dst, safe)
}

// Number implements [rules.Numberer].
func (s *state) Number(seat int, action *Action) int { return int(s.steer(seat, *action) - grid.Up) }
