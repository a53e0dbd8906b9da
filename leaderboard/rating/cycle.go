package rating

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// maxCycle is an allowance at which results say next to nothing.
const maxCycle = 800 / unit

// learnedCycle returns the allowance for results that no single scale explains: the one at
// which the links' chi-square equals its degrees of freedom, or 0 if chance explains them.
func (m *model) learnedCycle() float64 {
	freedom, decisiveness := max(float64(len(m.links))-m.roughlyDetermined(), 1), m.decisiveness()
	// The chi-square is convex and falling in the variance, so Newton's method climbs
	// to the root from below without passing it.
	var variance float64
	for step := range maxSteps {
		var chiSquare, slope float64
		for i := range m.links {
			residual, information := m.links[i].totalResidual(), m.links[i].totalInformation()
			inverse := 1 / (decisiveness + information*variance)
			term := residual * residual * inverse
			chiSquare += term / information
			slope += term * inverse
		}
		// One upset in a lopsided pair inflates the chi-square, and single games the deviance, so both must agree.
		if step == 0 && (byChance(chiSquare, freedom) || byChance(m.deviance()/decisiveness, freedom)) {
			return 0
		}
		if chiSquare < freedom*(1+1e-6) || variance > maxCycle*maxCycle {
			break
		}
		variance += (chiSquare - freedom) / slope
	}
	return min(math.Sqrt(variance), maxCycle)
}

// byChance reports whether chance gives so large a chi-square more than once in a hundred times.
func byChance(chiSquare, freedom float64) bool {
	return chiSquare <= freedom || distuv.ChiSquared{K: freedom}.Survival(chiSquare) > 0.01
}

// deviance returns twice the log-likelihood that would be gained if each link had a gap of its own.
func (m *model) deviance() float64 {
	term := func(observed, residual float64) float64 {
		if observed <= 0 {
			return 0
		}
		return 2 * observed * math.Log(observed/(observed-residual))
	}
	var sum float64
	for i := range m.links {
		l := &m.links[i]
		sum += term(l.totalPoints(), l.totalResidual()) + term(l.totalGames()-l.totalPoints(), -l.totalResidual())
	}
	return sum
}
