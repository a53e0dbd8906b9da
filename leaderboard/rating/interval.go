package rating

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

const z95 = 1.959963985

// These were chosen by simulation, of pools from level bots to ones 800 Elo apart.
const (
	// skewNoise is the variance that a link's skew adds to its surprise, in units of its square.
	skewNoise = 2
	// An interval's inner arm shrinks, and its outer arm grows, by these multiples of the outward doubt.
	innerLean, outerLean = 2, 6
)

// doubts holds what the curvature of the likelihood leaves out.
type doubts struct {
	// skew is each link's pull towards a wider gap. The likelihood of a lopsided score
	// falls steeply towards level and slowly away from it, and not at all after a clean sweep.
	skew []float64
	// outward is how far each strength moves if the whole scale is too narrow, by those
	// pulls and because the prior's spread is itself only estimated. It is large where
	// bots have met only their neighbours, and seldom, since errors then add up.
	outward []float64
	// seat is how far each strength moves with one deviation of the seat term.
	seat []float64
}

func (m *model) doubts(c inverse) doubts {
	n := len(m.strength)
	d := doubts{skew: make([]float64, len(m.links)), outward: make([]float64, n), seat: make([]float64, n)}
	if m.plain {
		return d
	}
	pull := floats.ScaleTo(make([]float64, n), m.precision*math.Sqrt(2/m.decided), m.strength)
	for i, variance := range c.gapVariances() {
		l := &m.links[i]
		d.skew[i] = l.stiffness() * variance * (logistic(m.strength[l.a]-m.strength[l.b]) - 0.5)
		pull[l.a] += d.skew[i]
		pull[l.b] -= d.skew[i]
	}
	d.outward = m.solve(pull, m.accuracy())
	if m.seat != 0 {
		seat := m.seatEvidence()
		floats.ScaleTo(d.seat, 1/math.Sqrt(seat.information), seat.shift)
	}
	return d
}

// drawnNoise returns the variance that draws took out of each link's surprise.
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
		return l.trust * l.stiffness() * (1 - max(decisiveness, leastDecisive))
	})
}

// setIntervals gives each bot its Low and High.
func (r *Ratings) setIntervals() {
	m, d := r.model, r.model.doubts(r.inverse)
	noise := m.drawnNoise()
	for i, drawn := range noise {
		noise[i] = max(m.links[i].stiffness()-drawn, 0) + skewNoise*d.skew[i]*d.skew[i]
	}
	for i, variance := range r.inverse.variances(noise) {
		bot := &r.Bots[i]
		if bot.Group == 0 {
			variance = priorSpread * priorSpread
		}
		margin, outward := z95*math.Sqrt(variance+d.seat[i]*d.seat[i]), d.outward[i]
		below, above := margin*margin/math.Hypot(margin, innerLean*outward), math.Hypot(margin, outerLean*outward)
		if outward < 0 {
			below, above = above, below
		}
		bot.Low, bot.High = bot.Elo-unit*below, bot.Elo+unit*above
	}
}
