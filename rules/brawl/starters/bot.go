//go:build ignore

// A brawler that circles the nearest enemy and throws at it.
package main

import "math"

type Disc struct{ X, Y, VX, VY float64 }

type View struct {
	You       int     // your index in Players
	HalfSize  float64 `json:"half_size"` // from the centre, (0, 0), to each wall
	Fireballs []Disc
	Players   []struct {
		Disc
		Alive          bool
		Life, Cooldown int
	}
}

type Action struct {
	MoveX float64 `json:"move_x"`
	MoveY float64 `json:"move_y"`
	Aim   float64 `json:"aim"` // in degrees: 0 is +x and 90 is +y
	Fire  bool    `json:"fire"`
}

const drift = 0.6 // a fireball starts with its thrower's velocity, so aim against that

func choose(view *View, _ *Match) (action Action) {
	me, nearest := view.Players[view.You], math.Inf(1)
	for seat, enemy := range view.Players {
		dx, dy := enemy.X-me.X, enemy.Y-me.Y
		if gap := math.Hypot(dx, dy); enemy.Alive && seat != view.You && gap < nearest {
			aim := math.Atan2(dy-drift*me.VY, dx-drift*me.VX) * 180 / math.Pi
			action, nearest = Action{MoveX: dx/2 - dy, MoveY: dy/2 + dx, Aim: aim, Fire: true}, gap
		}
	}
	return action
}

func main() { play(choose) }
