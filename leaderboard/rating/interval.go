package rating

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

const z95 = 1.959963985

// These were chosen by simulation, of pools from level bots to ones 800 Elo apart.
const (
	// skewNoise is the variance that a link's skew adds to its surprise, in units of its square.
	skewNoise = 1
	// An interval's inner arm shrinks, and its outer arm grows, by these multiples of the outward doubt.
	innerLean, outerLean = 2.5, 5
)

// doubt says how far the strengths may be off.
type doubt struct {
	inverse inverse
	trace   float64
	// skew is each link's pull towards a wider gap. The likelihood of a lopsided score
	// falls steeply towards level and slowly away from it, and not at all after a clean sweep.
	skew []float64
	// skewShift is how far those pulls put each strength's mean from its likeliest value.
	// It is nil in a plain fit.
	skewShift []float64
}

func (m *model) doubt(c inverse) *doubt {
	skew, pull := c.gapVariances(), make([]float64, len(m.strength))
	for i := range skew {
		l := &m.links[i]
		skew[i] *= l.stiffness() * (logistic(m.strength[l.a]-m.strength[l.b]) - 0.5)
		pull[l.a] += skew[i]
		pull[l.b] -= skew[i]
	}
	return &doubt{inverse: c, trace: c.trace(), skew: skew, skewShift: m.solve(pull, m.accuracy())}
}

// shifts returns two ways in which all strengths may be off together, each by one
// deviation. The whole scale may be too narrow, by skew and because the prior's spread is
// itself only estimated; and the seat term may be wrong.
func (m *model) shifts(d *doubt) (outward, seat []float64) {
	outward, seat = make([]float64, len(m.strength)), make([]float64, len(m.strength))
	if d.skewShift != nil {
		floats.ScaleTo(outward, m.precision*math.Sqrt(2/m.determined(d.trace)), m.strength)
		floats.AddTo(outward, m.solve(outward, m.accuracy()), d.skewShift)
	}
	if m.seat != 0 {
		e := m.seatEvidence()
		floats.ScaleTo(seat, 1/math.Sqrt(e.information), e.shift)
	}
	return outward, seat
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
	m, d := r.model, r.doubt
	r.outward, r.seatShift = m.shifts(d)
	noise := m.drawnNoise()
	for i, drawn := range noise {
		noise[i] = max(m.links[i].stiffness()-drawn, 0) + skewNoise*d.skew[i]*d.skew[i]
	}
	for i, variance := range d.inverse.variances(noise) {
		bot := &r.Bots[i]
		if bot.Group == 0 {
			variance = priorSpread * priorSpread
		}
		margin, outward := z95*math.Sqrt(variance+r.seatShift[i]*r.seatShift[i]), r.outward[i]
		// Only a doubt as large as a sweep's may shorten the inner arm much.
		inner := innerLean * outward / margin
		below, above := margin/math.Sqrt(math.Hypot(1, inner*inner)), math.Hypot(margin, outerLean*outward)
		if outward < 0 {
			below, above = above, below
		}
		bot.Low, bot.High = bot.Elo-unit*below, bot.Elo+unit*above
	}
}
