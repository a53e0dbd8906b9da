// Package format decides who plays whom. Formats are pure: they know nothing of
// games, clocks or storage, so starting and resuming a tournament are the same thing.
package format

// MaxMatches is the most matches that a tournament can plan.
const MaxMatches = 1_000_000_000

// Field is who takes part.
type Field struct {
	// Names holds the entrants. A format refers to them by their index here.
	Names []string
	Seats int
	// Seed is a format's only source of chance.
	Seed uint64

	// seeds holds those who play in this stage, the top seed first.
	seeds []int
	// before is the number of matches in earlier stages.
	before int64
}

// Pairing is one planned match. Matches are numbered from 1, in the order of planning.
type Pairing struct {
	// Seats holds an entrant's index for each seat.
	Seats []int
	// The matches from First to Last only rotate the seats, and share a seed.
	First, Last int64
	// Certain promises that the format will not be done before this match, which can
	// therefore be stored ahead of earlier ones. Any other waits its turn, and is
	// thrown away if the format stops short of it.
	Certain bool
}

// Result is how a planned match ended. A format may not keep its slices.
type Result struct {
	Number int64
	Pairing
	// Ranks holds each seat's rank: 1 is best, and equal ranks are draws. It is nil in a void match.
	Ranks []int
	// Repeat says that an earlier match had the same bots in the same seats, the same
	// start and the same moves, so this one is no new evidence.
	Repeat bool
}

// Void reports whether the match has no result.
func (r Result) Void() bool { return r.Ranks == nil }

// Format plans a tournament's matches, and learns their results in planning order.
//
// A [Planner] makes its calls in one fixed order, however the matches are played: Next
// until it declines or is [Lead] matches ahead, then one Record, and so on until Done.
// So a format may base a pairing on all that it has been told. To stay closer to the
// results than Lead, it declines.
type Format interface {
	// Next plans one more match. It returns false if it needs more results first, or has no more.
	Next() (Pairing, bool)
	// Record takes the result of the earliest planned match that has none.
	Record(Result)
	// Done reports whether the tournament is over, even if planned matches have no result.
	Done() bool
	// Matches returns the total to expect, which may be an estimate or a bound.
	Matches() int64
	// Status says in a short line how things stand, or is empty. It is called often.
	Status() string
	// Describe returns all that there is to show. Like Status, it changes nothing.
	Describe() Stage
}
