package brawl

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/botarena/botarena/rules"
)

func drawFixed(t *rapid.T, name string, low, high Fixed) Fixed {
	return Fixed(rapid.Int32Range(int32(low), int32(high)).Draw(t, name))
}

func norm(v vec) float64 { return math.Hypot(float64(v.x), float64(v.y)) }

func TestCollisionsKeepMomentumAndEnergy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := classic()
		c.HalfSize, c.Radius = maxHalfSize, drawFixed(t, "radius", minSize, maxRadius)
		players := make([]Player, rapid.IntRange(2, 4).Draw(t, "players"))
		// The heaviest may be as fast as leaves the lightest under the speed limit.
		fastest := 200 * One / Fixed(len(players)*len(players))
		for i := range players {
			players[i] = Player{
				X: drawFixed(t, "x", -c.Radius, c.Radius), Y: drawFixed(t, "y", -c.Radius, c.Radius),
				VX: drawFixed(t, "vx", -fastest, fastest), VY: drawFixed(t, "vy", -fastest, fastest),
				Mass: drawFixed(t, "mass", minMass, maxMass),
			}
		}
		b := newBout(c, players)
		b.collidePlayers()

		// A contact may be out by two thousandths in each velocity.
		rounding := 2 * float64(len(b.contacts))
		var momentum vec
		var energy, momentumSlack, energySlack float64
		for seat, before := range players {
			mass, from, to := float64(before.Mass), before.velocity(), b.Players[seat].velocity()
			momentum = momentum.plus(to.minus(from).scaled(int64(before.Mass), 1))
			energy += mass * float64(to.squared()-from.squared()) / 2
			momentumSlack += mass * rounding
			energySlack += mass * rounding * (max(norm(from), norm(to)) + rounding)
		}
		if norm(momentum) > momentumSlack || math.Abs(energy) > energySlack {
			t.Fatalf("momentum changed by %v and energy by %v", momentum, energy)
		}
		if len(players) == 2 && b.overlap(contact{&b.Players[0], &b.Players[1]}) > 1 {
			t.Fatalf("they still overlap: %+v", b.Players)
		}
	})
}

// drawConfig gives a small arena with any sizes and speeds. Its first wall is the thinnest
// possible, and cuts it in two.
func drawConfig(t *rapid.T) Config {
	c := classic()
	c.Life, c.FireballPower = 1_000_000, rapid.Int32Range(0, 1000).Draw(t, "power")
	c.Radius, c.FireballRadius = drawFixed(t, "radius", minSize, 2*One), drawFixed(t, "fireball", minSize, maxRadius)
	c.TopSpeed, c.FireballTopSpeed = maxTopSpeed-drawFixed(t, "slower", 0, 195*One), drawFixed(t, "flight", One, maxTopSpeed)
	c.Acceleration, c.FireballAcceleration = drawFixed(t, "push", 20*One, maxAcceleration), drawFixed(t, "boost", One, maxAcceleration)
	c.Damping, c.FireballCooldown = One-drawFixed(t, "loss", 1, One), 5
	for range 6 {
		c.Masses = append(c.Masses, drawFixed(t, "mass", minMass, maxMass))
	}
	c.Walls = []Wall{{0, -c.HalfSize, 1, c.HalfSize}}
	for range rapid.IntRange(0, 4).Draw(t, "walls") {
		x, y := drawFixed(t, "x", -12*One, 12*One), drawFixed(t, "y", -12*One, 12*One)
		c.Walls = append(c.Walls, Wall{x, y, x + drawFixed(t, "width", 1, 3*One), y + drawFixed(t, "height", 1, 3*One)})
	}
	if spec, err := resolve(&c); err != nil || spec.MaxSeats < 6 {
		t.Skip("no room")
	}
	return c
}

// scuffle starts six players, and returns a source of wild inputs for them.
func scuffle(t *rapid.T, c Config) (*bout, func() []input) {
	b := &bout{env: rules.Env{Rand: *rules.NewRand(rapid.Uint64().Draw(t, "seed"))}}
	b.state = start(&c, 6, rules.FirstSeats(6), &b.env).(*state)
	number := func() Fixed { return Fixed(b.env.Rand.Uint64()) }
	return b, func() []input {
		inputs := make([]input, 6)
		for seat := range inputs {
			if b.env.Rand.IntN(4) == 0 {
				inputs[seat] = acts(Action{number(), number(), number() / 2, true})
			}
		}
		return inputs
	}
}

func TestNothingPassesAWall(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := drawConfig(t)
		b, inputs := scuffle(t, c)
		starts := slices.Clone(b.Players)
		check := func(seat int32, at vec, radius Fixed) {
			if (at.x < 0) != (starts[seat].X < 0) || at.span() >= int64(c.HalfSize) || !b.arena.fits(at, int64(radius)) {
				t.Fatalf("tick %d: a disc of seat %d is at %v", b.Tick, seat, at)
			}
		}
		for range 100 {
			b.step(inputs()...)
			for _, p := range b.Players {
				check(p.Seat, p.position(), c.Radius)
			}
			for _, f := range b.Fireballs {
				check(f.Owner, f.position(), min(c.Radius, c.FireballRadius))
			}
		}
	})
}

// mirror is a reflection of the arena.
type mirror struct {
	point func(x, y Fixed) (Fixed, Fixed)
	// axis is twice the angle of the mirror.
	axis Fixed
}

func (m mirror) player(p Player) Player {
	p.X, p.Y = m.point(p.X, p.Y)
	p.VX, p.VY = m.point(p.VX, p.VY)
	p.MoveX, p.MoveY = m.point(p.MoveX, p.MoveY)
	p.Aim = normalised(m.axis - p.Aim)
	return p
}

func (m mirror) wall(w Wall) Wall {
	x1, y1 := m.point(w.MinX, w.MinY)
	x2, y2 := m.point(w.MaxX, w.MaxY)
	return Wall{min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)}
}

func (m mirror) input(in input) input {
	in.Action.MoveX, in.Action.MoveY = m.point(in.Action.MoveX, in.Action.MoveY)
	in.Action.Aim = m.axis - in.Action.Aim
	return in
}

func mapped[T any](items []T, change func(T) T) []T {
	var changed []T
	for _, item := range items {
		changed = append(changed, change(item))
	}
	return changed
}

func reversed[T any](items []T) []T {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

func TestAMirroredMatchIsTheMirrorImage(t *testing.T) {
	for name, m := range map[string]mirror{
		"x": {func(x, y Fixed) (Fixed, Fixed) { return -x, y }, halfTurn},
		"y": {func(x, y Fixed) (Fixed, Fixed) { return x, -y }, 0},
	} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			c := drawConfig(t)
			b, inputs := scuffle(t, c)
			c.Walls = mapped(c.Walls, m.wall)
			image := newBout(c, mapped(b.Players, m.player))
			for range 100 {
				next := inputs()
				events := b.step(next...)
				if !slices.Equal(image.step(mapped(next, m.input)...), events) ||
					!slices.Equal(image.Players, mapped(b.Players, m.player)) {
					t.Fatalf("tick %d:\n%+v\n%+v", b.Tick, b.Players, image.Players)
				}
			}
		}))
	}
}

func TestSeatsDoNotChangeWhatHappens(t *testing.T) {
	unseated := func(p Player) Player { p.Seat = 0; return p }
	rapid.Check(t, func(t *rapid.T) {
		c := classic()
		c.HalfSize, c.Life = 4*One, 1000 // So tight that three often collide at once.
		b, inputs := scuffle(t, c)
		twin := newBout(c, reversed(b.Players))
		for range 100 {
			next := inputs()
			b.step(next...)
			twin.step(reversed(next)...)
			if !slices.Equal(mapped(b.Players, unseated), mapped(reversed(twin.Players), unseated)) {
				t.Fatalf("tick %d:\n%+v\n%+v", b.Tick, b.Players, twin.Players)
			}
		}
	})
}
