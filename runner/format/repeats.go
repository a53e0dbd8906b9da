package format

import "fmt"

// repeatGuesser finds repeats among matches whose moves are unknown. While each seating has
// only ever had one result, nothing shows that its matches differ.
type repeatGuesser struct {
	// results holds the ranks and scores of each seating.
	results map[string]string
	// held holds each two entrants of which the first has beaten or drawn with the second.
	held map[[2]int]bool
	// These say that a seating has come again, that one has had two results, and that two
	// bots have each taken points from the other.
	recurred, varied, contested bool
}

// isRepeat takes the next result, and reports whether it counts as a repeat. While there are
// only clean sweeps none is guessed to be, since a far stronger bot wins different matches alike.
func (g *repeatGuesser) isRepeat(result Result) bool {
	if g.varied || result.Scores == nil {
		return result.Repeat
	}
	if g.results == nil {
		g.results, g.held = map[string]string{}, map[[2]int]bool{}
	}
	for seat, bot := range result.Seats {
		for other, opponent := range result.Seats {
			if result.halves(seat, other) > 0 {
				g.held[[2]int{bot, opponent}] = true
				g.contested = g.contested || g.held[[2]int{opponent, bot}]
			}
		}
	}
	seating, ending := fmt.Sprint(result.Seats), fmt.Sprint(result.Ranks, result.Scores)
	before, seen := g.results[seating]
	g.results[seating] = ending
	g.recurred, g.varied = g.recurred || seen, seen && before != ending
	return seen && !g.varied && g.contested
}

// allAlike reports whether seatings have come again, and always with the same result.
func (g *repeatGuesser) allAlike() bool { return g.recurred && !g.varied }
