package tuner

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// The prior has two layers. A bot is of some unknown kind: its parameters matter much or little,
// alike or unlike, and start near their best or far from it. Each parameter then has a bend and a
// distance of its own, drawn as that kind says. So what one parameter shows helps with the others.
const (
	bendSteps, distanceSteps = 22, 5
	// usualSkew is the standard deviation of a skew, as a multiple of the bend.
	usualSkew = 0.6
)

var (
	// distances are standard deviations of a peak's offset from the start.
	distances = [distanceSteps]float64{0.01, 0.03, 0.08, 0.22, 0.6}
	// With no draws, bends run from a loss of 2 Elo over the whole range to one of four million.
	logBends = floats.Span(make([]float64, bendSteps), -5, 9.7)
	bends    = tabulate(bendSteps, func(k int) float64 { return math.Exp(logBends[k]) })

	bendKinds, distanceKinds = newBendKinds(), newDistanceKinds()
)

// kind gives a chance to each step of a grid. Its own chance is in proportion to its weight.
type kind struct {
	weight  float64
	chances []float64
}

func newKind(weight float64, odds []float64) kind {
	floats.Scale(1/floats.Sum(odds), odds)
	return kind{weight, odds}
}

func square(x float64) float64 { return x * x }

func tabulate(steps int, at func(step int) float64) []float64 {
	values := make([]float64, steps)
	for step := range values {
		values[step] = at(step)
	}
	return values
}

func newBendKinds() (kinds []kind) {
	for typical := -3.0; typical <= 7; typical++ {
		// Student's t leaves room for one parameter that is unlike all the others.
		around := func(spread float64) []float64 {
			return tabulate(bendSteps, func(k int) float64 { return math.Pow(1+square((logBends[k]-typical)/spread)/7, -4) })
		}
		halfUseless := around(1.5)
		halfUseless[0] += floats.Sum(halfUseless)
		weight := math.Exp(-typical * typical / 18)
		kinds = append(kinds, newKind(weight, around(0.6)), newKind(weight, around(1.5)), newKind(weight, halfUseless))
	}
	return kinds
}

func newDistanceKinds() (kinds []kind) {
	for typical, weight := range [distanceSteps]float64{0.03, 0.1, 0.25, 0.625, 0.15} {
		kinds = append(kinds, newKind(weight, tabulate(distanceSteps, func(j int) float64 { return math.Pow(0.04, math.Abs(float64(j-typical))) })))
	}
	return kinds
}
