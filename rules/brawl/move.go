package brawl

import "math"

// hold keeps an action's move and aim.
func (p *Player) hold(action *Action) {
	// The square of the length would overflow if both parts were the least int32.
	move := vecOf(max(action.MoveX, -math.MaxInt32), max(action.MoveY, -math.MaxInt32))
	p.MoveX, p.MoveY = move.cut(int64(One)).fixed()
	p.Aim = normalised(action.Aim)
}

// perTick turns a velocity into a path, or an acceleration into a change of velocity.
func (v vec) perTick() vec { return v.scaled(1, ticksPerSecond) }

func (s *state) movePlayer(p *Player) {
	p.setVelocity(s.config.driven(p))
	s.slide(p, p.velocity().perTick())
}

// driven returns a player's velocity after one tick of its move.
func (c *Config) driven(p *Player) vec {
	velocity, move := p.velocity(), vecOf(p.MoveX, p.MoveY)
	if move != (vec{}) && !velocity.longerThan(int64(c.TopSpeed)) {
		push := move.scaled(int64(c.Acceleration), int64(p.Mass)*ticksPerSecond)
		return velocity.plus(push).cut(int64(c.TopSpeed))
	}
	velocity = velocity.shrunk(int64(c.Damping), int64(One))
	if velocity.shorterThan(int64(c.StopSpeed)) {
		return vec{}
	}
	return velocity
}

// slide moves a player along a path, and on along any wall that it meets.
func (s *state) slide(p *Player, path vec) {
	// Two walls make a corner. The third turn is for a rounded one.
	for range 3 {
		start := p.position()
		end, normal := s.arena.sweep(start, path, int64(s.config.Radius))
		p.X, p.Y = end.fixed()
		if normal == (vec{}) {
			return
		}
		p.setVelocity(p.velocity().minus(p.velocity().into(normal)))
		path = path.minus(end.minus(start))
		path = path.minus(path.into(normal))
	}
}

// thrown returns the fireball that a player would throw, without an ID.
func (p *Player) thrown(aim Fixed) Fireball {
	return Fireball{Owner: p.Seat, X: p.X, Y: p.Y, VX: p.VX, VY: p.VY, Aim: aim}
}

func (s *state) throw(p *Player, fire bool) {
	if fire && p.Cooldown == 0 {
		ball := p.thrown(p.Aim)
		ball.ID = s.Tick*int32(len(s.Players)) + p.Seat
		s.Fireballs = append(s.Fireballs, ball)
		p.Cooldown = s.config.FireballCooldown
	}
	p.Cooldown = max(0, p.Cooldown-1)
}

func (s *state) moveFireball(f *Fireball) {
	f.Age++
	if !f.Bounced {
		f.VX, f.VY = s.config.boosted(f).fixed()
	}
	end, normal := s.arena.sweep(f.position(), f.velocity().perTick(), int64(s.config.FireballRadius))
	f.X, f.Y = end.fixed()
	switch {
	case normal == (vec{}):
	case f.Age > s.config.FireballLife:
		f.exploded = true
	default:
		f.VX, f.VY = s.config.reflected(f.velocity(), normal).fixed()
		f.Bounced = true
	}
}

// boosted returns a fireball's velocity after one tick of acceleration. One that took
// more than its top speed from its thrower keeps that speed, and gains no more.
func (c *Config) boosted(f *Fireball) vec {
	velocity, limit := f.velocity(), int64(c.FireballTopSpeed)
	if velocity.longerThan(limit) {
		limit = velocity.length()
	}
	return velocity.plus(polar(f.Aim, int64(c.FireballAcceleration)).perTick()).cut(limit)
}

// reflected returns the velocity with which a fireball leaves a wall.
func (c *Config) reflected(velocity, normal vec) vec {
	inwards := velocity.into(normal)
	velocity = velocity.minus(inwards).minus(inwards)
	if least := divide(int64(c.FireballTopSpeed)*int64(c.FireballBounce), int64(One)); velocity.shorterThan(least) {
		return velocity.resized(least)
	}
	return velocity
}
