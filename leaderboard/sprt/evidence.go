package sprt

import (
	"math"
	"slices"
)

// evidence is some pairs, and what they show.
type evidence struct {
	counts [maxCells]int64
	// distinct counts the matches that were no repeats, and stale the latest pairs without one.
	distinct, stale int64
	// open holds the claims not yet rejected: Accepted, and in a two-sided test Reversed.
	open []Verdict
	// llr and verdict stay as they are once there is a verdict.
	llr     float64
	verdict Verdict
}

func newEvidence(bounds Bounds) *evidence {
	if bounds.TwoSided {
		return &evidence{open: []Verdict{Accepted, Reversed}}
	}
	return &evidence{open: []Verdict{Accepted}}
}

func (e *evidence) clone() *evidence {
	clone := *e
	clone.open = slices.Clone(e.open)
	return &clone
}

func (e *evidence) add(bounds Bounds, halfPoints, repeats int) {
	e.counts[halfPoints]++
	e.distinct += int64(2 - repeats)
	e.stale++
	if repeats < 2 {
		e.stale = 0
	}
	if e.verdict == "" {
		e.weighClaims(bounds)
	}
}

func (e *evidence) weighClaims(bounds Bounds) {
	lower, upper := bounds.Limits()
	e.llr = math.Inf(-1)
	e.open = slices.DeleteFunc(e.open, func(claim Verdict) bool {
		counts := e.weighted()
		if claim == Reversed {
			slices.Reverse(counts[:])
		}
		llr := Counts(counts[:]).LLR(bounds.Model, bounds.Elo0, bounds.Elo1)
		e.llr = max(e.llr, llr)
		if llr >= upper {
			e.verdict = claim
		}
		return llr <= lower
	})
	if len(e.open) == 0 {
		e.verdict = Rejected
	}
}

// weighted returns the counts with the weight of the different matches only. Dropping
// the repeats instead would hide a bot that often loses in the very same way.
func (e *evidence) weighted() (counts [maxCells]float64) {
	weight := float64(e.distinct) / float64(max(2*e.pairs(), 1))
	for i, count := range e.counts {
		counts[i] = weight * float64(count)
	}
	return counts
}

func (e *evidence) pairs() (sum int64) {
	for _, count := range e.counts {
		sum += count
	}
	return sum
}

func (e *evidence) estimate() Estimate {
	// Two imagined pairs at each end keep the interval open when all results are alike.
	const imagined = 2
	counts := e.weighted()
	padded := counts
	padded[0] += imagined
	padded[maxCells-1] += imagined
	estimate := Counts(padded[:]).Estimate()
	estimate.Elo = Counts(counts[:]).Estimate().Elo
	estimate.Low, estimate.High = min(estimate.Low, estimate.Elo), max(estimate.High, estimate.Elo)
	return estimate
}
