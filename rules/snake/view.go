package snake

import (
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

// View is the whole position, which every seat sees alike.
type View struct {
	// Tick counts the ticks played.
	Tick   int32 `json:"tick" protobuf:"varint,1,opt,name=tick"`
	Width  int32 `json:"width" protobuf:"varint,2,opt,name=width"`
	Height int32 `json:"height" protobuf:"varint,3,opt,name=height"`
	Wrap   bool  `json:"wrap" protobuf:"varint,4,opt,name=wrap"`
	// You is the observer's index in Snakes, or -1 for a spectator.
	You int32 `json:"you" protobuf:"zigzag32,5,opt,name=you"`
	// Snakes has an entry for every seat, living or not.
	Snakes []Snake      `json:"snakes" protobuf:"bytes,6,rep,name=snakes"`
	Food   []grid.Point `json:"food" protobuf:"bytes,7,rep,name=food"`
	// Hazards lists a cell once for each layer on it.
	Hazards []grid.Point `json:"hazards" protobuf:"bytes,8,rep,name=hazards"`

	// room is the memory of all the lists of points, which Observe uses again.
	room []grid.Point
}

// Snake is one seat's part of a [View].
type Snake struct {
	// Seat is the snake's index in Snakes.
	Seat int32 `json:"seat" protobuf:"varint,1,opt,name=seat"`
	// Alive says whether the snake is on the board. One that is not blocks nothing.
	Alive bool `json:"alive" protobuf:"varint,2,opt,name=alive"`
	// Body is listed head first, and its last segments may share a cell. An eliminated
	// snake keeps its last body, whose head may be off the board.
	Body []grid.Point `json:"body" protobuf:"bytes,3,rep,name=body"`
	// Heading is where the snake goes without an action.
	Heading grid.Dir `json:"heading" protobuf:"varint,4,opt,name=heading"`
	// Health stays at 100 under the classic rules.
	Health int32 `json:"health" protobuf:"varint,5,opt,name=health"`
	// Score counts the food eaten, over all lives.
	Score int32 `json:"score" protobuf:"varint,6,opt,name=score"`
	// DiedOn is the first tick that showed the snake eliminated, and 0 while it lives.
	DiedOn int32 `json:"died_on" protobuf:"varint,7,opt,name=died_on"`
	// Seated is false for an empty seat, and once its player has left.
	Seated bool `json:"seated" protobuf:"varint,8,opt,name=seated"`
}

// Action is a snake's move. Without a direction the snake keeps its heading.
type Action struct {
	Dir grid.Dir `json:"dir" protobuf:"varint,1,opt,name=dir"`
}

// Board returns the shape of the board.
func (v *View) Board() grid.Board {
	return grid.Board{Width: v.Width, Height: v.Height, Wrap: v.Wrap}
}

// Observe implements [rules.State].
func (s *state) Observe(seat int, view *View) {
	view.Tick, view.You = s.tick, int32(max(seat, rules.Public))
	view.Width, view.Height, view.Wrap = s.board.Width, s.board.Height, s.board.Wrap
	if len(view.Snakes) != len(s.snakes) {
		view.Snakes = make([]Snake, len(s.snakes))
	}
	food := len(s.segments)
	hazards := food + len(s.food)
	end := hazards + len(s.hazards)
	if view.room == nil || cap(view.room) < end {
		view.room = make([]grid.Point, 0, max(2*end, room(s.board, len(s.snakes))+cap(s.hazards)))
	}
	// Each list is cut to its capacity, so that appending to one cannot spoil the next.
	points := view.room[:end]
	view.Food, view.Hazards = points[food:hazards:hazards], points[hazards:end:end]
	copy(points, s.segments)
	copy(view.Food, s.food)
	if len(s.hazards) > 0 {
		copy(view.Hazards, s.hazards)
	}
	for seat := range s.snakes {
		from, to := &s.snakes[seat], &view.Snakes[seat]
		to.Seat, to.Alive, to.Seated = int32(seat), s.alive.Has(seat), s.seated.Has(seat)
		to.Body = points[from.start:from.end:from.end]
		to.Heading, to.Health, to.Score, to.DiedOn = from.heading, from.health, from.score, from.diedOn
	}
}

// Restore implements [rules.Restorer], for a view of a match with the same config and seats.
func (s *state) Restore(view *View) {
	for seat := range s.alive.All() {
		s.removeFromBoard(seat)
	}
	s.tick, s.seated, s.segments, s.painted = view.Tick, 0, s.segments[:0], false
	for seat := range s.snakes {
		from, to := &view.Snakes[seat], &s.snakes[seat]
		to.heading, to.health, to.score, to.diedOn = from.Heading, from.Health, from.Score, from.DiedOn
		to.start, to.end = len(s.segments), len(s.segments)+len(from.Body)
		s.segments = append(s.segments, from.Body...)
		if from.Seated {
			s.seated = s.seated.With(seat)
		}
		if from.Alive {
			s.addToBoard(seat)
		}
	}
	s.clearFood()
	for _, p := range view.Food {
		s.addFood(p)
	}
	s.restoreHazards(view.Hazards)
}
