// Package format decides who plays whom. Formats are pure: they know nothing of
// games, clocks or storage, so starting and resuming a tournament are the same thing.
package format

import (
	"encoding/json"

	"github.com/botarena/botarena/internal/repeats"
)

// MaxMatches is the most matches that a tournament can plan.
const MaxMatches = 1_000_000_000

// Field is who takes part.
type Field struct {
	// Names holds the entrants. A format refers to them by their index here.
	Names []string
	Seats int
	// Variants, if the tournament is spread over several, has the seats of each. Seats is then the most.
	Variants []int
	// Seed is a format's only source of chance.
	Seed uint64
	// Params holds each entrant's parameters, and EarlierBudgets those whose final tests have
	// begun. Only kind "tune" reads them.
	Params         []map[string]any
	EarlierBudgets []int

	// seeds holds those who play in this stage, the top seed first.
	seeds []int
	// before is the number of matches in earlier stages.
	before int64
	// fromGroups is the number of groups that the seeds come from, or 0.
	fromGroups int
}

// Pairing is one planned match. Matches are numbered from 1, in the order of planning.
type Pairing struct {
	// Seats holds an entrant's index for each seat.
	Seats []int
	// Params, if set, returns the JSON object that replaces the parameters of a seat's bot, or nil.
	// It may be called at any time, from any goroutine.
	Params func(seat int) json.RawMessage
	// The matches from First to Last only rotate the seats, and share a seed unless the game is hidden.
	First, Last int64
	// Certain promises that the format will not be done before this match, which can
	// therefore be stored ahead of earlier ones. Any other waits its turn, and is
	// thrown away if the format stops short of it.
	Certain bool
	// Flexible says that the format can use a result between any other bots as well.
	Flexible bool

	// variant counts from 1, and is 0 where the format leaves it to [Pairing.Variant].
	variant int
}

// Outcome is how a match ended. Its slices are by seat.
type Outcome struct {
	// Ranks are 1 for the best, and equal in a draw. They are nil in a void match.
	Ranks []int
	// Faults holds each seat's kind of fault, or "". It may be nil if there were none.
	Faults []string
	// Repeat says that an earlier match had the same bots in the same seats, the same
	// start and the same moves, so this one is no new evidence.
	Repeat bool
	// Fingerprint stands for the start and the moves. It is 0 if they are unknown, as under a
	// referee, and Repeat then says nothing.
	Fingerprint uint64
	// Scores are given only if the moves are unknown, or the match has one seat.
	Scores []int64
}

// Void reports whether the match has no result.
func (o Outcome) Void() bool { return o.Ranks == nil }

// Result is a planned match and its outcome. A format may not keep its slices.
type Result struct {
	Number int64
	Pairing
	Outcome
}

// Format plans a tournament's matches, and learns their results in planning order.
//
// A [Planner] may call Next at any time between results. So that timing changes no pairing,
// Next declines until every result that the pairing depends on is recorded.
type Format interface {
	// Next plans one more match. It returns false if it needs more results first, or has no more.
	Next() (Pairing, bool)
	// Record takes the result of the earliest planned match that has none. A void match must
	// decide nothing: Record either leaves it out, or returns false to wait for a real result.
	Record(Result) bool
	// Skip starts the format after some matches. It returns false if it needs their results.
	Skip(matches int64) bool
	// Done reports whether the tournament is over, even if planned matches have no result.
	Done() bool
	// Matches returns the total to expect, which may be an estimate or a bound.
	Matches() int64
	// Status says in a short line how things stand, or is empty. It is called often.
	Status() string
	// Describe returns the stages that have begun, and changes nothing. It is given the results,
	// in order, of matches that have ended but wait to be recorded. None of them is void.
	Describe(early []Result) []Stage
}

// allAlike ends the verdict of a test whose results never varied.
const allAlike = " Every match with the same seats had the same result, so check that the referee uses its seed."

// isRepeat gives the guesser a result whose moves are unknown, and reports whether it counts as a repeat.
func (r Result) isRepeat(guesser *repeats.Guesser) bool {
	if r.Scores == nil || r.Fingerprint != 0 {
		return r.Repeat
	}
	return guesser.Add(r.Seats, r.Ranks, r.Scores)
}
