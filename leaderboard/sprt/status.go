package sprt

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Status is all that there is to show of a test.
type Status struct {
	Bounds
	Point
	Verdict Verdict `json:"verdict"`
	// Lower and Upper are the limits of the LLR.
	Lower float64 `json:"lower"`
	Upper float64 `json:"upper"`
	// Counts holds the pairs in which the candidate took 0, 0.5, 1, 1.5 and 2 points.
	Counts [maxCells]int64 `json:"counts"`
	// Matches counts the matches in those pairs, and Distinct the ones that were no repeats.
	Matches  int64 `json:"matches"`
	Distinct int64 `json:"distinct"`
	// Faults counts the candidate's and the baseline's matches with each kind of fault.
	Faults [2]map[string]int64 `json:"faults"`
	// CleanMatches counts the matches in the pairs without any.
	CleanMatches int64 `json:"clean_matches"`
	// Path holds up to [MaxPath] evenly spaced points, and ends with the latest.
	Path []Point `json:"path"`
}

// Status returns the test as it is now.
func (t *Test) Status() Status {
	s := Status{
		Bounds: t.bounds, Point: t.point(), Verdict: t.verdict, Counts: t.all.counts,
		Matches: 2 * t.all.pairs(), Distinct: t.all.distinct, Path: slices.Clone(t.path),
		Faults: [2]map[string]int64{maps.Clone(t.faults[0]), maps.Clone(t.faults[1])}, CleanMatches: 2 * cmp.Or(t.clean, t.all).pairs(),
	}
	s.Lower, s.Upper = t.bounds.Limits()
	if t.pairs%t.stride != 0 {
		s.Path = append(s.Path, s.Point)
	}
	return s
}

// sweep says which bot has won every match, or returns "". After a sweep, Elo is no estimate.
func (s Status) sweep(candidate, baseline string) string {
	switch pairs := s.Matches / 2; {
	case pairs == 0:
	case s.Counts[maxCells-1] == pairs:
		return candidate + " has won every match"
	case s.Counts[0] == pairs:
		return baseline + " has won every match"
	}
	return ""
}

// Progress says in a short line who leads a running test, and how sure that is.
func (s Status) Progress(candidate, baseline string) string {
	leader, sure := candidate, s.LOS
	if s.Elo < 0 {
		leader, sure = baseline, 1-s.LOS
	}
	// Rounding down never shows a lead as certain.
	state := fmt.Sprintf("%s leads by %d Elo, %d%% sure", leader, whole(math.Abs(s.Elo)), min(int(100*sure), 99))
	if sweep := s.sweep(candidate, baseline); sweep != "" {
		state = sweep
	} else if whole(s.Elo) == 0 {
		state = "the bots are level"
	}
	if s.CleanMatches < s.Matches {
		state += ", with faults"
	}
	return fmt.Sprintf("%s; LLR %.2f (%.2f to %.2f)", state, s.LLR, s.Lower, s.Upper)
}

// Meanings says in a few words what reaching each limit of the LLR shows.
func (b Bounds) Meanings(candidate, baseline string) (lower, upper string) {
	switch {
	case b.TwoSided:
		return "no gap of " + b.amount(b.Elo1), "one bot is stronger"
	case b.Elo0 < 0:
		return b.rejection(candidate, baseline), fmt.Sprintf("%s is not %s weaker", candidate, b.amount(-b.Elo0))
	}
	return fmt.Sprintf("%s is not %s stronger", candidate, b.amount(b.Elo1)), candidate + " is stronger"
}

// Sentence says what the test has shown of the two bots and no more, and then what faults they had.
func (s Status) Sentence(candidate, baseline string) string {
	sentence := s.finding(candidate, baseline)
	for bot, name := range []string{candidate, baseline} {
		var kinds []string
		var total int64
		for _, kind := range slices.Sorted(maps.Keys(s.Faults[bot])) {
			kinds = append(kinds, fmt.Sprintf("%s: %d", kind, s.Faults[bot][kind]))
			total += s.Faults[bot][kind]
		}
		if total > 0 {
			sentence += fmt.Sprintf(" %s had a fault in %d of %d matches (%s).", name, total, s.Matches, strings.Join(kinds, ", "))
		}
	}
	return sentence
}

func (s Status) finding(candidate, baseline string) string {
	sure := percent(1 - s.Alpha)
	leader, trailer, gap := candidate, baseline, s.Estimate
	// A two-sided test reads the same whichever bot is the candidate.
	if s.TwoSided && (s.Verdict == Reversed || s.Verdict != Accepted && s.Elo < 0) {
		leader, trailer, gap = baseline, candidate, Estimate{Elo: -s.Elo, Low: -s.High, High: -s.Low}
	}
	measured := fmt.Sprintf("%s leads by %s", leader, gap.words())
	if math.Round(gap.Elo) < 0 {
		measured = fmt.Sprintf("%s trails by %s", leader, Estimate{Elo: -gap.Elo, Low: -gap.High, High: -gap.Low}.words())
	}
	if s.Matches == 0 {
		measured = "there is nothing to go by"
	} else if sweep := s.sweep(candidate, baseline); sweep != "" && s.Low <= 0 && s.High >= 0 {
		measured = sweep
	}
	switch {
	case (s.Verdict == Accepted || s.Verdict == Reversed) && s.Elo0 >= 0:
		return fmt.Sprintf("%s is stronger than %s by %s, with %s confidence after %d matches.", leader, trailer, gap.words(), sure, s.Matches)
	case s.Verdict == Accepted:
		return fmt.Sprintf("%s is not %s weaker than %s, with %s confidence after %d matches: %s.", leader, s.amount(-s.Elo0), trailer, sure, s.Matches, measured)
	case s.Verdict == Rejected:
		return fmt.Sprintf("%s, with %s confidence after %d matches: %s.", s.rejection(leader, trailer), percent(1-s.Beta), s.Matches, measured)
	case s.Verdict == Repetitive:
		return fmt.Sprintf("Cannot tell whether %s or %s is stronger: they repeat themselves, with only %d different matches in %d, so give the bots or the start some randomness.",
			leader, trailer, s.Distinct, s.Matches)
	case s.Verdict == Faulty:
		return fmt.Sprintf("Cannot tell whether %s or %s is stronger: faults decide the result, so fix them and compare again.", leader, trailer)
	case s.Verdict == OutOfBudget:
		return fmt.Sprintf("Cannot tell whether %s or %s is stronger within the budget: after %d matches %s.", leader, trailer, s.Matches, measured)
	}
	return fmt.Sprintf("No verdict yet: after %d matches %s.", s.Matches, measured)
}

func (b Bounds) rejection(leader, trailer string) string {
	switch {
	case b.TwoSided:
		return fmt.Sprintf("Neither %s nor %s is stronger by as much as %s", leader, trailer, b.amount(b.Elo1))
	case b.Elo1 > 0:
		return fmt.Sprintf("%s is not stronger than %s by as much as %s", leader, trailer, b.amount(b.Elo1))
	}
	return fmt.Sprintf("%s is weaker than %s", leader, trailer)
}

func (b Bounds) amount(elo float64) string {
	if b.Model == Normalized {
		return fmt.Sprintf("%g normalized Elo", elo)
	}
	return fmt.Sprintf("%g Elo", elo)
}

// words gives only the lower end of an interval whose upper end the results cannot bound.
func (e Estimate) words() string {
	if e.High > lead(1)-1 && e.Low > 0 {
		return fmt.Sprintf("at least %d Elo", whole(e.Low))
	}
	return fmt.Sprintf("about %d Elo (%d to %d)", whole(e.Elo), whole(e.Low), whole(e.High))
}

func whole(elo float64) int { return int(math.Round(elo)) }

func percent(share float64) string { return strconv.FormatFloat(100*share, 'g', 8, 64) + "%" }
