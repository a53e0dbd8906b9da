package rating

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

const z95 = 1.959963985

// These were chosen by simulation, of every format and of pools from level bots to ones 800 Elo apart.
const (
	// innerLean and outerLean are the multiples of the scale's error by which an interval's arm
	// towards the mean shrinks, and its other arm grows.
	innerLean, outerLean = 2.5, 4.5
	// levelDoubt is the multiple of the spread's error by which the inner arm grows.
	levelDoubt = 8
	// priorDoubt widens the interval of a bot that the prior decides, since the prior is only estimated.
	priorDoubt = 5
)

// posterior says how far the strengths may be off.
type posterior struct {
	inverse inverse
	// determined is how many strengths the results decide, rather than the prior.
	determined float64
	// skew is each link's pull towards a wider gap. The likelihood of a lopsided score
	// falls steeply towards level and slowly away from it, and not at all after a clean sweep.
	skew []float64
	// skewShift is how far those pulls put each strength's mean from its likeliest value.
	// It is nil in a plain fit.
	skewShift []float64
}

func (m *model) posterior(c inverse) *posterior {
	skew, pull := c.gapVariances(), make([]float64, len(m.strength))
	determined := m.determined(c.diagonalOfC())
	for i := range skew {
		l := &m.links[i]
		determined -= l.priorWeight * m.precision * skew[i]
		skew[i] *= l.curvature() * (logistic(m.strength[l.a]-m.strength[l.b]) - 0.5)
		pull[l.a] += skew[i]
		pull[l.b] -= skew[i]
	}
	return &posterior{inverse: c, determined: max(determined, 0), skew: skew, skewShift: m.solve(pull, m.accuracy())}
}

// spreadShift returns how far each strength moves outwards if the prior's spread is one
// standard error wider than was estimated.
func (m *model) spreadShift(p *posterior) []float64 {
	// This is the error in the logarithm of the prior's variance. The strengths that results
	// half decide say only a quarter as much about it.
	relative := math.Sqrt(2*float64(len(m.strength)-len(m.groups)+1)) / (p.determined + 1)
	pull := m.priorPull()
	floats.Scale(relative, pull)
	return m.solve(pull, m.accuracy())
}

// seatShift returns how far each strength moves if the seat term is off by one standard error.
func (m *model) seatShift() []float64 {
	shift := make([]float64, len(m.strength))
	if m.seat != 0 {
		e := m.seatEvidence()
		floats.ScaleTo(shift, 1/math.Sqrt(e.information), e.shift)
	}
	return shift
}

// drawnNoise returns the variance that draws took out of each link's residual.
func (m *model) drawnNoise() []float64 {
	// A pair's own draws count for more the more it has played; until then it is
	// taken to draw as often as the pool.
	const imagined = 1
	// Even bots that only ever draw keep an interval.
	const leastDecisive = 0.01
	overall := m.decisiveness()
	return m.perLink(func(l *link) float64 {
		information := l.totalInformation()
		decisiveness := (max(information-l.draws/4, 0) + imagined*overall) / (information + imagined)
		return l.cycleWeight * l.curvature() * (1 - max(decisiveness, leastDecisive))
	})
}

// setIntervals gives each bot its Low and High.
func (r *Ratings) setIntervals() {
	m, p := r.model, r.posterior
	spread := make([]float64, len(r.Bots))
	r.outward, r.seatShift = make([]float64, len(r.Bots)), m.seatShift()
	if p.skewShift != nil {
		spread = m.spreadShift(p)
		floats.AddTo(r.outward, spread, p.skewShift)
	}
	noise := m.drawnNoise()
	for i, drawn := range noise {
		noise[i] = max(m.curvature(&m.links[i])-drawn, 0) + p.skew[i]*p.skew[i]
	}
	for i, variance := range p.inverse.variances(noise) {
		bot := &r.Bots[i]
		byPrior := m.prior[i] * variance
		variance *= 1 + priorDoubt*byPrior*byPrior
		if !bot.Rated() {
			variance = priorSpread * priorSpread
		}
		margin, outward := z95*math.Sqrt(variance+r.seatShift[i]*r.seatShift[i]), r.outward[i]
		// The bots may be more alike than estimated. Results resist that exponentially, hence the logarithm.
		below := math.Hypot(margin, math.Log1p(levelDoubt*math.Abs(spread[i])))
		// Only an error as large as a sweep's may shorten the inner arm much.
		lean := innerLean * outward / margin
		below /= math.Sqrt(math.Hypot(1, lean*lean))
		above := math.Hypot(margin, outerLean*outward)
		if outward < 0 {
			below, above = above, below
		}
		bot.Low, bot.High = bot.Elo-unit*below, bot.Elo+unit*above
	}
}
