package format

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/botarena/botarena/internal/repeats"
)

// A final test takes one part in this many of the budget, up to mostTestPairs.
const testShare, mostTestPairs = 10, 10_000

// finalTest plays the values that a search has found, as side 0, against those that it began with.
// Its length is fixed and its seeds are new, so the search's luck is no part of its result.
type finalTest struct {
	// start and end are the numbers of pairs before it and after it.
	start, end int64
	// values and params, which are by side, are set once the search has come this far.
	values       []float64
	params       [2]json.RawMessage
	againstField bool

	// These sum the pairs so far.
	pairs, leads, squares, scores float64
	// distinct counts the matches that were no repeats.
	distinct float64
	seen     map[seating]bool
	guesser  repeats.Guesser
}

// finalTests returns a test for the end of each budget. It takes at most half of what its budget adds.
func finalTests(earlier []int, budget int) (tests []*finalTest) {
	var before int64
	for _, matches := range append(slices.Clone(earlier), budget) {
		if end := int64(matches / 2); end > before {
			pairs := max(min(end/testShare, (end-before)/2, mostTestPairs), 1)
			tests, before = append(tests, &finalTest{start: end - pairs, end: end}), end
		}
	}
	return tests
}

// KeepFinalTest returns the [Field.EarlierBudgets] of a search whose budget is raised after some
// matches. The old budget joins them if its test has begun, since those matches are no trials.
func KeepFinalTest(earlier []int, budget int, played int64) []int {
	if tests := finalTests(earlier, budget); played >= 2*tests[len(tests)-1].start {
		return append(slices.Clone(earlier), budget)
	}
	return earlier
}

// seating tells apart two matches that have the same moves.
type seating struct {
	fingerprint uint64
	seats       string
}

// watch counts a match if it is new. The ledger cannot tell, since both candidates are one entrant.
func (f *finalTest) watch(result Result, sides []int) {
	result.Seats = slices.Clone(result.Seats)
	for seat, side := range sides {
		if side != fieldSide {
			result.Seats[seat] = -1 - side
		}
	}
	if f.seen == nil {
		f.seen = map[seating]bool{}
	}
	key := seating{result.Fingerprint, fmt.Sprint(result.Seats)}
	result.Repeat, f.seen[key] = f.seen[key] && result.Fingerprint != 0, true
	if !result.isRepeat(&f.guesser) {
		f.distinct++
	}
}

func (f *finalTest) add(scores [2]float64) {
	lead := scores[0] - scores[1]
	f.pairs, f.leads, f.squares, f.scores = f.pairs+1, f.leads+lead, f.squares+lead*lead, f.scores+(scores[0]+scores[1])/2
}

// elo converts a lead in score.
func (f *finalTest) elo(lead float64) float64 {
	fromScore := func(score float64) float64 { return -400 * math.Log10(1/min(max(score, 0.001), 0.999)-1) }
	if !f.againstField {
		return fromScore(0.5 + lead/2)
	}
	return fromScore(f.scores/f.pairs+lead/2) - fromScore(f.scores/f.pairs-lead/2)
}

// describe returns nil before the first pair.
func (f *finalTest) describe() *TuningTest {
	if f.pairs == 0 {
		return nil
	}
	// As in a sequential test, repeats lower the weight of all pairs, and two imagined ones
	// at each end keep the interval open when all results are alike.
	const imagined = 4
	weight := min(f.distinct/2/f.pairs, 1)
	pairs := weight*f.pairs + imagined
	lead, mean := f.leads/f.pairs, weight*f.leads/pairs
	margin := 1.96 * math.Sqrt(((weight*f.squares+imagined)/pairs-mean*mean)/pairs)
	tenths := func(lead float64) float64 { return math.Round(10*f.elo(lead))/10 + 0 }
	test := &TuningTest{
		Matches: Span{2*f.start + 1, 2 * (f.start + int64(f.pairs))},
		Elo:     tenths(lead), EloLow: tenths(min(mean-margin, lead)), EloHigh: tenths(max(mean+margin, lead)),
	}
	switch {
	case int64(f.pairs) < f.end-f.start:
	case test.EloLow > 0:
		test.Verdict = TunedStronger
	case test.EloHigh < 0:
		test.Verdict = TunedWeaker
	default:
		test.Verdict = TunedUnclear
	}
	return test
}

// sentence says how a finished test ended.
func (f *finalTest) sentence() string {
	test := f.describe()
	elo, low, high := int(math.Round(test.Elo)), int(math.Round(test.EloLow)), int(math.Round(test.EloHigh))
	lead := fmt.Sprintf("%+d Elo (%+d to %+d)", elo, low, high)
	// A clean sweep puts no limit on the lead.
	switch f.leads {
	case f.pairs:
		lead = fmt.Sprintf("at least %+d Elo", low)
	case -f.pairs:
		lead = fmt.Sprintf("at most %+d Elo", high)
	}
	lead += fmt.Sprintf(" in %d fresh matches", 2*int64(f.pairs))
	sentence := "The test cannot tell the tuned values from the start: " + lead + "."
	if test.Verdict != TunedUnclear {
		sentence = "The tuned values are " + test.Verdict + " than the start: " + lead + "."
	}
	switch score := f.scores / f.pairs; {
	case f.guesser.AllAlike():
		sentence += allAlike
	case f.distinct < f.pairs:
		sentence += fmt.Sprintf(" Only %.0f of them were different matches.", f.distinct)
	case f.againstField && math.Abs(score-0.5) > 0.45:
		sentence += fmt.Sprintf(" Both took about %.0f%% of the points from this field, so it says little; tune by self-play.", 100*score)
	case f.squares == 0:
		sentence += " Every pair of matches was level, so check that the bot uses its parameters."
	}
	return sentence
}
