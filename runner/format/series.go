package format

import (
	"cmp"
	"slices"
)

// maxSeries is the most matches that a Swiss table or a knockout tie can be set to play.
const maxSeries = 10_000

// series is some bots' run of matches against each other: a Swiss table or a knockout tie.
type series struct {
	bots []int
	// halves holds each bot's half points: two for each opponent beaten in a match, and one for each drawn with.
	halves []int64
	spans  []Span
	played int
	// onPlayed is called whenever all the matches queued so far are recorded.
	onPlayed func()
}

func newSeries(bots []int) *series { return &series{bots: bots, halves: make([]int64, len(bots))} }

func (s *series) add(result Result) {
	s.played++
	for seat, bot := range result.Seats {
		own := &s.halves[slices.Index(s.bots, bot)]
		for other := range result.Seats {
			*own += result.halves(seat, other)
		}
	}
}

// queued returns the number of matches that the series has been given so far.
func (s *series) queued() (matches int) {
	for _, span := range s.spans {
		matches += int(span.Last - span.First + 1)
	}
	return matches
}

// halves returns the half points that one seat took from another.
func (o Outcome) halves(seat, other int) int64 {
	if seat == other {
		return 0
	}
	return int64(1 + cmp.Compare(o.Ranks[other], o.Ranks[seat]))
}

// points converts half points, so that beating every opponent in a match is worth 1.
func (f Field) points(halves int64) float64 { return float64(halves) / float64(2*(f.Seats-1)) }

func (f Field) describeSeries(s *series) Series {
	shown := Series{Bots: make([]string, len(s.bots)), Points: make([]float64, len(s.bots)), Matches: slices.Clone(s.spans)}
	for i, bot := range s.bots {
		if bot >= 0 {
			shown.Bots[i], shown.Points[i] = f.Names[bot], f.points(s.halves[i])
		}
	}
	return shown
}

// seriesSpan is some consecutive matches of one series.
type seriesSpan struct {
	*series
	Span
}

// seriesQueue numbers, seats and scores the matches of a format that is made of series.
type seriesQueue struct {
	Field
	unplanned, unrecorded []seriesSpan
	// These are the numbers of the last match queued, and of the last planned.
	lastQueued, lastPlanned int64
	// rotation is the match planned last.
	rotation Pairing
	// seatCounts counts each entrant's matches in each seat.
	seatCounts []int
}

func newSeriesQueue(field Field) seriesQueue {
	return seriesQueue{Field: field, lastQueued: field.before, lastPlanned: field.before, seatCounts: make([]int, len(field.Names)*field.Seats)}
}

func (q *seriesQueue) enqueue(s *series, matches int) {
	next := seriesSpan{s, Span{q.lastQueued + 1, q.lastQueued + int64(matches)}}
	q.lastQueued, s.spans = next.Last, append(s.spans, next.Span)
	q.unplanned, q.unrecorded = append(q.unplanned, next), append(q.unrecorded, next)
}

func (q *seriesQueue) Next() (Pairing, bool) {
	if len(q.unplanned) == 0 {
		return Pairing{}, false
	}
	next := q.unplanned[0]
	q.lastPlanned++
	number := q.lastPlanned
	if number == next.Last {
		q.unplanned = q.unplanned[1:]
	}
	if number <= q.rotation.Last {
		q.rotation.Seats = rotated(q.rotation.Seats, 1)
	} else {
		q.rotation = Pairing{First: number, Last: min(number+int64(q.Seats)-1, next.Last), Certain: true}
		q.rotation.Seats = q.firstSeats(next.bots, int(q.rotation.Last-number)+1)
	}
	for seat, bot := range q.rotation.Seats {
		q.seatCounts[bot*q.Seats+seat]++
	}
	return q.rotation, true
}

// firstSeats starts a rotation. A partial one gives the bots the seats that they have had least.
func (q *seriesQueue) firstSeats(bots []int, matches int) []int {
	group := slices.Clone(bots)
	shuffleSeats(group, q.lastPlanned)
	costs := make([]int, q.Seats)
	for shift := range costs {
		for place, bot := range group {
			for turn := range matches {
				costs[shift] += q.seatCounts[bot*q.Seats+(place+shift+turn)%q.Seats]
			}
		}
	}
	return rotated(group, slices.Index(costs, slices.Min(costs)))
}

func (q *seriesQueue) Record(result Result) bool {
	if result.Void() {
		return false
	}
	oldest := q.unrecorded[0]
	oldest.add(result)
	if result.Number == oldest.Last {
		q.unrecorded = q.unrecorded[1:]
		oldest.onPlayed()
	}
	return true
}

// preview returns a function that gives a series with its early results counted, in a copy.
func (q *seriesQueue) preview(early []Result) func(*series) *series {
	copies, open := map[*series]*series{}, q.unrecorded
	for _, result := range early {
		for open[0].Last < result.Number {
			open = open[1:]
		}
		s := open[0].series
		if copies[s] == nil {
			copies[s] = new(*s)
			copies[s].halves = slices.Clone(s.halves)
		}
		copies[s].add(result)
	}
	return func(s *series) *series { return cmp.Or(copies[s], s) }
}

func (q *seriesQueue) Skip(int64) bool { return false }

// Done relies on a format queueing its next matches as soon as the last ones are recorded.
func (q *seriesQueue) Done() bool { return len(q.unrecorded) == 0 }
