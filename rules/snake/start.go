package snake

import (
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

const (
	// laneHeight is the least number of rows that a classic start gives each seat.
	laneHeight = 2
	// runway is how many free cells a new classic snake has ahead of it.
	runway = 2
	// headroom is how many moves from a respawned head no other head may be.
	headroom = 2 * runway
)

func (s *state) setUp(seated rules.Seats, rand *rules.Rand) {
	s.seated = seated
	if !s.config.isClassic() {
		s.startOfficially(rand)
		s.layObstacles(rand)
		return
	}
	s.startInLanes(rand)
	s.layObstacles(rand)
	s.scatterFood(*s.config.Food, rand)
}

func (s *state) layObstacles(rand *rules.Rand) {
	if s.config.Obstacles == 0 {
		return
	}
	for _, p := range s.board.Obstacles(s.config.Obstacles, s.segments, func(p grid.Point) bool { return !s.at(p).food }, rand.IntN) {
		s.addHazard(p)
	}
}

// shuffledSeats returns every seat, in a random order.
func (s *state) shuffledSeats(order *[rules.MaxSeats]uint8, rand *rules.Rand) []uint8 {
	seats := order[:len(s.snakes)]
	for seat := range seats {
		seats[seat] = uint8(seat)
	}
	rules.Shuffle(rand, seats)
	return seats
}

// startInLanes deals the seats a band of rows each. A snake starts anywhere in its band
// but the last row, and heads for the farther side.
func (s *state) startInLanes(rand *rules.Rand) {
	width, height := int(s.board.Width), int(s.board.Height)
	var order [rules.MaxSeats]uint8
	for lane, seat := range s.shuffledSeats(&order, rand) {
		top, next := lane*height/len(s.snakes), (lane+1)*height/len(s.snakes)
		head := grid.Point{
			X: int32(runway + rand.IntN(width-2*runway)),
			Y: int32(top + rand.IntN(next-top-1)),
		}
		heading := grid.Right
		if head.X >= s.board.Width/2 {
			heading = grid.Left
		}
		if s.seated.Has(int(seat)) {
			s.spawn(int(seat), s.stretched(head, heading), heading)
		}
	}
}

// stretched returns a straight body.
func (s *state) stretched(head grid.Point, heading grid.Dir) (segments [startLength]grid.Point) {
	for i := range segments {
		segments[i], head = head, s.board.Step(head, heading.Opposite())
	}
	return segments
}

// respawn places the snakes that have just joined or have waited out the delay.
func (s *state) respawn(env *rules.Env) {
	var due rules.Seats
	for seat := range (s.seated &^ s.alive).All() {
		if diedOn := s.snakes[seat].diedOn; diedOn == 0 || int(s.tick-diedOn) >= *s.config.RespawnDelay {
			due = due.With(seat)
		}
	}
	if due == 0 {
		return
	}
	// In a random order, since the first may take the only safe place.
	var order [rules.MaxSeats]uint8
	for _, seat := range s.shuffledSeats(&order, &env.Rand) {
		if due.Has(int(seat)) {
			s.spawnSafely(int(seat), &env.Rand)
		}
	}
}

// spawnSafely tries some random places. On a crowded board the snake may have to wait a tick.
func (s *state) spawnSafely(seat int, rand *rules.Rand) {
	for range blindDraws {
		head, heading := s.board.At(rand.IntN(s.board.Cells())), grid.Dirs[rand.IntN(len(grid.Dirs))]
		if !s.nearHead(head, headroom, s.board) &&
			s.clearLine(head, heading, 1+runway) && s.clearLine(head, heading.Opposite(), startLength) {
			s.spawn(seat, s.stretched(head, heading), heading)
			return
		}
	}
}

// clearLine says whether a line of cells is on the board and vacant.
func (s *state) clearLine(p grid.Point, dir grid.Dir, length int) bool {
	for range length {
		if !s.board.Contains(p) || !s.vacant(p) {
			return false
		}
		p = s.board.Step(p, dir)
	}
	return true
}
