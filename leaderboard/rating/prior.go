package rating

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// The prior is a normal distribution of strengths, whose spread is estimated from the bots.
// It draws each bot towards the pool's mean. Those small pulls add up along a path of links,
// and would level a chain of versions however well each link is measured. So the pull to the
// mean fades with each settled link on the way to it, and gives way to a pull towards the
// bot's own opponents.

const (
	// priorSpread is the spread of strengths assumed before there are results.
	priorSpread = 400 / unit
	// fadingInformation is the wins·losses/games of a link at which the prior has faded to 1/e.
	fadingInformation = 2.2
	// The pull towards the mean is whole up to a depth that any well-connected pool stays within.
	// Beyond it, each fadingDepth costs as much as one link does.
	freeDepth, fadingDepth = 3, 2.5
	// fadingLength is the excess depth of a chain at which that pull has faded to 1/e, however few
	// games its links have. A knockout is shallow for its number of bots, and hardly feels it.
	fadingLength = 6
	// maxSkewGain bounds what skew adds to the prior's variance. After clean sweeps it would add without end.
	maxSkewGain = 1.4
)

// weighPrior shares the prior out among the bots and the links.
func (m *model) weighPrior() {
	opponents, unsettled := make([]float64, len(m.strength)), make([]float64, len(m.strength))
	for i := range m.links {
		l := &m.links[i]
		// A clean sweep leaves a gap wholly unsettled, 3 to 1 leaves 89%, and 10 to 10 under 1%.
		settled := l.totalPoints() * (l.totalGames() - l.totalPoints()) / l.totalGames() / fadingInformation
		l.priorWeight = math.Exp(-settled * settled)
		for _, bot := range [2]int{l.a, l.b} {
			opponents[bot]++
			unsettled[bot] += l.priorWeight
		}
	}
	for _, group := range m.groups {
		var mean float64
		for _, bot := range group {
			mean += unsettled[bot] / max(opponents[bot], 1) / float64(len(group))
		}
		links := depth(group, opponents)
		excess := max(links-freeDepth, 0)
		length := excess * links / float64(len(group)) / fadingLength
		weight := math.Pow(min(mean, 1), excess/fadingDepth) * math.Exp(-length*length)
		for _, bot := range group {
			m.priorWeight[bot] = weight
		}
	}
	for i := range m.links {
		l := &m.links[i]
		// A gap has twice the variance of a strength.
		l.priorWeight *= (1 - m.priorWeight[l.a]) / (2 * min(opponents[l.a], opponents[l.b]))
	}
}

// depth estimates how many links it takes to reach a whole group from one bot, given how its links branch.
func depth(group []int, opponents []float64) float64 {
	var ends, onward float64
	for _, bot := range group {
		ends += opponents[bot]
		onward += opponents[bot] * (opponents[bot] - 1)
	}
	bots := float64(len(group))
	if onward <= ends {
		return bots
	}
	growth := onward/ends - 1
	return math.Log1p(bots*growth) / math.Log1p(growth)
}

// priorPull returns the force with which the prior draws each strength in.
func (m *model) priorPull() []float64 {
	pull := floats.MulTo(make([]float64, len(m.strength)), m.prior, m.strength)
	for i := range m.links {
		l := &m.links[i]
		force := l.priorWeight * m.precision * (m.strength[l.a] - m.strength[l.b])
		pull[l.a] += force
		pull[l.b] -= force
	}
	return pull
}

// learnedPrecision returns the prior's precision that the strengths' spread suggests. It
// goes by their means, since after few games their likeliest values lie too close together.
func (m *model) learnedPrecision(p *posterior) float64 {
	means := floats.AddTo(make([]float64, len(m.strength)), m.strength, p.skewShift)
	return (p.determined + 1) / min(scatter(means), maxSkewGain*scatter(m.strength))
}

// roughPrecision is close to the learned one when each bot has met many others.
func (m *model) roughPrecision() float64 { return (m.roughlyDetermined() + 1) / scatter(m.strength) }

// scatter is a sum of squares, with one imagined bot at the spread that was assumed.
func scatter(strength []float64) float64 {
	return floats.Dot(strength, strength) + priorSpread*priorSpread
}

// determined returns how many strengths the results decide, rather than the prior, given
// the diagonal of the inverse Hessian.
func (m *model) determined(variances []float64) float64 {
	return max(float64(len(m.strength)-len(m.groups))-floats.Dot(m.prior, variances), 0)
}

// roughlyDetermined needs no inverse, as it takes each bot's opponents as known.
func (m *model) roughlyDetermined() float64 {
	variances := make([]float64, len(m.strength))
	for _, group := range m.groups {
		share := 1 - 1/float64(len(group))
		for _, bot := range group {
			variances[bot] = share / ((m.diagonal[bot]-m.prior[bot])/max(share, 0.5) + m.prior[bot])
		}
	}
	return m.determined(variances)
}
