package brawl

// box is a wall, ready for arithmetic.
type box struct{ low, high vec }

func (w Wall) box() box { return box{vecOf(w.MinX, w.MinY), vecOf(w.MaxX, w.MaxY)} }

// offset leads from the nearest point of the box to p, so it lies along the wall's normal.
func (b box) offset(p vec) vec {
	return vec{p.x - min(max(p.x, b.low.x), b.high.x), p.y - min(max(p.y, b.low.y), b.high.y)}
}

// arena is the walls of a match. Discs move only by its sweep, which stops them at
// the first wall in their way, so no speed carries one through.
type arena struct {
	walls []box
	// near holds the walls that the current sweep might meet.
	near []box
}

func newArena(c *Config) *arena {
	// The outer walls are so thick that no start lies beyond them.
	in, out := int64(c.HalfSize), 2*int64(maxHalfSize)
	walls := []box{
		{vec{-out, -out}, vec{-in, out}}, {vec{in, -out}, vec{out, out}},
		{vec{-out, -out}, vec{out, -in}}, {vec{-out, in}, vec{out, out}},
	}
	for _, wall := range c.Walls {
		walls = append(walls, wall.box())
	}
	return &arena{walls: walls, near: make([]box, 0, len(walls))}
}

// fits says whether a disc overlaps no wall.
func (a *arena) fits(centre vec, radius int64) bool {
	for _, wall := range a.walls {
		if wall.offset(centre).shorterThan(radius) {
			return false
		}
	}
	return true
}

// sweep moves a disc along a path, and returns where it ends. If a wall stopped it,
// normal points away from that wall; otherwise it is zero.
func (a *arena) sweep(start, path vec, radius int64) (end, normal vec) {
	if !a.findNear(start, start.plus(path), radius) {
		return start.plus(path), vec{}
	}
	// No step is long enough to put the centre in a wall that the disc did not touch.
	steps := 2*path.span()/radius + 1
	from := start
	for step := int64(1); step <= steps; step++ {
		to := start.plus(path.scaled(step, steps))
		if wall := a.blocker(from, to, radius); wall != nil {
			return a.approach(from, to.minus(from), radius, wall)
		}
		from = to
	}
	return from, vec{}
}

func (a *arena) findNear(from, to vec, radius int64) bool {
	low := vec{min(from.x, to.x) - radius, min(from.y, to.y) - radius}
	high := vec{max(from.x, to.x) + radius, max(from.y, to.y) + radius}
	a.near = a.near[:0]
	for i := range a.walls {
		if w := &a.walls[i]; w.low.x < high.x && w.high.x > low.x && w.low.y < high.y && w.high.y > low.y {
			a.near = append(a.near, *w)
		}
	}
	return len(a.near) > 0
}

// blocker returns a wall that forbids one step, or nil. A fireball that is larger than
// its thrower may start inside a wall's reach, and is free to move along it or away.
func (a *arena) blocker(from, to vec, radius int64) *box {
	for i := range a.near {
		wall := &a.near[i]
		if wall.offset(to).shorterThan(radius) && wall.offset(from).dot(to.minus(from)) < 0 {
			return wall
		}
	}
	return nil
}

// approach finds, by halving, how much of a step that a wall blocks can be taken.
func (a *arena) approach(from, step vec, radius int64, wall *box) (end, normal vec) {
	parts := step.span()
	free, blocked := int64(0), parts
	for blocked-free > 1 {
		middle := (free + blocked) / 2
		if first := a.blocker(from, from.plus(step.scaled(middle, parts)), radius); first != nil {
			blocked, wall = middle, first
		} else {
			free = middle
		}
	}
	end = from.plus(step.scaled(free, parts))
	return end, wall.offset(end)
}

// into returns the part of v that goes into a wall with the given normal.
func (v vec) into(normal vec) vec {
	if v.dot(normal) >= 0 {
		return vec{}
	}
	return v.along(normal)
}
