package rating

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

const (
	// plainPrecision is the least precision of any prior. It moves no finite maximum by 0.001 Elo,
	// and stands in for one at infinity.
	plainPrecision = 1e-7

	maxSteps  = 200
	maxRounds = 20
	// tolerance is the move, about 0.0002 Elo, at which the strengths have settled.
	tolerance = 1e-6
	// nearSlack loosens the tolerances of a fit that starts from an earlier one.
	nearSlack = 50
)

// fit finds the strengths, and returns their posterior.
func (m *model) fit(options Options) *posterior {
	if options.Plain {
		m.fitStrengths()
		return &posterior{inverse: m.inverse(), skew: make([]float64, len(m.links))}
	}

	m.precision, m.correction = 1/(priorSpread*priorSpread), 1
	if near := options.Near; near != nil && len(near.Bots) == len(m.strength) {
		copy(m.strength, near.model.strength)
		m.centre(m.strength)
		m.precision, m.correction, m.cycle, m.slack = near.model.precision, near.model.correction, near.model.cycle, nearSlack
	}
	m.evaluate()
	m.fitJointly(false, true)
	fitSeat := options.FirstSeatIsA && options.Seats <= 2 && m.seatEvidence().clear()
	if fitSeat {
		m.fitJointly(true, true)
	}
	// Learning the prior needs the inverse Hessian, which is slow. So the fit runs on a
	// rough rule, and again with a correction only if the full one says that it must.
	var last, below, above guess
	fitPrior := true
	for round := 1; ; round++ {
		p := m.posterior(m.inverse())
		learned := m.learnedPrecision(p)
		if round == maxRounds || math.Abs(learned/m.precision-1) < 0.01*math.Sqrt(m.slack) {
			return p
		}
		m.correction = learned / m.roughPrecision()
		now := guess{math.Log(m.precision), math.Log(learned / m.precision)}
		if now.miss > 0 {
			below = now
		} else {
			above = now
		}
		// In a large knockout the rough rule overshoots by as much each time. The precision
		// is then found between the latest guesses on either side, by false position.
		fitPrior, last = fitPrior && now.miss*last.miss >= -last.miss*last.miss/2, now
		if !fitPrior {
			m.precision = math.Exp(below.at + (above.at-below.at)*below.miss/(below.miss-above.miss))
			m.evaluate()
		}
		m.fitJointly(fitSeat, fitPrior)
	}
}

// guess is a precision of the prior, and how far the learned one lies above it. Both are logarithms.
type guess struct{ at, miss float64 }

// fitStrengths fits the strengths alone.
func (m *model) fitStrengths() {
	m.evaluate()
	for range maxSteps {
		if m.newtonStep() < tolerance {
			return
		}
	}
}

// fitJointly fits the strengths, the allowance for cycles, and perhaps the seat and the prior to each other.
func (m *model) fitJointly(fitSeat, fitPrior bool) {
	for range maxSteps {
		moved := m.newtonStep()
		if fitSeat {
			moved = max(moved, m.seatStep())
		}
		// The prior and cycles are judged only from strengths that are nearly right.
		if moved > 0.1 {
			continue
		}
		precision, cycle := m.precision, m.learnedCycle()
		if fitPrior {
			precision = m.correction * m.roughPrecision()
		}
		if moved < 100*tolerance*m.slack*m.slack && max(math.Abs(precision/m.precision-1), math.Abs(cycle-m.cycle)) < 1e-3*m.slack {
			return
		}
		m.precision, m.cycle = precision, cycle
		m.evaluate()
	}
}

// newtonStep moves the strengths towards the maximum, and returns the largest change
// that it wanted in a link's gap.
func (m *model) newtonStep() float64 {
	gradient := m.priorPull()
	floats.Scale(-1, gradient)
	for i := range m.links {
		l := &m.links[i]
		gradient[l.a] += l.cycleWeight * l.totalResidual()
		gradient[l.b] -= l.cycleWeight * l.totalResidual()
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
