package format

import "fmt"

// repeatGuesser finds repeats among two rivals' matches whose moves are unknown. While each
// seating has only ever had one result, nothing shows that its matches differ.
type repeatGuesser struct {
	// results holds the ranks and scores of each seating, until some seating has had two.
	results map[string]string
	varied  bool
	// halves sums the first rival's half points.
	matches, halves int64
}

// add reports whether a match is to count as a repeat. In a clean sweep none is, since a far
// stronger bot gets the same result in different matches too.
func (g *repeatGuesser) add(result Result, halves int64) bool {
	if g.varied || result.Scores == nil {
		return false
	}
	if g.results == nil {
		g.results = map[string]string{}
	}
	seating, ending := fmt.Sprint(result.Seats), fmt.Sprint(result.Ranks, result.Scores)
	before, seen := g.results[seating]
	g.results[seating], g.varied = ending, seen && before != ending
	g.matches, g.halves = g.matches+1, g.halves+halves
	sweep := g.halves == 0 || g.halves == 2*g.matches
	return seen && !g.varied && !sweep
}

// allAlike reports whether seatings have come again, and always with the same result.
func (g *repeatGuesser) allAlike() bool { return !g.varied && g.matches > int64(len(g.results)) }
