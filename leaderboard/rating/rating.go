// Package rating turns match results into Elo ratings. Its functions are pure.
//
// [Fit] finds the ratings that best explain all results, with intervals, whatever their
// order. [Changes] gives the classic running Elo, which does depend on order.
package rating

import "math"

// Mean is the average rating of a pool, and the running Elo of a new bot.
const Mean = 1500

// unit is the Elo lead that multiplies the odds by e. The fit works in these units.
const unit = 400 / math.Ln10

// Pair holds results between two bots, from A's side. A match of more than two seats
// counts once for each pair of its seats. Bots are numbered from 0.
type Pair struct {
	A, B                int
	Wins, Draws, Losses int64
	// Repeats is how many of these results came from a match identical to an earlier
	// one. They keep their share of the score, but add no certainty.
	Repeats float64
}

// Options says where the results came from and how to fit them.
type Options struct {
	// Seats is the number of seats in a match. Zero means two.
	Seats int
	// FirstSeatIsA says that each Pair's A sat before its B, so that an advantage of
	// the first seat in duels can be found and allowed for.
	FirstSeatIsA bool
	// Plain asks for bare maximum likelihood: no prior, and no allowance for cycles,
	// seats or repeats.
	Plain bool
	// Near, if set, is an earlier fit of the same bots. Starting from it is several times
	// quicker, but gives ratings only to a small part of their intervals: enough to pair by.
	Near *Ratings
}

// pairWeight allows for the pairs of one match not being independent: k seats say as
// much as 3/(k+1) of their pairs would.
func (o Options) pairWeight() float64 { return 3 / float64(max(o.Seats, 2)+1) }

// Rating is one bot's fitted Elo with its 95% interval, which reaches further on the side
// that results say less about. The numbers are always finite.
type Rating struct {
	Elo, Low, High float64
	// Group numbers, from 1, the bots that results link to each other; ratings compare
	// only within a group. It is 0 for a bot that has met nobody.
	Group int
	// Unbeaten marks a bot that has beaten someone and never lost, and Winless the
	// reverse. Unless it has drawn, results put no limit on how far out such a bot may be.
	Unbeaten, Winless bool
}

// Rated reports whether the bot has met anybody. If not, it has no rating to show or to rank
// by, and its numbers only say what to expect of a newcomer.
func (r Rating) Rated() bool { return r.Group != 0 }

// Ratings is the result of [Fit].
type Ratings struct {
	Bots   []Rating
	Groups int
	// FirstSeat is what the first seat of a duel is worth in Elo, or 0 unless it is clearly worth something.
	FirstSeat float64
	// Cycle is how far, in Elo, a typical pair's results stray from any single scale
	// beyond chance, as when A beats B beats C beats A. It is 0 unless they clearly do.
	Cycle float64

	model     *model
	posterior *posterior
	// outward and seatShift are two ways in which all strengths may be off together, each by
	// one standard error: the whole scale may be too narrow, and the seat term may be wrong.
	outward, seatShift []float64
}

// Fit rates up to 65,536 bots. Pairs may come in any order, and the same two
// bots more than once. Counts must not be negative, nor A or B out of range.
func Fit(bots int, pairs []Pair, options Options) *Ratings {
	if bots == 0 {
		return &Ratings{}
	}
	m := newModel(bots, pairs, options)
	r := &Ratings{Bots: make([]Rating, bots), model: m, posterior: m.fit(options)}
	r.FirstSeat, r.Cycle = m.seat*unit, m.cycle*unit
	for _, group := range m.groups {
		if len(group) == 1 {
			continue
		}
		r.Groups++
		for _, bot := range group {
			r.Bots[bot].Group = r.Groups
		}
	}
	won, lost := make([]bool, bots), make([]bool, bots)
	for _, p := range pairs {
		if p.A != p.B && p.Wins > 0 {
			won[p.A], lost[p.B] = true, true
		}
		if p.A != p.B && p.Losses > 0 {
			won[p.B], lost[p.A] = true, true
		}
	}
	for i := range r.Bots {
		bot := &r.Bots[i]
		bot.Elo = Mean + unit*m.strength[i]
		bot.Unbeaten, bot.Winless = won[i] && !lost[i], lost[i] && !won[i]
	}
	r.setIntervals()
	return r
}

// Expected returns the share of the points that a bot with the given Elo lead should score.
func Expected(lead float64) float64 { return logistic(lead / unit) }

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
