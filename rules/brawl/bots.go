package brawl

import "github.com/botarena/botarena/rules"

// fighter is what the built-in bots share.
type fighter struct {
	config *Config
	random *rules.Rand
	// team is its own seat, and those of its partners.
	team rules.Seats
	// world is a match of its own, in which to try things by the real rules.
	world *state

	// heading and side are drawn at random, and last until the tick in redrawAt.
	heading  Fixed
	side     int64
	redrawAt int32
	// steadiness is how many draws, on average, leave the side alone.
	steadiness int
}

func newFighter(seating rules.Seating[Config]) *fighter {
	return &fighter{
		config: seating.Config, random: rules.NewRand(seating.Seed), team: seating.Teams.With(seating.Seat),
		world: newState(seating.Config, seating.Players),
	}
}

func (b *fighter) randomAngle() Fixed { return Fixed(b.random.IntN(int(fullTurn))) }

// redraw draws a new heading, and a side to circle to, about once a second.
func (b *fighter) redraw(tick int32) {
	if tick >= b.redrawAt {
		b.heading = b.randomAngle()
		if b.side == 0 || b.random.IntN(1+b.steadiness) == 0 {
			b.side = int64(2*b.random.IntN(2) - 1)
		}
		b.redrawAt = tick + ticksPerSecond/2 + int32(b.random.IntN(ticksPerSecond))
	}
}

// clear says whether a fireball could follow a path without meeting a wall.
func (b *fighter) clear(from, path vec) bool {
	// The size of a target that stands by a wall, if that is less than a fireball's.
	radius := min(b.config.Radius, b.config.FireballRadius)
	_, normal := b.world.arena.sweep(from, path, int64(radius))
	return normal == vec{}
}

// wander returns a move along the heading, and looks for another if a wall is in the way.
func (b *fighter) wander(me *Player) vec {
	if !b.clear(me.position(), polar(b.heading, b.config.reach())) {
		b.heading = b.randomAngle()
	}
	return polar(b.heading, int64(One))
}

// target returns the nearest enemy in sight, or nil.
func (b *fighter) target(view *View) *Player {
	var nearest *Player
	var least int64
	from := view.Players[view.You].position()
	for seat := range (view.living() &^ b.team).All() {
		enemy := &view.Players[seat]
		path := enemy.position().minus(from)
		if (nearest == nil || path.squared() < least) && b.clear(from, path) {
			nearest, least = enemy, path.squared()
		}
	}
	return nearest
}

// aimAt returns the aim that meets a target that keeps its velocity. A fireball drifts
// with its thrower, so it flies trial shots, and turns each by the miss of the last.
func (b *fighter) aimAt(me *Player, target, velocity vec) Fixed {
	const trials, longestFlight = 3, 2 * ticksPerSecond
	from := me.position()
	aim := target.minus(from).angle()
	for range trials {
		ball, wanted := me.thrown(aim), target.minus(from)
		var flown vec
		for tick := 0; tick < longestFlight && flown.squared() < wanted.squared(); tick++ {
			ball.VX, ball.VY = b.config.boosted(&ball).fixed()
			flown, wanted = flown.plus(ball.velocity().perTick()), wanted.plus(velocity.perTick())
		}
		aim = normalised(aim + wanted.angle() - flown.angle())
	}
	return aim
}

// newRandom wanders, and throws in any direction from which no wall sends the fireball
// straight back.
func newRandom(seating rules.Seating[Config]) func(*View, *Action) {
	b := newFighter(seating)
	return func(view *View, action *Action) {
		me := &view.Players[view.You]
		b.redraw(view.Tick)
		action.MoveX, action.MoveY = b.wander(me).fixed()
		action.Aim = me.Aim
		if me.Cooldown == 0 {
			action.Aim = b.randomAngle()
			action.Fire = b.clear(me.position(), polar(action.Aim, 4*b.config.reach()))
		}
	}
}

// newGreedy circles the nearest enemy in sight, and throws at where it stands.
func newGreedy(seating rules.Seating[Config]) func(*View, *Action) {
	b := newFighter(seating)
	// It does not dodge, so turning back often would keep it where it is easy to hit.
	b.steadiness = 3
	return func(view *View, action *Action) {
		me, enemy := &view.Players[view.You], b.target(view)
		b.redraw(view.Tick)
		action.Aim = me.Aim
		if enemy == nil {
			action.MoveX, action.MoveY = b.wander(me).fixed()
			return
		}
		action.MoveX, action.MoveY = b.circle(me, enemy, 3*b.config.reach()).fixed()
		if me.Cooldown == 0 {
			action.Aim, action.Fire = b.aimAt(me, enemy.position(), vec{}), true
		}
	}
}

// circle returns a move that goes round an enemy, and towards a distance from it.
func (b *fighter) circle(me, enemy *Player, distance int64) vec {
	gap := enemy.position().minus(me.position())
	sideways := vec{-gap.y * b.side, gap.x * b.side}.resized(b.config.reach())
	return gap.resized(gap.length() - distance).plus(sideways).resized(int64(One))
}
