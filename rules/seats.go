package rules

import (
	"iter"
	"math/bits"
)

// MaxSeats is the most seats that any match can have.
const MaxSeats = 64

// Seats is a set of seats. Seat i is bit i.
type Seats uint64

// FirstSeats returns the set of seats 0 to n-1.
func FirstSeats(n int) Seats { return 1<<n - 1 }

// Has says whether the seat is in the set. [Public] and [Nobody] never are.
func (s Seats) Has(seat int) bool { return s>>uint(seat)&1 != 0 }

// With returns the set with the seat added.
func (s Seats) With(seat int) Seats { return s | 1<<seat }

// Without returns the set with the seat removed.
func (s Seats) Without(seat int) Seats { return s &^ (1 << seat) }

// Count returns the size of the set.
func (s Seats) Count() int { return bits.OnesCount64(uint64(s)) }

// All yields the seats in rising order.
func (s Seats) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := uint64(s); rest != 0; rest &= rest - 1 {
			if !yield(bits.TrailingZeros64(rest)) {
				return
			}
		}
	}
}

// Standing is one seat's place in a match.
type Standing struct {
	// Rank is 1 plus the number of seats that did better, so equal ranks draw. A
	// seat that was never filled has rank 0.
	Rank int `json:"rank"`
	// Score is the game's own measure, for display.
	Score int64 `json:"score"`
}

// Rank sets every rank in standings. compare is positive when seat a did better than seat b.
func Rank(standings []Standing, compare func(a, b int) int) {
	for seat := range standings {
		standings[seat].Rank = 1
		for other := range standings {
			if compare(other, seat) > 0 {
				standings[seat].Rank++
			}
		}
	}
}
