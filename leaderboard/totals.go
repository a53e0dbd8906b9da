package leaderboard

import (
	"cmp"
	"iter"
	"time"
)

// Record counts wins, draws and losses.
type Record struct {
	Wins   int64 `json:"wins"`
	Draws  int64 `json:"draws"`
	Losses int64 `json:"losses"`
}

func (r Record) played() int64 { return r.Wins + r.Draws + r.Losses }

func (r *Record) add(other Record) {
	r.Wins += other.Wins
	r.Draws += other.Draws
	r.Losses += other.Losses
}

// count adds one result.
func (r *Record) count(result string) {
	switch result {
	case "win":
		r.Wins++
	case "draw":
		r.Draws++
	case "loss":
		r.Losses++
	}
}

// seatTotal is a row of seat_totals: one entrant's record in one seat.
type seatTotal struct {
	Record
	void, halfPoints                    int64
	timeouts, crashes, invalid, noShows int64
	moves, misses                       int64
	think, slowest                      time.Duration
}

// pairTotal is a row of pair_totals.
type pairTotal struct {
	Record
	checked, repeats, poolRepeats int64
}

type (
	seatKey struct{ entrant, seat int32 }
	// pairKey holds two entrants, of which a sat first.
	pairKey struct{ a, b int32 }
)

// ratedPairs yields each two different entrants of a match whose result moves a rating, with
// the first one's result against the second.
func (m *Match) ratedPairs(t *Tournament) iter.Seq2[pairKey, string] {
	return func(yield func(pairKey, string) bool) {
		rated := t.ratedSeats(m)
		for i := range m.Seats {
			for j := i + 1; j < len(m.Seats); j++ {
				a, b := &m.Seats[i], &m.Seats[j]
				if a.Entrant == b.Entrant || !rated(i) && !rated(j) {
					continue
				}
				if !yield(pairKey{int32(a.Entrant), int32(b.Entrant)}, Results()[1+cmp.Compare(a.Rank, b.Rank)]) {
					return
				}
			}
		}
	}
}

// totals holds what one batch adds to the stored totals.
type totals struct {
	void, moves int64
	seats       map[seatKey]*seatTotal
	pairs       map[pairKey]*pairTotal
}

func newTotals() totals {
	return totals{seats: map[seatKey]*seatTotal{}, pairs: map[pairKey]*pairTotal{}}
}

// entry returns the value for a key, adding a zero one if there is none.
func entry[K comparable, V any](m map[K]*V, key K) *V {
	value := m[key]
	if value == nil {
		value = new(V)
		m[key] = value
	}
	return value
}

func (t *totals) add(m *Match, tournament *Tournament) {
	weight := tournament.Pool.opponents() / max(len(m.Seats)-1, 1)
	for i := range m.Seats {
		entry(t.seats, seatKey{int32(m.Seats[i].Entrant), int32(i)}).add(m, i, weight)
		t.moves += int64(m.Seats[i].Moves)
	}
	if m.Void != "" {
		t.void++
		return
	}
	for key, result := range m.ratedPairs(tournament) {
		entry(t.pairs, key).count(result)
	}
}

// add counts a seat of a match in which each opponent counts as so many.
func (t *seatTotal) add(m *Match, i, weight int) {
	if m.Void != "" {
		t.void++
		return
	}
	seat := &m.Seats[i]
	t.count(m.Result(i))
	for other := range m.Seats {
		if other != i {
			t.halfPoints += int64(weight * (1 + cmp.Compare(m.Seats[other].Rank, seat.Rank)))
		}
	}
	switch seat.Fault {
	case "timeout":
		t.timeouts++
	case "crash":
		t.crashes++
	case "invalid":
		t.invalid++
	case "no-show":
		t.noShows++
	}
	t.moves += int64(seat.Moves)
	t.misses += int64(seat.Misses)
	t.think += seat.Think
	t.slowest = max(t.slowest, seat.Slowest)
}

func (t *totals) write(s *statements, tournament int64) {
	for key, v := range t.seats {
		s.exec(`INSERT INTO seat_totals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
			wins = wins + excluded.wins, draws = draws + excluded.draws, losses = losses + excluded.losses,
			void = void + excluded.void, half_points = half_points + excluded.half_points,
			timeouts = timeouts + excluded.timeouts, crashes = crashes + excluded.crashes,
			invalid = invalid + excluded.invalid, no_shows = no_shows + excluded.no_shows,
			moves = moves + excluded.moves, misses = misses + excluded.misses,
			think_ns = think_ns + excluded.think_ns, slowest_ns = max(slowest_ns, excluded.slowest_ns)`,
			tournament, key.entrant, key.seat, v.Wins, v.Draws, v.Losses, v.void, v.halfPoints,
			v.timeouts, v.crashes, v.invalid, v.noShows, v.moves, v.misses, int64(v.think), int64(v.slowest))
	}
	for key, v := range t.pairs {
		s.exec(`INSERT INTO pair_totals VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
			wins = wins + excluded.wins, draws = draws + excluded.draws, losses = losses + excluded.losses,
			checked = checked + excluded.checked, repeats = repeats + excluded.repeats,
			pool_repeats = pool_repeats + excluded.pool_repeats`,
			tournament, key.a, key.b, v.Wins, v.Draws, v.Losses, v.checked, v.repeats, v.poolRepeats)
	}
}
