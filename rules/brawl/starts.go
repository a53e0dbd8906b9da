package brawl

import (
	"math"
	"slices"

	"github.com/botarena/botarena/rules"
)

const (
	// spotsEachWay bounds the grid of starts, on each side of the centre.
	spotsEachWay = 8
	// roomyRadii is how far from danger, in radii, a player starts if there is room.
	roomyRadii = 8
)

// appendSpots lists where a player may start: the points of a grid that are clear of walls.
func (a *arena) appendSpots(spots []vec, c *Config) []vec {
	radius, limit := int64(c.Radius), int64(min(c.StartRange, c.HalfSize-c.Radius))
	spacing := max(radius*5/2, limit/spotsEachWay)
	edge := limit / spacing * spacing
	for y := -edge; y <= edge; y += spacing {
		for x := -edge; x <= edge; x += spacing {
			if a.fits(vec{x, y}, radius) {
				spots = append(spots, vec{x, y})
			}
		}
	}
	return spots
}

// admit starts new players in some seats. Those placed first have more choice, so
// the order is drawn by lot.
func (s *state) admit(seats rules.Seats, random *rules.Rand) {
	if seats == 0 {
		return
	}
	// A newcomer takes no credit or blame for the last player in its seat.
	s.Fireballs = slices.DeleteFunc(s.Fireballs, func(f Fireball) bool { return seats.Has(int(f.Owner)) })
	s.spots = s.arena.appendSpots(s.spots[:0], s.config)
	rules.Shuffle(random, s.spots)
	order := make([]int, 0, rules.MaxSeats)
	for seat := range seats.All() {
		order = append(order, seat)
	}
	rules.Shuffle(random, order)
	for _, seat := range order {
		spot := s.roomySpot()
		p := &s.Players[seat]
		*p = Player{Seat: p.Seat, Mass: p.Mass, Alive: true, Life: s.config.Life, Aim: vec{}.minus(spot).angle()}
		p.X, p.Y = spot.fixed()
	}
}

// roomySpot returns the first spot with room around it, or else the one with most.
func (s *state) roomySpot() vec {
	enough := roomyRadii * int64(s.config.Radius)
	best, most := vec{}, int64(-1)
	for _, spot := range s.spots {
		if room := min(s.squaredRoom(spot), enough*enough); room > most {
			best, most = spot, room
		}
	}
	return best
}

// squaredRoom measures from a spot to the nearest player or fireball.
func (s *state) squaredRoom(spot vec) int64 {
	room := int64(math.MaxInt64)
	for seat := range s.living().All() {
		room = min(room, s.Players[seat].position().minus(spot).squared())
	}
	for i := range s.Fireballs {
		room = min(room, s.Fireballs[i].position().minus(spot).squared())
	}
	return room
}
