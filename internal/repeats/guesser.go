// Package repeats finds repeats among matches whose moves are unknown, as under a referee.
package repeats

import "fmt"

// Guesser takes results in order. While each seating has only ever had one result, nothing
// shows that its matches differ. The zero Guesser is ready to use.
type Guesser struct {
	// results holds the ranks and scores of each seating.
	results map[string]string
	// held holds each two entrants of which the first has beaten or drawn with the second.
	held map[[2]int]bool
	// These say that a seating has come again, that one has had two results, and that two
	// bots have each taken points from the other.
	recurred, varied, contested bool
}

// Add takes the next result, by seat, and reports whether it counts as a repeat. While there are
// only clean sweeps none is guessed to be, since a far stronger bot wins different matches alike.
func (g *Guesser) Add(bots, ranks []int, scores []int64) (repeat bool) {
	if g.varied {
		return false
	}
	if g.results == nil {
		g.results, g.held = map[string]string{}, map[[2]int]bool{}
	}
	for seat, bot := range bots {
		for other, opponent := range bots {
			if other != seat && ranks[seat] <= ranks[other] {
				g.held[[2]int{bot, opponent}] = true
				g.contested = g.contested || g.held[[2]int{opponent, bot}]
			}
		}
	}
	seating, ending := fmt.Sprint(bots), fmt.Sprint(ranks, scores)
	before, seen := g.results[seating]
	g.results[seating] = ending
	g.recurred, g.varied = g.recurred || seen, seen && before != ending
	return seen && g.Repeating()
}

// Varied reports whether a seating has had two results. No later match is then a repeat.
func (g *Guesser) Varied() bool { return g.varied }

// AllAlike reports whether seatings have come again, and always with the same result.
func (g *Guesser) AllAlike() bool { return g.recurred && !g.varied }

// Repeating reports whether each seating's matches count as one.
func (g *Guesser) Repeating() bool { return g.AllAlike() && g.contested }
