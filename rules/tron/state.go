package tron

import (
	"cmp"
	"slices"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

const (
	// everyone is the mover when all move at once.
	everyone = -1
	// riding is the tick on which a living bike fell.
	riding = -1
	// trailLetters holds the letter of each direction.
	trailLetters = " urdl"
)

// state is a match: a track, and the record of what each bike did on it.
type state struct {
	track
	config  *Config
	tick    int32
	mover   int
	alive   rules.Seats
	records []record
}

type record struct {
	start       grid.Point
	trail       Text
	moves, fell int32
}

func start(config *Config, seats int, _ rules.Seats, env *rules.Env) rules.State[View, Action] {
	s := &state{track: newTrack(config), config: config, mover: everyone, records: make([]record, seats)}
	for seat, slot := range chooseStarts(config, &s.track, seats, &env.Rand) {
		s.place(seat, slot.cell())
		s.poses[seat].heading = slot.Heading
		s.records[seat] = record{start: slot.cell(), trail: make(Text, 0, len(s.cells)), fell: riding}
	}
	if config.Obstacles > 0 {
		s.buildObstacles(&env.Rand)
	}
	s.alive = rules.FirstSeats(seats)
	if config.Moves == InTurn {
		s.mover = 0
	}
	return s
}

func (s *state) buildObstacles(random *rules.Rand) {
	var starts []grid.Point
	for _, record := range s.records {
		starts = append(starts, record.start)
	}
	for _, p := range s.board.Obstacles(s.config.Obstacles, starts, func(p grid.Point) bool { return s.at(p) != Wall }, random.IntN) {
		s.cells[s.board.Index(p)] = Wall
	}
}

func (s *state) Acting() rules.Seats {
	if s.mover == everyone {
		return s.alive
	}
	return s.alive & (1 << s.mover)
}

func (s *state) Over() bool {
	return s.alive == 0 || s.config.Teams.Count(s.alive) == 1 && !s.config.PlayOut
}

func (s *state) Step(inputs []rules.Input[Action], env *rules.Env) {
	before := s.alive
	for seat := range before.All() {
		if inputs[seat].Status == rules.Left {
			s.eliminate(seat, cause{eventForfeit, rules.Nobody}, env)
		}
	}
	s.move(inputs, env)
	if s.config.Trails == Vanish {
		for seat := range (before &^ s.alive).All() {
			s.erase(seat)
			s.records[seat].trail = s.records[seat].trail[:0]
		}
	}
	s.passTurn()
	s.tick++
}

func (s *state) move(inputs []rules.Input[Action], env *rules.Env) {
	movers := s.Acting()
	var dirs course
	for seat := range movers.All() {
		dirs[seat] = s.steer(seat, inputs[seat].Action)
	}
	crashed := s.ride(movers, &dirs)
	for seat := range crashed.All() {
		s.eliminate(seat, s.causes[seat], env)
	}
	for seat := range (movers &^ crashed).All() {
		record := &s.records[seat]
		record.trail = append(record.trail, trailLetters[dirs[seat]])
		record.moves++
	}
}

func (s *state) eliminate(seat int, why cause, env *rules.Env) {
	s.alive = s.alive.Without(seat)
	s.records[seat].fell = s.tick
	env.Emit(why.kind, seat, why.by)
}

func (s *state) passTurn() {
	if s.mover == everyone {
		return
	}
	for range s.records {
		s.mover = (s.mover + 1) % len(s.records)
		if s.alive.Has(s.mover) {
			return
		}
	}
}

func (s *state) Outcome(standings []rules.Standing) {
	lasted := func(seat int) int32 {
		if s.alive.Has(seat) {
			return s.tick
		}
		return s.records[seat].fell
	}
	rules.Rank(standings, func(a, b int) int { return cmp.Compare(lasted(a), lasted(b)) })
	for seat, record := range s.records {
		standings[seat].Score = int64(record.moves)
	}
}

func (s *state) Observe(seat int, view *View) {
	view.Tick, view.You, view.Mover = s.tick, int32(max(seat, rules.Public)), int32(s.mover)
	view.Width, view.Height, view.Wrap, view.Teams = s.board.Width, s.board.Height, s.board.Wrap, int32(s.config.Teams)
	if width, height := int(view.Width), int(view.Height); len(view.Rows) != height {
		view.Rows = slices.AppendSeq(make([]Text, 0, height), slices.Chunk(make(Text, len(s.cells)), width))
	}
	for y := range view.Rows {
		view.Rows[y] = append(view.Rows[y][:0], s.row(y)...)
	}
	view.Bikes = slices.Grow(view.Bikes[:0], len(s.records))[:len(s.records)]
	for i := range view.Bikes {
		bike, record := &view.Bikes[i], &s.records[i]
		bike.Head, bike.Heading, bike.Alive = s.poses[i].head, s.poses[i].heading, s.alive.Has(i)
		bike.Start, bike.Moves, bike.Fell = record.start, record.moves, record.fell
		bike.Trail.set(record.trail, len(s.cells))
	}
}

// Restore takes the position from a view of a match with the same config and seats.
func (s *state) Restore(view *View) {
	s.tick, s.mover, s.alive = view.Tick, int(view.Mover), s.load(view)
	for seat, bike := range view.Bikes {
		record := &s.records[seat]
		record.start, record.moves, record.fell = bike.Start, bike.Moves, bike.Fell
		record.trail.set(bike.Trail, len(s.cells))
	}
}
