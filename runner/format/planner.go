package format

import (
	"maps"
	"slices"
)

// maxPending is the most matches that are planned and not yet recorded.
const maxPending = 1 << 16

// Planner drives a [Format], so that what it plans depends on results alone, and never
// on when they came or how many matches were played at once.
type Planner struct {
	format   Format
	recorded int64
	// pending holds the pairings that come after the recorded ones.
	pending []Pairing
	// early holds the outcomes of pending matches, by number.
	early map[int64]Outcome
}

// NewPlanner takes over a format that has planned nothing yet.
func NewPlanner(format Format) *Planner {
	return &Planner{format: format, early: map[int64]Outcome{}}
}

// Skip starts a new planner after some matches, if its format does not need their results.
func (p *Planner) Skip(matches int64) {
	if matches > 0 && p.format.Skip(matches) {
		p.recorded, p.pending = matches, nil
	}
}

// Fill plans all that can be planned now. A [Ladder] needs it after a change.
func (p *Planner) Fill() { p.Pairing(p.recorded + maxPending) }

// Pairing returns a match that is not yet recorded, if the format can plan it by now.
func (p *Planner) Pairing(number int64) (Pairing, bool) {
	ahead := number - p.recorded
	if ahead < 1 || ahead > maxPending || p.format.Done() {
		return Pairing{}, false
	}
	for int64(len(p.pending)) < ahead {
		pairing, ok := p.format.Next()
		if !ok {
			return Pairing{}, false
		}
		p.pending = append(p.pending, pairing)
	}
	return p.pending[ahead-1], true
}

// Reseat gives a flexible pairing the seats that a stored match has, and the rest of its
// rotation the same bots. It does nothing to any other pairing.
func (p *Planner) Reseat(number int64, seats []int) {
	pairing, planned := p.Pairing(number)
	if !planned || !pairing.Flexible || slices.Equal(seats, pairing.Seats) {
		return
	}
	p.Pairing(pairing.Last)
	for other := max(pairing.First, p.recorded+1); other <= min(pairing.Last, p.recorded+int64(len(p.pending))); other++ {
		p.pending[other-p.recorded-1].Seats = rotated(seats, len(seats)+int(number-other))
	}
}

// Record takes the outcome of the next match. If that is void and the format needs its
// result, the match stays unrecorded.
func (p *Planner) Record(outcome Outcome) {
	number := p.recorded + 1
	pairing, planned := p.Pairing(number)
	if !planned || !p.format.Record(Result{number, pairing, outcome}) {
		return
	}
	delete(p.early, number)
	p.recorded, p.pending = number, p.pending[1:]
}

// Preview takes the outcome of a planned match that ended before an earlier one. It shows
// in [Planner.Structure], and must still be recorded in its turn.
func (p *Planner) Preview(number int64, outcome Outcome) {
	if _, planned := p.Pairing(number); planned && !outcome.Void() {
		p.early[number] = outcome
	}
}

func (p *Planner) earlyResults() (results []Result) {
	for _, number := range slices.Sorted(maps.Keys(p.early)) {
		results = append(results, Result{number, p.pending[number-p.recorded-1], p.early[number]})
	}
	return results
}

// Recorded returns the number of results taken.
func (p *Planner) Recorded() int64 { return p.recorded }

// Done reports whether the tournament is over.
func (p *Planner) Done() bool {
	// A format may learn that it is done only when it is asked for a match.
	_, more := p.Pairing(p.recorded + 1)
	return !more && p.format.Done()
}

// Matches returns the total to expect, which is exact once the tournament is over.
func (p *Planner) Matches() int64 {
	if p.Done() {
		return p.recorded
	}
	return max(p.format.Matches(), p.recorded+int64(len(p.pending)))
}

// Status says in a short line how things stand, or is empty.
func (p *Planner) Status() string { return p.format.Status() }
