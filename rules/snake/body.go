package snake

import (
	"slices"

	"github.com/botarena/botarena/rules/grid"
)

// The bodies lie one after another in state.segments, each head first. So a view takes
// them all in one copy, and room for a full board is room for any snake.

// spareRoom is set aside for each seat beyond a full board, for what the eliminated leave.
const spareRoom = 16

// room is how many points to set aside for the bodies and the food.
func room(board grid.Board, seats int) int { return board.Cells() + spareRoom*seats }

func (s *state) body(seat int) []grid.Point {
	snake := &s.snakes[seat]
	return s.segments[snake.start:snake.end]
}

func (s *state) head(seat int) grid.Point { return s.segments[s.snakes[seat].start] }
func (s *state) length(seat int) int      { return s.snakes[seat].end - s.snakes[seat].start }

// splice keeps the first segments of a body, and puts others in place of the rest.
func (s *state) splice(seat, keep int, rest ...grid.Point) {
	snake := &s.snakes[seat]
	change := keep + len(rest) - s.length(seat)
	s.segments = slices.Replace(s.segments, snake.start+keep, snake.end, rest...)
	snake.end += change
	for later := seat + 1; later < len(s.snakes); later++ {
		s.snakes[later].start += change
		s.snakes[later].end += change
	}
}

// grow repeats a snake's tail.
func (s *state) grow(seat int) {
	body := s.body(seat)
	tail := body[len(body)-1]
	s.splice(seat, len(body), tail)
	if s.alive.Has(seat) {
		s.at(tail).segments++
	}
}

// spawn puts a new snake on the board.
func (s *state) spawn(seat int, body [startLength]grid.Point, heading grid.Dir) {
	s.splice(seat, 0, body[:]...)
	snake := &s.snakes[seat]
	snake.heading, snake.health, snake.diedOn = heading, fullHealth, 0
	s.addToBoard(seat)
}

// addToBoard makes a snake alive, and counts its segments in the cells.
func (s *state) addToBoard(seat int) {
	s.alive = s.alive.With(seat)
	for _, p := range s.body(seat) {
		s.at(p).segments++
	}
}

// removeFromBoard is the reverse of addToBoard.
func (s *state) removeFromBoard(seat int) {
	s.alive = s.alive.Without(seat)
	for _, p := range s.body(seat) {
		s.at(p).segments--
	}
}
