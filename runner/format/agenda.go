package format

import (
	"cmp"
	"slices"
)

// maxSeries is the most matches that a Swiss table or a knockout tie can be set to play.
const maxSeries = 10_000

// series is some bots' run of matches against each other.
type series struct {
	bots []int
	// halves holds two for each opponent beaten in a match, and one for each drawn with.
	halves []int64
	spans  []Span
	played int
	// then is called whenever the matches booked so far are over.
	then func()
}

func newSeries(bots []int) *series { return &series{bots: bots, halves: make([]int64, len(bots))} }

// halves returns the half points that one seat took from another.
func (r Result) halves(seat, other int) int64 {
	if r.Void() || seat == other {
		return 0
	}
	return int64(1 + cmp.Compare(r.Ranks[other], r.Ranks[seat]))
}

// points turns half points against each opponent into shares of a whole table.
func (f Field) points(halves int64) float64 { return float64(halves) / float64(2*(f.Seats-1)) }

func (f Field) table(s *series) Table {
	table := Table{Bots: make([]string, len(s.bots)), Points: make([]float64, len(s.bots)), Matches: slices.Clone(s.spans)}
	for i, bot := range s.bots {
		if bot >= 0 {
			table.Bots[i], table.Points[i] = f.Names[bot], f.points(s.halves[i])
		}
	}
	return table
}

type booking struct {
	*series
	Span
}

// agenda plans and scores the matches that a format books, in the order of booking.
type agenda struct {
	Field
	unplanned, unrecorded []booking
	booked, planned       int64
	// rotation is the match planned last, and sat counts each entrant's matches in each seat.
	rotation Pairing
	sat      []int
}

func newAgenda(field Field) agenda {
	return agenda{Field: field, booked: field.before, planned: field.before, sat: make([]int, len(field.Names)*field.Seats)}
}

func (a *agenda) book(s *series, matches int) {
	b := booking{s, Span{a.booked + 1, a.booked + int64(matches)}}
	a.booked, s.spans = b.Last, append(s.spans, b.Span)
	a.unplanned, a.unrecorded = append(a.unplanned, b), append(a.unrecorded, b)
}

func (a *agenda) Next() (Pairing, bool) {
	if len(a.unplanned) == 0 {
		return Pairing{}, false
	}
	b := a.unplanned[0]
	if a.planned++; a.planned == b.Last {
		a.unplanned = a.unplanned[1:]
	}
	if a.planned <= a.rotation.Last {
		a.rotation.Seats = rotated(a.rotation.Seats, 1)
	} else {
		a.rotation = Pairing{First: a.planned, Last: min(a.planned+int64(a.Seats)-1, b.Last), Certain: true}
		a.rotation.Seats = a.seat(b.bots, int(a.rotation.Last-a.planned)+1)
	}
	for seat, bot := range a.rotation.Seats {
		a.sat[bot*a.Seats+seat]++
	}
	return a.rotation, true
}

// seat starts a rotation. A partial one gives the bots the seats that they have had least.
func (a *agenda) seat(bots []int, rotations int) []int {
	group := slices.Clone(bots)
	mingle(group, a.planned)
	costs := make([]int, a.Seats)
	for shift := range costs {
		for place, bot := range group {
			for turn := range rotations {
				costs[shift] += a.sat[bot*a.Seats+(place+shift+turn)%a.Seats]
			}
		}
	}
	return rotated(group, slices.Index(costs, slices.Min(costs)))
}

func (a *agenda) Record(result Result) {
	b := a.unrecorded[0]
	b.played++
	for seat, bot := range result.Seats {
		own := &b.halves[slices.Index(b.bots, bot)]
		for other := range result.Seats {
			*own += result.halves(seat, other)
		}
	}
	if result.Number == b.Last {
		a.unrecorded = a.unrecorded[1:]
		b.then()
	}
}

// Done holds because a format books its next matches as soon as the last ones are over.
func (a *agenda) Done() bool { return len(a.unrecorded) == 0 }
