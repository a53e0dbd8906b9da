package sprt

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// Status is all that there is to show of a test.
type Status struct {
	Bounds
	Point
	Estimate
	Verdict Verdict `json:"verdict"`
	// Lower and Upper are the limits of the LLR.
	Lower float64 `json:"lower"`
	Upper float64 `json:"upper"`
	// Counts holds the pairs in which the candidate took 0, 0.5, 1, 1.5 and 2 points.
	Counts [maxCells]int64 `json:"counts"`
	// Matches counts the matches in those pairs, and Distinct the ones that were no repeats.
	Matches  int64 `json:"matches"`
	Distinct int64 `json:"distinct"`
	// Path holds up to [MaxPath] evenly spaced points, and ends with the latest.
	Path []Point `json:"path"`
}

// Status returns the test as it is now.
func (t *Test) Status() Status {
	s := Status{
		Bounds: t.bounds, Point: t.now, Verdict: t.verdict, Counts: t.counts,
		Matches: 2 * t.samples(), Distinct: t.distinct, Path: append([]Point{}, t.path...),
	}
	s.Lower, s.Upper = t.bounds.Limits()
	if t.now.Pairs%t.stride != 0 {
		s.Path = append(s.Path, t.now)
	}
	// Two imagined pairs at each end keep the interval open when all results are alike.
	const imagined = 2
	counts := t.weighted()
	padded := slices.Clone(counts[:])
	padded[0] += imagined
	padded[maxCells-1] += imagined
	s.Estimate = Counts(padded).Estimate()
	s.Elo = Counts(counts[:]).Estimate().Elo
	s.Low, s.High = min(s.Low, s.Elo), max(s.High, s.Elo)
	return s
}

// Sweep says which bot has won every match, or returns "". After a sweep, Elo is no estimate.
func (s Status) Sweep(candidate, baseline string) string {
	switch pairs := s.Matches / 2; {
	case pairs == 0:
	case s.Counts[maxCells-1] == pairs:
		return candidate + " has won every match"
	case s.Counts[0] == pairs:
		return baseline + " has won every match"
	}
	return ""
}

// Sentence says what the test has shown of the two bots, and no more.
func (s Status) Sentence(candidate, baseline string) string {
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
	} else if sweep := s.Sweep(candidate, baseline); sweep != "" && s.Low <= 0 && s.High >= 0 {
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
	case s.Verdict == OutOfBudget:
		return fmt.Sprintf("Cannot tell whether %s or %s is stronger within the budget: after %d matches %s.", leader, trailer, s.Matches, measured)
	}
	return fmt.Sprintf("No verdict yet: after %d matches %s.", s.Matches, measured)
}

func (s Status) rejection(leader, trailer string) string {
	switch {
	case s.TwoSided:
		return fmt.Sprintf("Neither %s nor %s is stronger by as much as %s", leader, trailer, s.amount(s.Elo1))
	case s.Elo1 > 0:
		return fmt.Sprintf("%s is not stronger than %s by as much as %s", leader, trailer, s.amount(s.Elo1))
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
