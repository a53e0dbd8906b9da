package rating

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

const (
	// priorSpread is the spread of strengths assumed before there are results.
	priorSpread = 400 / unit
	// plainPrecision moves no finite maximum by 0.001 Elo, and stands in for one at infinity.
	plainPrecision = 1e-7
	// maxCycle is an allowance at which results say next to nothing.
	maxCycle = 800 / unit

	maxSteps  = 200
	maxRounds = 20
	// tolerance is the move, about 0.0002 Elo, at which the strengths have settled.
	tolerance = 1e-6
	nearSlack = 50
)

// fit finds the strengths, and returns the inverse Hessian there.
func (m *model) fit(options Options) inverse {
	if m.plain {
		m.precision = plainPrecision
		m.evaluate()
		for range maxSteps {
			if m.newtonStep() < tolerance {
				break
			}
		}
		return m.inverse()
	}

	m.precision = 1 / (priorSpread * priorSpread)
	if near := options.Near; near != nil && len(near.Bots) == len(m.strength) {
		copy(m.strength, near.model.strength)
		m.centre(m.strength)
		m.precision, m.cycle, m.slack = near.model.precision, near.model.cycle, nearSlack
	}
	m.evaluate()
	m.settle(false)
	fitSeat := options.FirstSeatIsA && options.Seats <= 2 && m.seatEvidence().clear()
	if fitSeat {
		m.settle(true)
	}
	// Learning the prior needs the trace of the inverse Hessian, which is dear. So the
	// fit runs on a rough trace, and again only if the exact one says that it must.
	for round := 1; ; round++ {
		inverse := m.inverse()
		m.decided = m.determined(inverse.trace())
		if round == maxRounds || math.Abs(m.learnedPrecision(m.decided)/m.precision-1) < 0.01*math.Sqrt(m.slack) {
			return inverse
		}
		m.settle(fitSeat)
	}
}

// settle fits the strengths, the prior, the allowance for cycles and perhaps the seat
// to each other.
func (m *model) settle(fitSeat bool) {
	for range maxSteps {
		moved := m.newtonStep()
		if fitSeat {
			moved = max(moved, m.seatStep())
		}
		// The prior and cycles are judged only from strengths that are nearly right.
		if moved > 0.1 {
			continue
		}
		count := m.decided
		if count == 0 {
			count = m.determined(m.roughTrace())
		}
		precision, cycle := m.learnedPrecision(count), m.learnedCycle()
		if moved < 100*tolerance*m.slack*m.slack && max(math.Abs(precision/m.precision-1), math.Abs(cycle-m.cycle)) < 1e-3*m.slack {
			return
		}
		m.precision, m.cycle = precision, cycle
		m.evaluate()
	}
}

// determined returns how many strengths the results, rather than the prior, decide,
// plus one. The trace is that of the inverse Hessian, centred within groups.
func (m *model) determined(trace float64) float64 {
	return max(float64(len(m.strength)-len(m.groups)+1)-trace*m.precision, 1)
}

func (m *model) learnedPrecision(determined float64) float64 {
	return determined / (floats.Dot(m.strength, m.strength) + priorSpread*priorSpread)
}

// roughTrace is close to the exact trace when each bot has met many others.
func (m *model) roughTrace() float64 {
	var trace float64
	for _, group := range m.groups {
		share := 1 - 1/float64(len(group))
		for _, bot := range group {
			trace += share / ((m.diagonal[bot]-m.precision)/max(share, 0.5) + m.precision)
		}
	}
	return trace
}

// learnedCycle returns the allowance at which the links' chi-square equals its degrees
// of freedom, or 0 where there are too few links to tell.
func (m *model) learnedCycle() float64 {
	bots := len(m.strength)
	if len(m.links) <= 2*bots {
		return 0
	}
	freedom, decisiveness := float64(len(m.links)-(bots-len(m.groups))), m.decisiveness()
	// The chi-square is convex and falling in the variance, so Newton's method climbs
	// to the root from below without passing it.
	var variance float64
	for range maxSteps {
		var chiSquare, slope float64
		for i := range m.links {
			surprise, information := m.links[i].totalSurprise(), m.links[i].totalInformation()
			inverse := 1 / (decisiveness + information*variance)
			term := surprise * surprise * inverse
			chiSquare += term / information
			slope += term * inverse
		}
		if chiSquare < freedom*(1+1e-6) || variance > maxCycle*maxCycle {
			break
		}
		variance += (chiSquare - freedom) / slope
	}
	return min(math.Sqrt(variance), maxCycle)
}

// newtonStep moves the strengths towards the maximum, and returns the largest change
// that it wanted in a link's gap.
func (m *model) newtonStep() float64 {
	gradient := floats.ScaleTo(make([]float64, len(m.strength)), -m.precision, m.strength)
	for i := range m.links {
		l := &m.links[i]
		gradient[l.a] += l.trust * l.totalSurprise()
		gradient[l.b] -= l.trust * l.totalSurprise()
	}
	step := m.solve(gradient, m.accuracy())
	var largest float64
	for i := range m.links {
		largest = max(largest, math.Abs(step[m.links[i].a]-step[m.links[i].b]))
	}
	// A step that changes no gap by more than 1 always raises a logistic likelihood.
	floats.AddScaled(m.strength, 1/max(largest, 1), step)
	m.evaluate()
	return largest
}

// accuracy is the share of its target that the fit lets a solution miss.
func (m *model) accuracy() float64 { return 1e-7 * m.slack * m.slack * m.slack }

// solve returns x for which Hessian·x = target, by conjugate gradients: for a large
// pool that is far cheaper than factorising. The target sums to zero in each group.
func (m *model) solve(target []float64, accuracy float64) []float64 {
	n := len(target)
	x, scaled, direction, image := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	residual := append([]float64(nil), target...)
	first, previous := 0.0, 1.0
	for range 2*n + 20 {
		m.centre(residual)
		size := floats.Dot(residual, floats.DivTo(scaled, residual, m.diagonal))
		if first = max(first, size); size <= first*accuracy*accuracy {
			break
		}
		m.centre(scaled)
		floats.AddScaledTo(direction, scaled, size/previous, direction)
		floats.ScaleTo(image, m.precision, direction)
		for _, s := range m.springs {
			pull := s.stiffness * (direction[s.a] - direction[s.b])
			image[s.a] += pull
			image[s.b] -= pull
		}
		curvature := floats.Dot(direction, image)
		if curvature <= 0 {
			break
		}
		floats.AddScaled(x, size/curvature, direction)
		floats.AddScaled(residual, -size/curvature, image)
		previous = size
	}
	return x
}
