package format

import "slices"

// Lead is the most matches that are ever planned and not yet recorded.
const Lead = 1 << 16

// Planner drives a [Format], so that what it plans depends on results alone, and never
// on when they came or how many matches were played at once.
type Planner struct {
	format Format
	// fixed is the format, if its pairings follow from their numbers.
	fixed *fixed
	// open holds the pairings that come after the recorded ones.
	open     []Pairing
	recorded int64
}

// NewPlanner takes over a format that has planned nothing yet.
func NewPlanner(format Format) *Planner {
	p := &Planner{format: format}
	p.fixed, _ = format.(*fixed)
	p.Fill()
	return p
}

// Fill plans all that can be planned now. Only a change to a [Ladder] needs it called.
func (p *Planner) Fill() {
	for p.fixed == nil && len(p.open) < Lead && !p.format.Done() {
		pairing, ok := p.format.Next()
		if !ok {
			return
		}
		p.open = append(p.open, pairing)
	}
}

// Recorded returns the number of results taken.
func (p *Planner) Recorded() int64 { return p.recorded }

// Done reports whether the tournament is over.
func (p *Planner) Done() bool { return p.format.Done() }

// Pairing returns a match that is planned and not yet recorded.
func (p *Planner) Pairing(number int64) (Pairing, bool) {
	ahead := number - p.recorded
	switch {
	case ahead < 1 || ahead > Lead || p.Done():
	case p.fixed != nil && number <= p.fixed.Matches():
		return p.fixed.pairing(number), true
	case ahead <= int64(len(p.open)):
		return p.open[ahead-1], true
	}
	return Pairing{}, false
}

// Reseat gives a planned match the seats that an earlier run played it with, and the rest
// of its rotation the same bots. It does nothing unless the format is adaptive, whose
// choices rest on rounding that differs between processors, and which can use any result.
func (p *Planner) Reseat(number int64, seats []int) {
	pairing, planned := p.Pairing(number)
	if _, ok := p.format.(*adaptive); !ok || !planned || slices.Equal(seats, pairing.Seats) {
		return
	}
	for other := max(pairing.First, p.recorded+1); other <= min(pairing.Last, p.recorded+int64(len(p.open))); other++ {
		p.open[other-p.recorded-1].Seats = rotated(seats, len(seats)+int(number-other))
	}
}

// Record takes the result of the next match, which must have been planned. Ranks and
// repeat are as in [Result].
func (p *Planner) Record(ranks []int, repeat bool) {
	p.recorded++
	result := Result{Number: p.recorded, Ranks: ranks, Repeat: repeat}
	if p.fixed == nil {
		result.Pairing, p.open = p.open[0], p.open[1:]
	}
	p.format.Record(result)
	p.Fill()
}

// Skip passes over the matches up to the given number, if the format has no use for their results.
func (p *Planner) Skip(number int64) {
	if p.fixed != nil && number > p.recorded {
		p.recorded = min(number, p.fixed.Matches())
		p.fixed.recorded = p.recorded
	}
}

// Matches returns the total to expect, which is exact once the tournament is over.
func (p *Planner) Matches() int64 {
	if p.Done() {
		return p.recorded
	}
	return max(p.format.Matches(), p.recorded+int64(len(p.open)))
}

// Status says in a short line how things stand, or is empty.
func (p *Planner) Status() string { return p.format.Status() }

// SetLead changes how many matches a ladder keeps without a result. It does nothing to
// any other format, which plans as far as it can.
func (p *Planner) SetLead(lead int) {
	if ladder, ok := p.format.(*Ladder); ok && ladder.lead != int64(lead) {
		ladder.lead = int64(lead)
		p.Fill()
	}
}
