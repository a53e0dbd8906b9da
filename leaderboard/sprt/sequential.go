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
	// Faulty means that the pairs without a fault do not bear out what all the pairs show.
	Faulty Verdict = "faults"
)

// Point is the state of a test after some pairs.
type Point struct {
	Pairs int64 `json:"pairs"`
	// LLR is, in a two-sided test, that of the bot with the better case.
	LLR float64 `json:"llr"`
	// Estimate is the candidate's lead.
	Estimate
}

// Fault is a rival's timeout, crash or other fault in one match.
type Fault struct {
	// Bot is 0 for the candidate and 1 for the baseline.
	Bot  int
	Kind string
}

// Test is a test in progress. A sample is a pair of matches on one seed, between which
// the two bots swap seats.
//
// Faults lose matches, but say nothing of strength. Leaving them out would favour a bot that
// crashes when it is losing. So a verdict that they may have helped must be reached twice:
// on all pairs, and on the pairs without a fault.
type Test struct {
	bounds        Bounds
	budget, pairs int64
	// clean leaves out the pairs with a fault. It is nil until there is one.
	all, clean *evidence
	// faults counts each bot's by kind.
	faults  [2]map[string]int64
	verdict Verdict
	// path holds a point for each stride pairs.
	path   []Point
	stride int64
}

// New starts a test that gives up after a budget of pairs.
func New(bounds Bounds, budget int64) *Test {
	return &Test{bounds: bounds, budget: budget, stride: 1, all: newEvidence(bounds), faults: [2]map[string]int64{{}, {}}}
}

// Verdict returns how the test ended, or "" if it has not.
func (t *Test) Verdict() Verdict { return t.verdict }

// Add counts a pair in which the candidate took from 0 to 4 half points, and of whose
// matches some, from 0 to 2, were identical to earlier ones. A test that has ended ignores it.
func (t *Test) Add(halfPoints, repeats int, faults ...Fault) {
	if t.verdict != "" {
		return
	}
	for _, fault := range faults {
		t.faults[fault.Bot][fault.Kind]++
	}
	switch {
	case len(faults) > 0:
		if t.clean == nil {
			t.clean = t.all.clone()
		}
		t.clean.stale++
	case t.clean != nil:
		t.clean.add(t.bounds, halfPoints, repeats)
	}
	t.all.add(t.bounds, halfPoints, repeats)
	t.advance()
}

// Skip spends a pair of the budget that gave no result.
func (t *Test) Skip() {
	if t.verdict == "" {
		t.advance()
	}
}

// needsConfirming reports whether all pairs have reached a verdict that faults may have helped.
func (t *Test) needsConfirming() bool {
	byCandidate, byBaseline := len(t.faults[0]) > 0, len(t.faults[1]) > 0
	switch t.all.verdict {
	case Accepted:
		return byBaseline
	case Reversed:
		return byCandidate
	case Rejected:
		return byCandidate || byBaseline && t.bounds.TwoSided
	}
	return false
}

func (t *Test) judge() Verdict {
	spent := t.pairs >= t.budget
	switch {
	case t.needsConfirming() && t.clean.verdict != t.all.verdict:
		if t.clean.verdict != "" || t.clean.stale >= stalePairs || spent {
			return Faulty
		}
	case t.all.verdict != "":
		return t.all.verdict
	case t.all.stale < stalePairs && !spent:
	case t.clean != nil && t.clean.pairs() == 0:
		return Faulty
	case t.all.stale >= stalePairs:
		return Repetitive
	default:
		return OutOfBudget
	}
	return ""
}

func (t *Test) advance() {
	t.pairs++
	t.verdict = t.judge()
	if t.pairs%t.stride != 0 {
		return
	}
	t.path = append(t.path, t.point())
	if len(t.path) == MaxPath {
		t.stride *= 2
		t.path = slices.DeleteFunc(t.path, func(p Point) bool { return p.Pairs%t.stride != 0 })
	}
}

// point has the LLR that the test is waiting for.
func (t *Test) point() Point {
	point := Point{Pairs: t.pairs, LLR: t.all.llr, Estimate: t.all.estimate()}
	if t.needsConfirming() {
		point.LLR = t.clean.llr
	}
	return point
}
