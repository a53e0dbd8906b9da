package sprt

import (
	"math"
	"slices"
)

const (
	// MaxPath is the most points that a test's path holds.
	MaxPath = 256
	// stalePairs is how many pairs in a row may bring no new match before a test gives up.
	stalePairs = 50
)

// Bounds says what a test asks. All leads are the candidate's over the baseline.
type Bounds struct {
	Model Model `json:"model"`
	// Elo0 is the lead under the null hypothesis, and Elo1 the larger one under the alternative.
	Elo0 float64 `json:"elo0"`
	Elo1 float64 `json:"elo1"`
	// Alpha is the chance of accepting Elo1 when Elo0 is true, and Beta that of the reverse.
	Alpha float64 `json:"alpha"`
	Beta  float64 `json:"beta"`
	// TwoSided asks the same of the baseline's lead as well, with half of Alpha for each
	// bot, so that it does not matter which is which. Elo0 must not be negative.
	TwoSided bool `json:"two_sided"`
}

// Limits returns the LLR below which Elo0 is accepted, and that above which Elo1 is.
// They are a little wider than Wald's usual ones, which can err more often than asked.
func (b Bounds) Limits() (lower, upper float64) {
	alpha := b.Alpha
	if b.TwoSided {
		alpha /= 2
	}
	return math.Log(b.Beta), -math.Log(alpha)
}

// Verdict is how a test ended. It is empty until then.
type Verdict string

const (
	// Accepted means that the candidate's lead is over Elo0.
	Accepted Verdict = "accepted"
	// Reversed means that the baseline's is. Only a two-sided test can say so.
	Reversed Verdict = "reversed"
	// Rejected means that the candidate's lead is under Elo1; in a two-sided test, that either bot's is.
	Rejected Verdict = "rejected"
	// Repetitive means that the bots only repeat earlier matches, which were too few to tell.
	Repetitive Verdict = "repetitive"
	// OutOfBudget means that the matches allowed were too few to tell.
	OutOfBudget Verdict = "out-of-budget"
)

// Point is the state of a test after some pairs.
type Point struct {
	Pairs int64 `json:"pairs"`
	// LLR is, in a two-sided test, that of the bot with the better case.
	LLR float64 `json:"llr"`
}

// Test is a test in progress. A sample is a pair of matches on one seed, between which
// the two bots swap seats.
type Test struct {
	bounds Bounds
	budget int64
	now    Point
	counts [maxCells]int64
	// distinct counts the matches that were no repeats, and stale the latest pairs without one.
	distinct, stale int64
	// open holds the claims not yet rejected: Accepted, and in a two-sided test Reversed.
	open    []Verdict
	verdict Verdict
	// path holds a point for each stride pairs.
	path   []Point
	stride int64
}

// New starts a test that gives up after a budget of pairs.
func New(bounds Bounds, budget int64) *Test {
	t := &Test{bounds: bounds, budget: budget, stride: 1, open: []Verdict{Accepted}}
	if bounds.TwoSided {
		t.open = append(t.open, Reversed)
	}
	return t
}

// Verdict returns how the test ended, or "" if it has not.
func (t *Test) Verdict() Verdict { return t.verdict }

// Add counts a pair in which the candidate took from 0 to 4 half points, and of whose
// matches some, from 0 to 2, were identical to earlier ones. A test that has ended ignores it.
func (t *Test) Add(halfPoints, repeats int) {
	if t.verdict != "" {
		return
	}
	t.counts[halfPoints]++
	t.distinct += int64(2 - repeats)
	if t.stale++; repeats < 2 {
		t.stale = 0
	}
	t.weighClaims()
	t.advance()
}

func (t *Test) weighClaims() {
	lower, upper := t.bounds.Limits()
	t.now.LLR = math.Inf(-1)
	t.open = slices.DeleteFunc(t.open, func(claim Verdict) bool {
		counts := t.weighted()
		if claim == Reversed {
			slices.Reverse(counts[:])
		}
		llr := Counts(counts[:]).LLR(t.bounds.Model, t.bounds.Elo0, t.bounds.Elo1)
		if t.now.LLR = max(t.now.LLR, llr); llr >= upper {
			t.verdict = claim
		}
		return llr <= lower
	})
}

// Skip spends a pair of the budget that gave no result.
func (t *Test) Skip() {
	if t.verdict == "" {
		t.advance()
	}
}

// weighted returns the counts with the weight of the different matches only. Dropping
// the repeats instead would hide a bot that often loses in the very same way.
func (t *Test) weighted() (counts [maxCells]float64) {
	weight := float64(t.distinct) / float64(max(2*t.samples(), 1))
	for i, count := range t.counts {
		counts[i] = weight * float64(count)
	}
	return counts
}

func (t *Test) samples() (sum int64) {
	for _, count := range t.counts {
		sum += count
	}
	return sum
}

func (t *Test) advance() {
	t.now.Pairs++
	switch {
	case t.verdict != "":
	case len(t.open) == 0:
		t.verdict = Rejected
	case t.stale >= stalePairs:
		t.verdict = Repetitive
	case t.now.Pairs >= t.budget:
		t.verdict = OutOfBudget
	}
	if t.now.Pairs%t.stride != 0 {
		return
	}
	if t.path = append(t.path, t.now); len(t.path) == MaxPath {
		t.stride *= 2
		t.path = slices.DeleteFunc(t.path, func(p Point) bool { return p.Pairs%t.stride != 0 })
	}
}
