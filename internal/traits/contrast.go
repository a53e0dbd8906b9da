package traits

import (
	"math"

	"github.com/botarena/botarena/leaderboard"
)

// observation is one result.
type observation struct {
	rotation int64
	// value is from 0 to 1. residual is what it has over its expected value, and variance is the residual's.
	value, residual, variance float64
	// best is 1 for a win, a half for a draw and 0 for a loss.
	best float32
	// repeat keeps it out of the evidence.
	repeat bool
}

// sums holds what a test needs of some observations.
type sums struct {
	leaderboard.Record
	count, value, residual float64
	// The rest leave out repeats.
	distinct, excess, variance, squares float64
	// open is the excess in the latest rotation. squared sums its squares over the rotations before,
	// and crossed its products with that of all observations.
	open, squared, crossed float64
	isOpen                 bool
}

func (s *sums) add(o *observation) {
	switch o.best {
	case 1:
		s.Wins++
	case 0:
		s.Losses++
	default:
		s.Draws++
	}
	s.count, s.value, s.residual = s.count+1, s.value+o.value, s.residual+o.residual
	if !o.repeat {
		s.distinct, s.excess, s.variance = s.distinct+1, s.excess+o.residual, s.variance+o.variance
		s.squares, s.open = s.squares+o.residual*o.residual, s.open+o.residual
	}
}

// contrast compares each of some groups of observations with the rest.
type contrast struct {
	all      sums
	groups   []sums
	rotation int64
	// open lists the groups that the latest rotation has added to.
	open []int
}

func newContrast(groups int) *contrast { return &contrast{groups: make([]sums, groups)} }

func (c *contrast) add(group int, o *observation) {
	if o.rotation != c.rotation {
		c.closeRotation()
		c.rotation = o.rotation
	}
	if !c.groups[group].isOpen {
		c.groups[group].isOpen, c.open = true, append(c.open, group)
	}
	c.all.add(o)
	c.groups[group].add(o)
}

func (c *contrast) closeRotation() {
	for _, group := range c.open {
		g := &c.groups[group]
		g.squared, g.crossed = g.squared+g.open*g.open, g.crossed+g.open*c.all.open
		g.open, g.isOpen = 0, false
	}
	c.all.squared += c.all.open * c.all.open
	c.all.open, c.open = 0, c.open[:0]
}

// row describes a group. Its z is the group's excess over its share of the whole, in standard errors.
//
// Of two estimates of the variance, it takes the larger. That from whole rotations allows for matches
// that go together, but is too small for a few matches that all ended as most do.
func (c *contrast) row(group int) Row {
	c.closeRotation()
	g, all := &c.groups[group], &c.all
	row := g.row()
	if g.distinct == 0 || g.distinct == all.distinct {
		return row
	}
	share := g.distinct / all.distinct
	byRotation := g.squared - 2*share*g.crossed + share*share*all.squared
	byMatch := (1-2*share)*g.variance + share*share*all.variance
	row.z = (g.excess - share*all.excess) / math.Sqrt(max(byRotation, byMatch, 1e-9))
	return row
}

// row has a Wilson interval, over as many independent matches as the observations are worth.
func (s *sums) row() Row {
	const z = 1.96
	row := Row{Record: s.Record, Matches: int64(s.count), High: 1}
	if s.count == 0 {
		return row
	}
	row.Share, row.Expected = s.value/s.count, min(max((s.value-s.residual)/s.count, 0), 1)
	n := max(s.distinct, 1)
	if s.squared > s.squares {
		n *= s.squares / s.squared
	}
	centre, spread := row.Share+z*z/(2*n), z*math.Sqrt(row.Share*(1-row.Share)/n+z*z/(4*n*n))
	row.Low, row.High = max((centre-spread)/(1+z*z/n), 0), min((centre+spread)/(1+z*z/n), 1)
	return row
}
