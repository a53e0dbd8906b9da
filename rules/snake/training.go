package snake

import (
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

// window is the index of that observation.
const window = 0

// The planes. A head holds its snake's health, and a body the ticks until the cell is free.
const (
	planeOwnHead = iota
	planeOwnBody
	planeHeads
	planeBodies
	planeFood
	planeHazards
	planes
)

func training(c *Config, _ int) rules.Training[Action] {
	return rules.Training[Action]{
		Observations: []rules.Observation{
			{Name: "window", Shape: []int{grid.WindowSide, grid.WindowSide}, Max: grid.SeenTail},
			{Name: "planes", Shape: []int{planes, int(c.Height), int(c.Width)}, Max: 255},
		},
		Actions: []Action{{grid.Up}, {grid.Right}, {grid.Down}, {grid.Left}},
		Events:  []string{eventWall, eventSelf, eventBody, eventHeadOn, eventStarved, eventHazard},
	}
}

// Encode implements [rules.Encoder].
func (s *state) Encode(observation, seat int, dst []byte) (inPlay bool) {
	switch {
	case !s.alive.Has(seat):
		clear(dst)
	case observation == window:
		s.encodeWindow(seat, (*grid.Window)(dst))
	default:
		s.encodePlanes(seat, dst)
	}
	return s.alive.Has(seat) || s.config.respawns()
}

// paint brings the canvas up to date. It shows the position as a stranger sees it.
func (s *state) paint() {
	if s.canvas == nil {
		s.canvas = grid.NewCanvas(s.board)
	}
	canvas := s.canvas
	canvas.Erase()
	for _, p := range s.hazards {
		seen := grid.SeenHazard
		if s.config.walled() {
			seen = grid.SeenWall
		}
		canvas.Paint(p, seen)
	}
	for _, p := range s.food {
		canvas.Paint(p, grid.SeenFood)
	}
	for seat := range s.alive.All() {
		body := s.body(seat)
		canvas.Paint(body[len(body)-1], grid.SeenTail)
		for _, p := range body[1 : len(body)-1] {
			canvas.Paint(p, grid.SeenBody)
		}
		canvas.Paint(body[0], grid.SeenHead)
	}
	canvas.Finish()
	s.painted = true
}

func (s *state) encodeWindow(seat int, w *grid.Window) {
	if !s.painted {
		s.paint()
	}
	own := s.body(seat)
	head := own[0]
	s.canvas.Window(w, head)
	if !s.config.isClassic() {
		for other := range s.alive.All() {
			if s.config.winsHeadOn(len(own), s.length(other)) {
				w.Mark(s.board, head, s.body(other)[:1], grid.SeenLesserHead)
			}
		}
	}
	w.Mark(s.board, head, own[:len(own)-1], grid.SeenOwnBody)
	w[grid.WindowCentre] = grid.SeenOwnHead
}

func (s *state) encodePlanes(seat int, dst []byte) {
	clear(dst)
	at := func(plane int, p grid.Point) *byte { return &dst[plane*s.board.Cells()+s.board.Index(p)] }
	for other := range s.alive.All() {
		body, heads, bodies := s.body(other), planeHeads, planeBodies
		if other == seat {
			heads, bodies = planeOwnHead, planeOwnBody
		}
		*at(heads, body[0]) = byte(s.snakes[other].health)
		for i := len(body) - 1; i >= 0; i-- {
			*at(bodies, body[i]) = byte(min(len(body)-i, 255))
		}
	}
	for _, p := range s.food {
		*at(planeFood, p) = 1
	}
	for _, p := range s.hazards {
		*at(planeHazards, p)++
	}
}

// Mask implements [rules.Encoder]. A move is safe if it enters no wall, and no body that will still be there.
func (s *state) Mask(seat int, dst []byte) {
	var safe uint
	if s.alive.Has(seat) {
		if !s.painted {
			s.paint()
		}
		safe = s.canvas.Beside(s.head(seat), 1<<grid.SeenFree|1<<grid.SeenFood|1<<grid.SeenHazard|1<<grid.SeenTail)
	}
	grid.PutMask(dst, safe)
}

// Number implements [rules.Numberer].
func (s *state) Number(seat int, action *Action) int {
	if action.Dir.Valid() {
		return int(action.Dir - grid.Up)
	}
	return int(s.snakes[seat].heading - grid.Up)
}

// Reset implements [rules.Resetter].
func (s *state) Reset(env *rules.Env) {
	s.empty()
	s.setUp(rules.FirstSeats(len(s.snakes)), &env.Rand)
}
