package snake

import (
	"cmp"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

const (
	startLength = 3
	fullHealth  = 100
)

type snake struct {
	// start and end bound its part of state.segments.
	start, end            int
	heading               grid.Dir
	health, score, diedOn int32
}

// cell is what lies on one cell, kept beside the lists so that no stage has to search.
type cell struct {
	// segments counts those of living snakes, heads included.
	segments uint8
	hazards  uint8
	food     bool
}

type state struct {
	config *Config
	board  grid.Board
	// A tick is the stages of play and then those of chance, which a search leaves out.
	play, chance []stage
	// overAt is the number of living snakes at which the match is decided.
	overAt int

	// tick counts the ticks played, the one under way included.
	tick   int32
	snakes []snake
	// eliminated are still on the board, and count as alive, until removeEliminated.
	seated, alive, eliminated rules.Seats
	segments, food, hazards   []grid.Point
	safe                      rectangle
	// cells has one more than the board, which stands for everywhere off it.
	cells []cell

	// canvas is made when the first window is asked for. It is up to date if painted is set.
	canvas  *grid.Canvas
	painted bool
}

// newState returns an empty board.
func newState(config *Config, seats int) *state {
	board := config.board()
	s := &state{
		config: config, board: board, overAt: 1,
		snakes: make([]snake, seats), cells: make([]cell, board.Cells()+1),
	}
	s.play, s.chance = config.stages()
	switch {
	case config.respawns():
		s.overAt = -1
	case config.Ruleset == solo || seats == 1:
		s.overAt = 0
	}
	s.segments = make([]grid.Point, 0, room(board, seats))
	s.food = make([]grid.Point, 0, *cmp.Or(config.Food, new(board.Cells())))
	if config.shrinks() {
		s.hazards = make([]grid.Point, 0, board.Cells())
	}
	s.empty()
	return s
}

// empty clears the board, and keeps its memory.
func (s *state) empty() {
	s.tick, s.seated, s.alive, s.safe, s.painted = 0, 0, 0, whole(s.board), false
	s.segments, s.food, s.hazards = s.segments[:0], s.food[:0], s.hazards[:0]
	clear(s.cells)
	for seat := range s.snakes {
		s.snakes[seat] = snake{heading: grid.Up}
	}
}

// Acting implements [rules.State].
func (s *state) Acting() rules.Seats { return s.alive }

// Over implements [rules.State].
func (s *state) Over() bool { return s.alive.Count() <= s.overAt }

// Step implements [rules.State].
func (s *state) Step(inputs []rules.Input[Action], env *rules.Env) {
	s.playOut(inputs, env)
	for _, stage := range s.chance {
		stage(s, env)
	}
}

// playOut plays the part of a tick that follows from the inputs alone.
func (s *state) playOut(inputs []rules.Input[Action], env *rules.Env) {
	s.tick, s.painted = s.tick+1, false
	for seat, input := range inputs {
		switch input.Status {
		case rules.Acted:
			s.steer(seat, input.Action.Dir)
		case rules.Joined:
			s.join(seat)
		case rules.Left:
			s.leave(seat, env)
		}
	}
	for _, stage := range s.play {
		stage(s, env)
	}
}

// steer turns a snake. Only Battlesnake's rules let it turn back on itself.
func (s *state) steer(seat int, dir grid.Dir) {
	snake := &s.snakes[seat]
	if dir.Valid() && s.alive.Has(seat) && (dir != snake.heading.Opposite() || !s.config.isClassic()) {
		snake.heading = dir
	}
}

// join gives an empty seat to a new player, whose snake respawn places.
func (s *state) join(seat int) {
	if s.config.respawns() && !s.seated.Has(seat) {
		s.seated = s.seated.With(seat)
		s.splice(seat, 0)
		s.snakes[seat].score, s.snakes[seat].diedOn = 0, 0
	}
}

// leave takes a snake off the board before anything moves.
func (s *state) leave(seat int, env *rules.Env) {
	if s.alive.Has(seat) || s.seated.Has(seat) && s.config.respawns() {
		s.eliminate(seat, eventForfeit, rules.Nobody, env)
		s.removeEliminated(env)
	}
	s.seated = s.seated.Without(seat)
}

// Outcome implements [rules.State].
func (s *state) Outcome(standings []rules.Standing) {
	for seat := range standings {
		standings[seat].Score = int64(s.snakes[seat].score)
	}
	rules.Rank(standings, func(a, b int) int { return cmp.Compare(s.merit(a), s.merit(b)) })
}

// merit orders the seats: the higher, the better the rank.
func (s *state) merit(seat int) int {
	snake := &s.snakes[seat]
	switch {
	case s.config.respawns():
		return int(snake.score)
	case s.alive.Has(seat):
		return int(s.tick) + s.length(seat)
	}
	return int(snake.diedOn)
}

// index numbers a cell, on the board or off it.
func (s *state) index(p grid.Point) int {
	if !s.board.Contains(p) {
		return len(s.cells) - 1
	}
	return s.board.Index(p)
}

func (s *state) isWall(c *cell) bool { return c.hazards > 0 && s.config.isClassic() }

func (s *state) at(p grid.Point) *cell { return &s.cells[s.index(p)] }
