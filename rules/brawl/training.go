package brawl

import (
	"cmp"
	"slices"

	"github.com/botarena/botarena/rules"
)

// A numbered action is one of the moves and one of the throws: move*throws + throw. Move 0 stands
// still and throw 0 holds fire. The rest are directions, from angle 0 on.
const (
	ways, aims    = 8, 24
	moves, throws = 1 + ways, 1 + aims
)

// The vector has a part for each player, the seat's own first, and then for the nearest fireballs.
const (
	playerFloats, fireballFloats = 8, 7
	seenFireballs                = 8
)

func training(_ *Config, seats int) rules.Training[Action] {
	actions := make([]Action, moves*throws)
	for i := range actions {
		if move := Fixed(i / throws); move > 0 {
			actions[i].MoveX, actions[i].MoveY = polar((move-1)*fullTurn/ways, int64(One)).fixed()
		}
		if throw := Fixed(i % throws); throw > 0 {
			actions[i].Aim, actions[i].Fire = (throw-1)*fullTurn/aims, true
		}
	}
	return rules.Training[Action]{
		Observations: []rules.Observation{{Name: "vector", Shape: []int{seats*playerFloats + seenFireballs*fireballFloats}}},
		Actions:      actions,
		Events:       []string{eventHit, eventFireball},
	}
}

// Encode implements [rules.Encoder].
func (s *state) Encode(_, seat int, dst []byte) (inPlay bool) {
	clear(dst)
	own, c := &s.Players[seat], s.config
	if !own.Alive {
		return false
	}
	team := c.Teams.With(seat)
	for i := range s.Players {
		p, origin := &s.Players[(seat+i)%len(s.Players)], own.position()
		if i == 0 {
			origin = vec{}
		}
		if place := p.position().minus(origin); p.Alive {
			rules.PutFloats(dst, 1, share(place.x, c.HalfSize), share(place.y, c.HalfSize), share(p.VX, c.TopSpeed), share(p.VY, c.TopSpeed),
				share(p.Life, c.Life), share(p.Cooldown, c.FireballCooldown), flag(team.Has(int(p.Seat))))
		}
		dst = dst[4*playerFloats:]
	}
	var room [seenFireballs + 1]nearby
	for _, near := range s.nearestFireballs(room[:0], own.position()) {
		f := &s.Fireballs[near.index]
		place := f.position().minus(own.position())
		dst = rules.PutFloats(dst, 1, share(place.x, c.HalfSize), share(place.y, c.HalfSize), share(f.VX, c.FireballTopSpeed),
			share(f.VY, c.FireballTopSpeed), share(f.Age, c.FireballLife), flag(team.Has(int(f.Owner))))
	}
	return true
}

// nearby is a fireball, with the square of its distance.
type nearby struct {
	index   int
	squared int64
}

func (s *state) nearestFireballs(nearest []nearby, to vec) []nearby {
	for i := range s.Fireballs {
		near := nearby{i, s.Fireballs[i].position().minus(to).squared()}
		at, _ := slices.BinarySearchFunc(nearest, near, func(a, b nearby) int { return cmp.Compare(a.squared, b.squared) })
		nearest = slices.Insert(nearest, at, near)
		nearest = nearest[:min(len(nearest), seenFireballs)]
	}
	return nearest
}

func share[P ~int32 | ~int64, W ~int32](part P, whole W) float32 {
	return float32(part) / float32(whole)
}

func flag(set bool) float32 {
	if set {
		return 1
	}
	return 0
}

// Mask implements [rules.Encoder]. It rules out throws that the cooldown would stop.
func (s *state) Mask(seat int, dst []byte) {
	dst[0], dst[1] = 1, 1
	if s.Players[seat].Cooldown > 0 {
		dst[1] = 0
	}
	for filled := 1; filled < aims; filled *= 2 {
		copy(dst[1+filled:throws], dst[1:1+filled])
	}
	for move := 1; move < moves; move++ {
		copy(dst[move*throws:], dst[:throws])
	}
}

// Number implements [rules.Numberer].
func (s *state) Number(seat int, action *Action) (number int) {
	nearest := func(angle, directions Fixed) int {
		return 1 + int((normalised(angle)*directions+halfTurn)/fullTurn%directions)
	}
	var held Player
	held.hold(action)
	if move := vecOf(held.MoveX, held.MoveY); move != (vec{}) {
		number = nearest(move.angle(), ways) * throws
	}
	if action.Fire && s.Players[seat].Cooldown == 0 {
		number += nearest(action.Aim, aims)
	}
	return number
}
