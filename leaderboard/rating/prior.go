package rating

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

const (
	// priorSpread is the spread of strengths assumed before there are results.
	priorSpread = 400 / unit
	// maxSkewGain bounds what skew adds to the prior's variance. After clean sweeps it would add without end.
	maxSkewGain = 1.4
)

// learnedPrecision returns the prior's precision that the strengths' spread suggests. It
// goes by their means, since after few games their likeliest values lie too close together.
func (m *model) learnedPrecision(d *doubt) float64 {
	means := floats.AddTo(make([]float64, len(m.strength)), m.strength, d.skewShift)
	return m.determined(d.trace) / min(scatter(means), maxSkewGain*scatter(m.strength))
}

// roughPrecision is close to the learned one when each bot has met many others.
func (m *model) roughPrecision() float64 {
	var trace float64
	for _, group := range m.groups {
		share := 1 - 1/float64(len(group))
		for _, bot := range group {
			trace += share / ((m.diagonal[bot]-m.precision)/max(share, 0.5) + m.precision)
		}
	}
	return m.determined(trace) / scatter(m.strength)
}

// scatter is a sum of squares, with one imagined bot at the spread that was assumed.
func scatter(strength []float64) float64 {
	return floats.Dot(strength, strength) + priorSpread*priorSpread
}

// determined returns how many strengths the results, rather than the prior, decide,
// plus one. The trace is that of the inverse Hessian.
func (m *model) determined(trace float64) float64 {
	return max(float64(len(m.strength)-len(m.groups)+1)-trace*m.precision, 1)
}

// yieldToResults widens a prior that the results clearly contradict, or are too far apart to
// check, until they no longer strain against it. In a chain of versions that each beat the
// one before, every bot but the ends scores about a half, so the learned prior would put them level.
func (m *model) yieldToResults(d *doubt) *doubt {
	// In simulations of thin schedules, a prior that was right left under three times the
	// usual strain. Adaptive pairing, which soon makes more links, leaves more.
	if usual := m.precision * d.trace; !m.thin() || !m.chained() && m.strain() < 3*usual+3 {
		return d
	}
	const slight = 0.1
	for m.precision > plainPrecision && m.strain() > slight {
		m.precision /= 4
		m.climb()
	}
	return m.doubt(m.inverse())
}

// strain returns about twice the log-likelihood that the results would gain without the prior.
func (m *model) strain() float64 {
	free := *m
	free.precision = plainPrecision
	pull := floats.ScaleTo(make([]float64, len(m.strength)), m.precision, m.strength)
	return floats.Dot(pull, free.solve(pull, 1e-2))
}

// chained says that some bots are more links apart than any two of a knockout, where the links
// are more than the single games with which a Swiss or a ladder starts.
func (m *model) chained() bool {
	const leastGames = 4
	if !m.thin() {
		return false
	}
	neighbours := make([][]int, len(m.strength))
	for i := range m.links {
		if l := &m.links[i]; l.games[0]+l.games[1] >= leastGames {
			neighbours[l.a], neighbours[l.b] = append(neighbours[l.a], l.b), append(neighbours[l.b], l.a)
		}
	}
	reached := map[int]int{}
	for _, group := range m.groups {
		// These links may leave a group in pieces, and the chain may be any of them.
		for _, bot := range group {
			if _, seen := reached[bot]; seen {
				continue
			}
			end, _ := farthest(neighbours, bot, reached)
			if _, links := farthest(neighbours, end, map[int]int{}); float64(links) > 2*math.Log2(float64(len(group))) {
				return true
			}
		}
	}
	return false
}

// farthest returns a bot that is the most links away from another, and how many those are.
// It notes the distance of each bot that it reaches.
func farthest(neighbours [][]int, from int, distance map[int]int) (bot, links int) {
	queue := []int{from}
	distance[from] = 0
	for i := 0; i < len(queue); i++ {
		bot = queue[i]
		for _, next := range neighbours[bot] {
			if _, seen := distance[next]; !seen {
				distance[next], queue = distance[bot]+1, append(queue, next)
			}
		}
	}
	return bot, distance[bot]
}
