package rating

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Covariances returns the covariance, in Elo², of every two ratings. It includes the doubt
// about where each group lies, so a bot that has met nobody is very uncertain. It takes
// time in proportion to the cube of the bots.
func (r *Ratings) Covariances() *mat.Dense {
	m := r.model
	c, exact := r.posterior.inverse.(exactInverse)
	if !exact {
		c = m.invert()
	}
	all := mat.DenseCopyOf(c.matrix)
	if m.decisiveness() < 1 {
		// Multiplying is quickest with the sparse matrix on the left.
		var drawn mat.Dense
		drawn.Mul(m.laplacian(m.drawnNoise()), c.matrix)
		all.Mul(c.matrix, &drawn)
		all.Sub(c.matrix, all)
	}
	for _, values := range [][]float64{r.outward, r.seatShift} {
		shift := mat.NewVecDense(len(values), values)
		all.RankOne(all, 1, shift, shift)
	}
	for _, group := range m.groups {
		addToGroupMean(all, group, priorSpread*priorSpread)
	}
	all.Scale(unit*unit, all)
	return all
}

// ScaleVariance returns the part of a gap's variance under [Ratings.Covariances] that comes
// from the whole scale being perhaps too narrow. That could not reverse the gap.
func (r *Ratings) ScaleVariance(a, b int) float64 {
	shift := unit * (r.outward[a] - r.outward[b])
	return shift * shift
}

// Information returns, for every two bots, what one more match that seats both would add
// to the precision of their gap, in 1/Elo². It is most for level bots, and falls where
// a pair repeats itself or, in a pool with cycles, has played a lot.
func (r *Ratings) Information() *mat.Dense {
	m, n := r.model, len(r.Bots)
	all := mat.NewDense(n, n, nil)
	scale := m.weight / (m.decisiveness() * unit * unit)
	for a := range n {
		for b := range a {
			p := logistic(m.strength[a] - m.strength[b])
			all.Set(a, b, scale*p*(1-p))
			all.Set(b, a, scale*p*(1-p))
		}
	}
	for i := range m.links {
		l := &m.links[i]
		// The next match is less likely to be new than the average one so far.
		value := all.At(l.a, l.b) * l.cycleWeight * l.cycleWeight * l.distinct * l.distinct
		all.Set(l.a, l.b, value)
		all.Set(l.b, l.a, value)
	}
	return all
}

// DirectEvidence returns the standard errors by which two bots' own matches, leaving all
// others aside, rule out that the lower rated one leads by a margin in Elo. It comes from
// the likelihood ratio, so it keeps growing while one bot wins every match. A gap
// divided by its standard error does not, as both grow together.
func (r *Ratings) DirectEvidence(a, b int, margin float64) float64 {
	m := r.model
	i, met := slices.BinarySearchFunc(m.links, [2]int{min(a, b), max(a, b)}, func(l link, bots [2]int) int {
		return cmp.Or(l.a-bots[0], l.b-bots[1])
	})
	if !met {
		return 0
	}
	games := m.links[i].totalGames()
	// Cycles are allowed for as between level bots, where they take the most away.
	games /= 1 + games/4*m.cycle*m.cycle
	fitted, doubted := expectation(math.Abs(m.strength[a]-m.strength[b])), Expected(-margin)
	divergence := fitted*math.Log(fitted/doubted) + (1-fitted)*math.Log((1-fitted)/(1-doubted))
	return math.Sqrt(2 * games * max(divergence, 0))
}
