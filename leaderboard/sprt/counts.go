// Package sprt tells which of two bots is stronger with a sequential probability ratio
// test, which may look after every result and still keeps its error rates. It is pure.
package sprt

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/botarena/botarena/leaderboard/rating"
)

// Model is the unit of a test's bounds.
type Model string

const (
	// Logistic is ordinary Elo, in which a lead of 400 means odds of 10 to 1.
	Logistic Model = "logistic"
	// Normalized Elo measures a lead against the spread of the results, so that a test
	// takes as many games however often they are drawn.
	Normalized Model = "normalized"
)

// Counts holds how often each score came up, from worst to best. It has three cells
// for single games, or five for pairs of games worth 0, 0.5, 1, 1.5 and 2 points.
type Counts []float64

const (
	maxCells = 5
	// emptyCell stands in for a count of 0, so that every hypothesis can be fitted.
	emptyCell = 0.001
	// normalizedUnit is the normalized Elo of a lead of one standard deviation a game.
	normalizedUnit = 800 / math.Ln10
)

// distribution gives a probability to each of some evenly spaced scores from 0 to 1.
type distribution struct {
	cells int
	p     [maxCells]float64
}

func (d *distribution) score(cell int) float64 { return float64(cell) / float64(d.cells-1) }

// games returns the number of games in a sample.
func (d *distribution) games() float64 { return float64(d.cells-1) / 2 }

func (d *distribution) moments() (mean, variance float64) {
	for i, p := range d.p[:d.cells] {
		mean += p * d.score(i)
	}
	for i, p := range d.p[:d.cells] {
		variance += p * (d.score(i) - mean) * (d.score(i) - mean)
	}
	return mean, variance
}

func (c Counts) observed() (d distribution, samples float64) {
	d.cells = len(c)
	for i, count := range c {
		d.p[i] = count
		if count == 0 {
			d.p[i] = emptyCell
		}
		samples += d.p[i]
	}
	for i := range c {
		d.p[i] /= samples
	}
	return d, samples
}

// LLR returns the exact generalised log-likelihood ratio of a lead of elo1 to one of elo0.
func (c Counts) LLR(model Model, elo0, elo1 float64) float64 {
	seen, samples := c.observed()
	null, alternative := seen.nearest(model, elo0), seen.nearest(model, elo1)
	var sum float64
	for i := range c {
		sum += seen.p[i] * math.Log(alternative.p[i]/null.p[i])
	}
	return samples * sum
}

// nearest returns the likeliest distribution among those with the given lead.
func (d *distribution) nearest(model Model, elo float64) distribution {
	var constraint [maxCells]float64
	if model != Normalized || elo == 0 {
		expected := rating.Expected(elo)
		for i := range d.cells {
			constraint[i] = d.score(i) - expected
		}
		return d.tilt(constraint[:d.cells])
	}
	// The constraint depends on the answer's own spread, so the two are found in turns.
	lead := math.Sqrt(d.games()) * elo / normalizedUnit
	q := distribution{cells: d.cells}
	for i := range q.cells {
		q.p[i] = 1 / float64(q.cells)
	}
	for range 10 {
		mean, variance := q.moments()
		for i := range d.cells {
			away := d.score(i) - mean
			constraint[i] = d.score(i) - 0.5 - lead*math.Sqrt(variance)*(1+away*away/variance)/2
		}
		next, moved := d.tilt(constraint[:d.cells]), 0.0
		for i := range d.cells {
			moved = max(moved, math.Abs(next.p[i]-q.p[i]))
		}
		q = next
		if moved < 1e-9 {
			break
		}
	}
	return q
}

// tilt returns the likeliest distribution under which the constraint, which has values
// of both signs, has a mean of zero. It uses Newton's method, kept inside a bracket.
func (d *distribution) tilt(constraint []float64) distribution {
	low, high := math.Inf(-1), math.Inf(1)
	for _, c := range constraint {
		if c > 0 {
			low = max(low, -1/c)
		} else if c < 0 {
			high = min(high, -1/c)
		}
	}
	q, x := distribution{cells: d.cells}, 0.0
	for range 200 {
		var mean, slope float64
		for i, c := range constraint {
			factor := 1 / (1 + x*c)
			q.p[i] = d.p[i] * factor
			mean += q.p[i] * c
			slope += q.p[i] * c * c * factor
		}
		if mean > 0 {
			low = x
		} else {
			high = x
		}
		next := x + mean/slope
		if math.Abs(mean) < 1e-15 || next == x {
			break
		}
		x = next
		if x <= low || x >= high {
			x = (low + high) / 2
		}
	}
	return q
}

// Estimate is a lead in logistic Elo, with its 95% interval. It makes no allowance for
// stopping early.
type Estimate struct {
	Elo  float64 `json:"elo"`
	Low  float64 `json:"elo_low"`
	High float64 `json:"elo_high"`
	// LOS is the likelihood of superiority, from 0 to 1.
	LOS float64 `json:"los"`
}

// extremeScore is how near to 0 or 1 a score can be told from them: about 1200 Elo.
const extremeScore = 0.001

// Estimate returns the lead that the counts show. Its interval collapses if all results are alike.
func (c Counts) Estimate() Estimate {
	seen, samples := c.observed()
	mean, variance := seen.moments()
	deviation := math.Sqrt(variance / samples)
	margin := distuv.UnitNormal.Quantile(0.975) * deviation
	return Estimate{lead(mean), lead(mean - margin), lead(mean + margin), distuv.UnitNormal.CDF((mean - 0.5) / deviation)}
}

func lead(score float64) float64 {
	return -400 * math.Log10(1/min(max(score, extremeScore), 1-extremeScore)-1)
}
