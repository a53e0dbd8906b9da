package format

import (
	"cmp"
	"slices"

	"github.com/botarena/botarena/internal/tuner"
)

// Structure is how a tournament stands in its format's own terms. Bots are given by name.
type Structure struct {
	Status string `json:"status,omitempty"`
	// Stages holds those that have begun. Most formats have just one.
	Stages []Stage `json:"stages"`
	// Places ranks every bot, over all stages. Without it, bots rank by Elo.
	Places []Place `json:"places,omitempty"`
}

// Champion returns the bot that holds first place alone, or "".
func (s *Structure) Champion() string {
	if len(s.Places) < 2 || s.Places[0].Rank == s.Places[1].Rank {
		return ""
	}
	return s.Places[0].Bot
}

// Stage is what there is to show of one format.
type Stage struct {
	Kind   string `json:"kind"`
	Status string `json:"status,omitempty"`
	Done   bool   `json:"done"`
	// Advance is how many of the first Places go on to the next stage.
	Advance int `json:"advance,omitempty"`
	// Places is the format's own ranking, best first.
	Places []Place `json:"places,omitempty"`
	// Rounds holds a Swiss tournament's rounds so far, or the whole of a knockout's brackets.
	Rounds []Round `json:"rounds,omitempty"`
	// Test is set by a sequential test.
	Test *Test `json:"test,omitempty"`
	// Tuning is set by kind "tune".
	Tuning *Tuning `json:"tuning,omitempty"`
}

// Place is one bot's line in a format's own ranking.
type Place struct {
	// Rank is shared by bots that the format cannot separate. In groups, it is the rank in the Group.
	Rank  int    `json:"rank"`
	Bot   string `json:"bot"`
	Seed  int    `json:"seed,omitempty"`
	Group int    `json:"group,omitempty"`
	// Points are for rounds in a Swiss tournament, where MatchPoints are the last
	// tie-break, and for matches in groups.
	Points          float64 `json:"points"`
	Buchholz        float64 `json:"buchholz"`
	SonnebornBerger float64 `json:"sonneborn_berger"`
	MatchPoints     float64 `json:"match_points"`
	Byes            int     `json:"byes,omitempty"`
	// Note says how a bot's knockout ended, such as "Champion" or "Lost in: Semi-finals".
	Note string `json:"note,omitempty"`

	entrant int
}

// Round is a Swiss round, or a column of a bracket.
type Round struct {
	Name string `json:"name"`
	// Bracket is empty in a Swiss tournament, and otherwise "winners", "losers", "final"
	// (of a double elimination) or "third".
	Bracket string   `json:"bracket,omitempty"`
	Tables  []Series `json:"tables"`
	// Byes holds those who sit a Swiss round out.
	Byes []string `json:"byes,omitempty"`
}

// Series is some bots' run of matches against each other: a Swiss table or a knockout tie.
type Series struct {
	// Bots holds "" for a place in a bracket that is not yet filled, or that a Bye leaves empty.
	Bots []string `json:"bots"`
	// Points holds what each bot has scored in these matches.
	Points []float64 `json:"points"`
	// Matches holds the numbers of the matches planned so far. No other series of these bots has one in between.
	Matches []Span `json:"matches,omitempty"`
	Done    bool   `json:"done"`

	// The rest is for knockouts. ID counts from 1, and WinnerTo and LoserTo hold another tie's.
	ID       int    `json:"id,omitempty"`
	WinnerTo int    `json:"winner_to,omitempty"`
	LoserTo  int    `json:"loser_to,omitempty"`
	Winner   string `json:"winner,omitempty"`
	Bye      bool   `json:"bye,omitempty"`
	// BySeed says that the tie was still level after its tie-breaks.
	BySeed bool `json:"by_seed,omitempty"`
}

// Span is the matches numbered from First to Last.
type Span struct {
	First int64 `json:"first"`
	Last  int64 `json:"last"`
}

// Test is the course of a sequential test.
type Test struct {
	Candidate string `json:"candidate,omitempty"`
	Baseline  string `json:"baseline,omitempty"`
	// The test ends when LLR, the log-likelihood ratio, reaches Lower or Upper.
	LLR   float64 `json:"llr"`
	Lower float64 `json:"lower"`
	Upper float64 `json:"upper"`
	// These say in a few words what reaching each limit shows.
	LowerMeans string `json:"lower_means,omitempty"`
	UpperMeans string `json:"upper_means,omitempty"`
	// Pairs counts those in which the candidate took 0, 0.5, 1, 1.5 and 2 points.
	Pairs []int64 `json:"pairs,omitempty"`
	// Faults counts matches by bot and by kind of fault.
	Faults map[string]map[string]int64 `json:"faults,omitempty"`
	// Path is the course so far, thinned to a bounded number of points.
	Path []TestPoint `json:"path"`
	// Verdict is empty while the test runs.
	Verdict string `json:"verdict,omitempty"`
}

// TestPoint is the state of a test after some number of matches.
type TestPoint struct {
	Matches int64   `json:"matches"`
	LLR     float64 `json:"llr"`
	// Elo is the candidate's lead, which is negative if it trails, with its 95% interval.
	Elo     float64 `json:"elo"`
	EloLow  float64 `json:"elo_low"`
	EloHigh float64 `json:"elo_high"`
}

// Tuning is the course of a search for the best values of a bot's parameters.
type Tuning struct {
	Bot string `json:"bot"`
	// Field is empty in self-play.
	Field  []string     `json:"field,omitempty"`
	Params []TunedParam `json:"params"`
	// PathMatches holds the number of matches played at each point of the parameters' paths.
	PathMatches []int64 `json:"path_matches"`
	// Test is set once the final test has a result.
	Test *TuningTest `json:"test,omitempty"`
}

// TunedParam is a parameter that has a range. Value is the best so far, and the end of its Path.
type TunedParam struct {
	Name string `json:"name"`
	tuner.Range
	Value float64   `json:"value"`
	Path  []float64 `json:"path"`
}

// TuningTest is the lead of the values found over the start, with its 95% interval.
type TuningTest struct {
	Matches Span    `json:"matches"`
	Elo     float64 `json:"elo"`
	EloLow  float64 `json:"elo_low"`
	EloHigh float64 `json:"elo_high"`
	// Verdict is empty while the test runs.
	Verdict string `json:"verdict,omitempty"`
}

// The verdicts of a [TuningTest].
const (
	TunedStronger = "stronger"
	TunedWeaker   = "weaker"
	TunedUnclear  = "unclear"
)

// Structure returns how the tournament stands. The kind is its config's.
func (p *Planner) Structure(kind string) *Structure {
	done := p.Done()
	s := &Structure{Stages: p.format.Describe(p.earlyResults())}
	// A stage's own status counts the early results that it shows.
	last := &s.Stages[len(s.Stages)-1]
	if staged, ok := p.format.(*stages); ok {
		s.Status = staged.statusWith(last.Status)
	} else {
		s.Status = cmp.Or(last.Status, p.Status())
		last.Kind, last.Status, last.Done = kind, s.Status, done
	}
	// Each bot ranks by the last stage that it reached.
	for _, stage := range slices.Backward(s.Stages) {
		ahead := len(s.Places)
		for _, place := range overall(stage.Places)[ahead:] {
			place.Rank = max(place.Rank, ahead+1)
			s.Places = append(s.Places, place)
		}
	}
	return s
}

// overall turns ranks within groups into ranks among all bots.
func overall(places []Place) []Place {
	ranked := slices.Clone(places)
	for i := range ranked {
		ranked[i].Rank = i + 1
		if i > 0 && places[i].Rank == places[i-1].Rank {
			ranked[i].Rank = ranked[i-1].Rank
		}
	}
	return ranked
}

// places returns a line for each bot, in the order of their seeds.
func (f Field) places() []Place {
	places := make([]Place, len(f.seeds))
	for i, entrant := range f.seeds {
		places[i] = Place{Bot: f.Names[entrant], Seed: i + 1, entrant: entrant}
	}
	return places
}

// rank sorts and ranks places. Those that compare equal share a rank, and keep their order.
func rank(places []Place, compare func(a, b Place) int) {
	slices.SortStableFunc(places, compare)
	for i := range places {
		places[i].Rank = i + 1
		if i > 0 && compare(places[i-1], places[i]) == 0 {
			places[i].Rank = places[i-1].Rank
		}
	}
}
