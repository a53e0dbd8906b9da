package rating

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

const (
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

// fit finds the strengths, and returns the doubt about them.
func (m *model) fit(options Options) *doubt {
	if options.Plain {
		m.precision = plainPrecision
		m.climb()
		return &doubt{inverse: m.inverse(), skew: make([]float64, len(m.links))}
	}

	m.precision, m.correction = 1/(priorSpread*priorSpread), 1
	if near := options.Near; near != nil && len(near.Bots) == len(m.strength) {
		copy(m.strength, near.model.strength)
		m.centre(m.strength)
		m.precision, m.correction, m.cycle, m.slack = near.model.precision, near.model.correction, near.model.cycle, nearSlack
	}
	m.evaluate()
	m.settle(false)
	fitSeat := options.FirstSeatIsA && options.Seats <= 2 && m.seatEvidence().clear()
	if fitSeat {
		m.settle(true)
	}
	// Learning the prior needs the inverse Hessian, which is dear. So the fit runs on a
	// rough rule, and again with a correction only if the full one says that it must.
	for round := 1; ; round++ {
		d := m.doubt(m.inverse())
		learned := m.learnedPrecision(d)
		if round == maxRounds || math.Abs(learned/m.precision-1) < 0.01*math.Sqrt(m.slack) {
			return m.yieldToResults(d)
		}
		m.correction = learned / m.roughPrecision()
		m.settle(fitSeat)
	}
}

// climb fits the strengths alone.
func (m *model) climb() {
	m.evaluate()
	for range maxSteps {
		if m.newtonStep() < tolerance {
			return
		}
	}
}

// settle fits the strengths, the prior, the allowance for cycles and perhaps the seat to each other.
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
		precision, cycle := m.correction*m.roughPrecision(), m.learnedCycle()
		if moved < 100*tolerance*m.slack*m.slack && max(math.Abs(precision/m.precision-1), math.Abs(cycle-m.cycle)) < 1e-3*m.slack {
			return
		}
		m.precision, m.cycle = precision, cycle
		m.evaluate()
	}
}

// learnedCycle returns the allowance at which the links' chi-square equals its degrees
// of freedom, or 0 where there are too few links to tell.
func (m *model) learnedCycle() float64 {
	if m.thin() {
		return 0
	}
	freedom, decisiveness := float64(len(m.links)-(len(m.strength)-len(m.groups))), m.decisiveness()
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
