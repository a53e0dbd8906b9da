package brawl

import (
	"cmp"
	"slices"

	"github.com/botarena/botarena/rules"
)

// aimLength is the length of an aim that stands in for a line of centres.
const aimLength = int64(10 * One)

// contact is a pair of players that overlap.
type contact struct{ a, b *Player }

func (c contact) gap() vec { return c.b.position().minus(c.a.position()) }

// compareContacts puts the deepest first. It looks at places alone, never at seats.
func compareContacts(c, d contact) int {
	p, q := c.a.position().plus(c.b.position()), d.a.position().plus(d.b.position())
	return cmp.Or(cmp.Compare(c.gap().squared(), d.gap().squared()),
		cmp.Compare(p.squared(), q.squared()), cmp.Compare(p.x, q.x), cmp.Compare(p.y, q.y))
}

func (s *state) collidePlayers() {
	s.contacts = s.contacts[:0]
	living := s.living()
	for a := range living.All() {
		for b := range (living &^ rules.FirstSeats(a+1)).All() {
			if pair := (contact{&s.Players[a], &s.Players[b]}); s.overlap(pair) > 0 {
				s.contacts = append(s.contacts, pair)
			}
		}
	}
	slices.SortStableFunc(s.contacts, compareContacts)
	for _, pair := range s.contacts {
		s.rebound(pair)
	}
	for _, pair := range s.contacts {
		s.separate(pair)
	}
}

func (s *state) overlap(pair contact) int64 {
	if touching := 2 * int64(s.config.Radius); pair.gap().shorterThan(touching) {
		return touching - pair.gap().length()
	}
	return 0
}

// line leads from the first player's centre to the second's. Where they coincide,
// each is taken to lie towards its own aim.
func (s *state) line(pair contact) vec {
	if gap := pair.gap(); gap != (vec{}) {
		return gap
	}
	aimA, aimB := polar(pair.a.Aim, aimLength), polar(pair.b.Aim, aimLength)
	switch {
	case aimA != aimB:
		return aimB.minus(aimA)
	case s.Tick%2 == 0: // With one aim too, the seats take turns to go in front.
		return aimB
	}
	return vec{}.minus(aimA)
}

// rebound is an elastic collision, if the two are closing.
func (s *state) rebound(pair contact) {
	a, b := pair.a, pair.b
	closing := b.velocity().minus(a.velocity()).into(s.line(pair))
	total := int64(a.Mass + b.Mass)
	a.setVelocity(a.velocity().plus(closing.scaled(2*int64(b.Mass), total)))
	b.setVelocity(b.velocity().minus(closing.scaled(2*int64(a.Mass), total)))
}

// separate moves two players apart about their centre of mass.
func (s *state) separate(pair contact) {
	a, b := pair.a, pair.b
	push, total := s.line(pair).resized(s.overlap(pair)), int64(a.Mass+b.Mass)
	s.slide(a, push.scaled(-int64(b.Mass), total))
	s.slide(b, push.scaled(int64(a.Mass), total))
	// If a wall held one of them, the other goes the rest of the way.
	rest := s.line(pair).resized(s.overlap(pair))
	s.slide(a, vec{}.minus(rest))
	s.slide(b, rest)
}

func (s *state) collideFireballs() {
	touching := 2 * int64(s.config.FireballRadius)
	for i := range s.Fireballs {
		f := &s.Fireballs[i]
		for j := range i {
			if g := &s.Fireballs[j]; f.position().minus(g.position()).shorterThan(touching) {
				f.exploded, g.exploded = true, true
			}
		}
	}
}

// takeHits applies every fireball that touches a player. A fireball that has exploded
// on this tick still counts, so the order of collisions changes nothing.
func (s *state) takeHits(p *Player, env *rules.Env) {
	var knock vec
	var blamed *Fireball
	for i := range s.Fireballs {
		f := &s.Fireballs[i]
		if !s.config.hits(f, p) {
			continue
		}
		f.exploded = true
		s.wound(p, f, env)
		knock = knock.plus(s.config.knock(f, p))
		if blamed == nil || compareBlame(p, f, blamed) < 0 {
			blamed = f
		}
	}
	if blamed == nil {
		return
	}
	p.setVelocity(knock)
	if p.Life == 0 {
		s.eliminate(p, eventFireball, int(blamed.Owner), env)
	}
}

func (c *Config) hits(f *Fireball, p *Player) bool {
	return p.position().minus(f.position()).shorterThan(c.reach()) && (c.opposed(f.Owner, p.Seat) || f.Owner == p.Seat && f.Age > c.FireballGrace)
}

// opposed says whether two seats are on different sides.
func (c *Config) opposed(a, b int32) bool { return c.Teams.Of(int(a)) != c.Teams.Of(int(b)) }

func (s *state) wound(p *Player, f *Fireball, env *rules.Env) {
	p.Life = max(0, p.Life-s.config.FireballPower)
	if thrower := &s.Players[f.Owner]; thrower != p {
		thrower.Damage = min(thrower.Damage+s.config.FireballPower, maxDamage)
	}
	env.Emit(eventHit, int(p.Seat), int(f.Owner))
}

// knock is the velocity that a hit gives a player.
func (c *Config) knock(f *Fireball, p *Player) vec {
	speed := divide(int64(c.FireballPower)*int64(One)*int64(One), int64(p.Mass))
	if away := p.position().minus(f.position()); away != (vec{}) {
		return away.resized(speed)
	}
	return polar(f.Aim, speed)
}

// compareBlame orders the fireballs that hit a player together: the nearest first,
// then the oldest.
func compareBlame(p *Player, f, g *Fireball) int {
	return cmp.Or(
		cmp.Compare(f.position().minus(p.position()).squared(), g.position().minus(p.position()).squared()),
		cmp.Compare(g.Age, f.Age), cmp.Compare(f.X, g.X), cmp.Compare(f.Y, g.Y))
}

func (s *state) removeSpentFireballs() {
	s.Explosions = s.Explosions[:0]
	kept, burnout := s.Fireballs[:0], s.config.burnoutAge()
	for _, f := range s.Fireballs {
		if f.exploded {
			s.Explosions = append(s.Explosions, Explosion{ID: f.ID, Owner: f.Owner, X: f.X, Y: f.Y})
		} else if f.Age < burnout {
			kept = append(kept, f)
		}
	}
	s.Fireballs = kept
}
