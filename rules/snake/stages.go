package snake

import (
	"slices"

	"github.com/botarena/botarena/rules"
)

// The kinds of event. Each is an elimination.
const (
	eventWall    = "wall"
	eventSelf    = "self"
	eventBody    = "body"
	eventHeadOn  = "head-on"
	eventStarved = "starved"
	eventHazard  = "hazard"
	eventForfeit = "forfeit"
)

// A stage is one part of a tick. It is finished for every snake before the next begins.
type stage = func(*state, *rules.Env)

// stages lists what a tick does once the snakes have been steered.
func (c *Config) stages() (play, chance []stage) {
	if c.isClassic() {
		play = []stage{(*state).move, (*state).feed, (*state).hitWalls, (*state).collide, (*state).removeEliminated}
	} else {
		// A snake that is removed before the collisions is in nobody's way.
		play = []stage{
			(*state).move, (*state).hunger, (*state).feed,
			(*state).starve, (*state).hitWalls, (*state).removeEliminated,
			(*state).collide, (*state).removeEliminated,
		}
	}
	if c.constricts() {
		play = append(play, (*state).constrict)
	}
	if c.respawns() {
		chance = append(chance, (*state).respawn)
	}
	if c.shrinks() {
		chance = append(chance, (*state).shrink)
	}
	return play, append(chance, (*state).spawnFood)
}

// eliminate reports an elimination. The snake stays on the board until removeEliminated.
func (s *state) eliminate(seat int, kind string, by int, env *rules.Env) {
	s.eliminated = s.eliminated.With(seat)
	s.snakes[seat].diedOn = s.tick
	env.Emit(kind, seat, by)
}

// survivors are the living snakes that have not been eliminated on this tick.
func (s *state) survivors() rules.Seats { return s.alive &^ s.eliminated }

func (s *state) removeEliminated(*rules.Env) {
	for seat := range (s.eliminated & s.alive).All() {
		s.removeFromBoard(seat)
	}
	s.eliminated = 0
}

func (s *state) move(*rules.Env) {
	for seat := range s.alive.All() {
		body := s.body(seat)
		head := s.board.Step(body[0], s.snakes[seat].heading)
		s.at(body[len(body)-1]).segments--
		s.at(head).segments++
		copy(body[1:], body)
		body[0] = head
	}
}

// hunger takes a point of health, and the damage of each hazard under a head that has no food.
func (s *state) hunger(env *rules.Env) {
	for seat := range s.alive.All() {
		snake := &s.snakes[seat]
		snake.health--
		if len(s.hazards) == 0 {
			continue
		}
		cell := s.at(s.head(seat))
		for layers := cell.hazards; layers > 0 && !cell.food; layers-- {
			snake.health = min(max(snake.health-int32(*s.config.HazardDamage), 0), fullHealth)
			if snake.health == 0 {
				s.eliminate(seat, eventHazard, rules.Nobody, env)
				break
			}
		}
	}
}

// feed lets every head on food eat it, even if several share it.
func (s *state) feed(*rules.Env) {
	var fed rules.Seats
	for seat := range s.alive.All() {
		if s.at(s.head(seat)).food {
			fed = fed.With(seat)
		}
	}
	for seat := range fed.All() {
		snake := &s.snakes[seat]
		snake.health = fullHealth
		snake.score++
		s.grow(seat)
		s.removeFood(s.head(seat))
	}
}

func (s *state) starve(env *rules.Env) {
	for seat := range s.survivors().All() {
		if s.snakes[seat].health <= 0 {
			s.eliminate(seat, eventStarved, rules.Nobody, env)
		}
	}
}

func (s *state) hitWalls(env *rules.Env) {
	for seat := range s.survivors().All() {
		if head := s.head(seat); !s.board.Contains(head) || len(s.hazards) > 0 && s.isWall(s.at(head)) {
			s.eliminate(seat, eventWall, rules.Nobody, env)
		}
	}
}

// collide judges each head that shares its cell.
func (s *state) collide(env *rules.Env) {
	for seat := range s.survivors().All() {
		if s.at(s.head(seat)).segments > 1 {
			s.judge(seat, env)
		}
	}
}

func (s *state) judge(seat int, env *rules.Env) {
	head := s.head(seat)
	var bodies, heads rules.Seats
	for other := range s.alive.All() {
		if slices.Contains(s.body(other)[1:], head) {
			bodies = bodies.With(other)
		}
		if other != seat && s.head(other) == head && !s.config.winsHeadOn(s.length(seat), s.length(other)) {
			heads = heads.With(other)
		}
	}
	switch {
	case bodies.Has(seat):
		s.eliminate(seat, eventSelf, seat, env)
	case bodies != 0:
		s.eliminate(seat, eventBody, s.longest(bodies), env)
	case heads != 0:
		s.eliminate(seat, eventHeadOn, s.longest(heads), env)
	}
}

// winsHeadOn says whether a snake of one length survives meeting the head of another.
func (c *Config) winsHeadOn(length, other int) bool { return length > other && !c.isClassic() }

// longest returns the longest of some snakes, and of equals the first.
func (s *state) longest(seats rules.Seats) int {
	longest, length := rules.Nobody, 0
	for seat := range seats.All() {
		if l := s.length(seat); l > length {
			longest, length = seat, l
		}
	}
	return longest
}

// constrict removes the food and feeds every snake, even one that has just been eliminated.
func (s *state) constrict(*rules.Env) {
	s.clearFood()
	for seat := range s.seated.All() {
		s.snakes[seat].health = fullHealth
		if body := s.body(seat); body[len(body)-1] != body[len(body)-2] {
			s.grow(seat)
		}
	}
}
