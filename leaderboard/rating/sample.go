package rating

import (
	"iter"
	"math"
	"math/rand/v2"
)

// The diagonal and the gaps are used in sums, so they need fewer samples than a bot's variance.
const diagonalSamples, gapSamples, varianceSamples = 16, 32, 64

// sampledInverse estimates from random errors in the strengths, each of which costs a few
// passes over the links.
type sampledInverse struct{ *model }

func (c sampledInverse) diagonalOfC() []float64 {
	return c.estimate(c.perLink(c.curvature), diagonalSamples)
}

func (c sampledInverse) gapVariances() []float64 {
	variances := make([]float64, len(c.links))
	for _, shift := range c.errors(c.perLink(c.curvature), gapSamples) {
		for i, s := range c.edges {
			gap := shift[s.a] - shift[s.b]
			variances[i] += gap * gap / gapSamples
		}
	}
	return variances
}

func (c sampledInverse) variances(noise []float64) []float64 {
	return c.estimate(noise, varianceSamples)
}

// estimate splits a bot's error into that of its own results, whose variance is known,
// and that which its opponents pass on. Only the second, mostly the smaller, is sampled.
func (c sampledInverse) estimate(noise []float64, samples int) []float64 {
	variances := make([]float64, len(c.strength))
	for i, s := range c.edges {
		variances[s.a] += noise[i]
		variances[s.b] += noise[i]
	}
	for _, group := range c.groups {
		// Measuring from the group's mean takes a little away.
		share := 1 / float64(len(group))
		for _, bot := range group {
			variances[bot] = variances[bot]*(1-2*share) + c.prior[bot]*(1-share)
		}
	}
	for luck, shift := range c.errors(noise, samples) {
		for bot := range variances {
			passedOn := c.diagonal[bot]*shift[bot] - luck[bot]
			variances[bot] += passedOn * passedOn / float64(samples)
		}
	}
	for bot, diagonal := range c.diagonal {
		variances[bot] /= diagonal * diagonal
	}
	return variances
}

// errors yields each bot's total residual, or luck, in an imagined replay of all results, and how far that
// would shift the strengths. The seed is fixed, so that the same results rate the same.
func (c sampledInverse) errors(noise []float64, samples int) iter.Seq2[[]float64, []float64] {
	return func(yield func(luck, shift []float64) bool) {
		random := rand.NewPCG(1, 1)
		sign := func() float64 { return float64(int64(random.Uint64())>>63 | 1) }
		deviations := make([]float64, len(noise))
		for i, variance := range noise {
			deviations[i] = math.Sqrt(variance)
		}
		luck := make([]float64, len(c.strength))
		// This share of the luck bends a long chain as a whole, which is its greatest error.
		accuracy := math.Pow(float64(len(luck)), -1.5)
		for range samples {
			for bot := range luck {
				luck[bot] = sign() * math.Sqrt(c.prior[bot])
			}
			for i, s := range c.edges {
				residual := sign() * deviations[i]
				luck[s.a] += residual
				luck[s.b] -= residual
			}
			c.centre(luck)
			if !yield(luck, c.solve(luck, accuracy)) {
				return
			}
		}
	}
}
