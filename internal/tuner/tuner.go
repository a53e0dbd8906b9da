// Package tuner searches for the best values of some parameters, from nothing but noisy
// comparisons of two candidates. It is pure. docs/tuning.md describes the method, and
// bench/simulation measures what a change to its constants does.
package tuner

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// Version is raised whenever the same results would lead to other candidates. Those are not
// stored, so a search cannot go on under another version.
const Version = 1

const (
	// A round has this share of the trials before it, and at least leastRound.
	growth, leastRound = 0.08, 16
	// bendShare is how many of 256 trials compare a parameter's middle level with another.
	bendShare = 72
	// widest is how far the levels may lie from the best value, as a share of the range.
	widest = 0.28
	// reach sets the width that best trades noise, which wide levels beat, against skew, which misleads them.
	reach = 0.06
	// mostSway bounds the share of the leads' variance that comes from the bends. Near 1, most trials
	// would be won by whichever candidate is less broken, however slightly, and the slopes would not show.
	mostSway = 0.015
)

// Levels are the low, middle and high value that a parameter takes in one round.
type Levels [3]float64

// contrasts are the two levels that a trial can give its candidates. The first shows the
// slope, and the other two show how the curve bends.
var contrasts = [3][2]uint8{{2, 0}, {2, 1}, {1, 0}}

// Round is a run of trials that share their levels. It never changes.
type Round struct {
	// Levels are by parameter.
	Levels []Levels
	// end is the number of trials in this round and all before it.
	end  int64
	seed uint64
}

// draw calls visit with each parameter's contrast in a trial, and the side that has its higher level.
func (r *Round) draw(trial int64, visit func(parameter, contrast, higher int)) {
	var random rand.PCG
	// The odd factor spreads neighbouring trials over the generator's states.
	random.Seed(r.seed, uint64(trial)*0x9e3779b97f4a7c15)
	var bits uint64
	for i := range r.Levels {
		if i%8 == 0 {
			bits = random.Uint64()
		}
		contrast, levels := 0, &r.Levels[i]
		if bits&0xfc < bendShare && levels[0] < levels[1] && levels[1] < levels[2] {
			contrast = 1 + int(bits>>1&1)
		}
		visit(i, contrast, int(bits&1))
		bits >>= 8
	}
}

// Candidate returns the index of each parameter's level for side 0 or 1 of a trial.
func (r *Round) Candidate(trial int64, side int) []uint8 {
	levels := make([]uint8, len(r.Levels))
	r.draw(trial, func(i, contrast, higher int) { levels[i] = contrasts[contrast][side^higher] })
	return levels
}

// Tuner is a search in progress. Trials are numbered from 0, and their results come in that order.
// Nothing in it depends on how many there will be.
type Tuner struct {
	ranges []Range
	seed   uint64
	rounds []*Round
	// totals are by round and parameter, and current is the round that the next result belongs to.
	totals  [][]total
	current int
	trials  int64
	// squares is the sum of the squared leads.
	squares float64
}

// total sums a round's trials by one parameter's contrast. The lead is that of its higher level.
type total struct{ trials, lead [len(contrasts)]float64 }

// New returns a search that has had no results. Its ranges must be [Range.Searchable].
func New(ranges []Range, seed uint64) *Tuner {
	t := &Tuner{ranges: ranges, seed: seed}
	// Two rounds are always planned, so that nobody waits for the last results of one.
	t.plan()
	t.plan()
	return t
}

// Round returns the round of a trial that has no result, or nil if that depends on results still to come.
func (t *Tuner) Round(trial int64) *Round {
	for _, round := range t.rounds[t.current:] {
		if trial < round.end {
			return round
		}
	}
	return nil
}

// Record takes the result of the next trial: the lead of side 0 over side 1, from -1 to 1.
// If that ends a round, it returns what [Tuner.Best] would.
func (t *Tuner) Record(lead float64) (best []float64) {
	round, totals, leads := t.rounds[t.current], t.totals[t.current], [2]float64{lead, -lead}
	round.draw(t.trials, func(i, contrast, higher int) {
		totals[i].trials[contrast]++
		totals[i].lead[contrast] += leads[higher]
	})
	t.trials++
	t.squares += lead * lead
	if t.trials < round.end {
		return nil
	}
	t.current++
	return t.plan()
}

// Best returns the values that are expected to be strongest.
func (t *Tuner) Best() []float64 { return t.peaks(t.fit()) }

func (t *Tuner) peaks(curves []curve) []float64 {
	values := make([]float64, len(curves))
	for i, c := range curves {
		values[i] = t.ranges[i].value(c.peak)
		if len(t.rounds) > 0 {
			// A curve says little of what lies beyond the levels that are being tried.
			levels := t.latest(i)
			values[i] = min(max(values[i], levels[0]), levels[2])
		}
	}
	return values
}

func (t *Tuner) latest(parameter int) Levels { return t.rounds[len(t.rounds)-1].Levels[parameter] }

// plan adds a round around the best values, and returns those.
func (t *Tuner) plan() []float64 {
	round := &Round{Levels: make([]Levels, len(t.ranges)), seed: t.seed}
	if n := len(t.rounds); n > 0 {
		round.end = t.rounds[n-1].end
	}
	round.end += max(int64(growth*float64(round.end)), leastRound)
	curves := t.fit()
	best, widths := t.peaks(curves), widthsFor(curves, round.end)
	for i, r := range t.ranges {
		width := max(widths[i], r.step()/(r.Max-r.Min))
		low, high := r.value(r.offset(best[i])-width), r.value(r.offset(best[i])+width)
		round.Levels[i] = Levels{low, r.value(r.offset((low + high) / 2)), high}
	}
	t.rounds, t.totals = append(t.rounds, round), append(t.totals, make([]total, len(t.ranges)))
	return best
}

// widthsFor returns how far from its best value each parameter is tried, as a share of its range.
func widthsFor(curves []curve, trials int64) []float64 {
	var sway float64
	widths := tabulate(len(curves), func(i int) float64 {
		// Noise costs 1/(trials·bend·width²), and skew bend·width⁴.
		width := min(math.Pow(reach/(float64(trials)*curves[i].bend*curves[i].bend), 1.0/6), widest)
		sway += bendShare / 256.0 * square(curves[i].bend*width*width)
		return width
	})
	floats.Scale(min(math.Pow(mostSway/sway, 0.25), 1), widths)
	return widths
}
