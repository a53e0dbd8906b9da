package leaderboard

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/botarena/botarena/leaderboard/rating"
)

// Anything smaller gets no note.
const (
	notableRepeats = 0.05
	notableCycle   = 50 // Elo
)

func (s *Standings) notes(fit *rating.Ratings, seats int, distinct float64) []string {
	var notes []string
	note := func(when bool, format string, args ...any) {
		if when {
			notes = append(notes, fmt.Sprintf(format, args...))
		}
	}
	if seats == 1 {
		note(true, "Each match has one seat, so there are no opponents and Elo says nothing; compare scores.")
		return notes
	}
	labels := s.labels()
	names := func(chosen func(*Row) bool) string {
		var names []string
		for i := range s.Rows {
			if chosen(&s.Rows[i]) {
				names = append(names, labels[i])
			}
		}
		return choices(names)
	}
	unbeaten := names((*Row).OpenAbove)
	note(unbeaten != "", "%s won every match, so Elo gives only a lower bound.", unbeaten)
	winless := names((*Row).OpenBelow)
	note(winless != "", "%s scored no points, so Elo gives only an upper bound.", winless)
	idle := names(func(r *Row) bool { return r.Group == 0 })
	note(idle != "" && fit.Groups > 0, "%s met no opponent yet, so there is no rating.", idle)
	note(fit.Groups > 1, "These groups never met, so their ratings cannot be compared: %s.", s.groups(labels, fit.Groups))

	note(s.repeatsGuessed, "Every match with the same seats had the same result, so the intervals count each seating once. Check that the referee uses its seed.")
	note(!s.repeatsGuessed && 1-distinct >= notableRepeats,
		"%.0f%% of the matches repeated an earlier one move for move; the intervals count each such match once.",
		math.Floor(100*(1-distinct)+1e-9))
	note(fit.FirstSeat > 0, "The first seat has an advantage of about %.0f Elo; the ratings allow for it.", fit.FirstSeat)
	note(fit.FirstSeat < 0, "The second seat has an advantage of about %.0f Elo; the ratings allow for it.", -fit.FirstSeat)
	if totals := s.seatTotals(); seats > 2 && rating.UnevenSeats(totals, distinct) {
		note(true, "Some seats have an advantage: in seat order they scored %s of the possible points.", seatShares(totals))
	}
	if fit.Cycle >= notableCycle {
		note(true, "No one scale explains these results%s. They depend on the opponent by about %.0f Elo, "+
			"which the intervals allow for; read the crosstable too.", s.describeCycle(labels), fit.Cycle)
	}
	return notes
}

// describeCycle returns ": A beats B 9-1, B beats C 9-1 and C beats A 9-1", or nothing if no clear wins go in a circle.
func (s *Standings) describeCycle(labels []string) string {
	cycle := s.findCycle()
	if cycle == nil {
		return ""
	}
	wins := make([]string, len(cycle))
	for i, winner := range cycle {
		loser := cycle[(i+1)%len(cycle)]
		record := s.Cross[winner][loser]
		wins[i] = fmt.Sprintf("%s beats %s %d-%d", labels[winner], labels[loser], record.Wins, record.Losses)
	}
	last := len(wins) - 1
	return ": " + strings.Join(wins[:last], ", ") + " and " + wins[last]
}

// findCycle returns rows of which each clearly beats the next, and the last the first. Every
// cycle has an upset, a win over a higher row, so it tries the clearest of those.
func (s *Standings) findCycle() []int {
	// A lead is in standard errors, and each try may visit every pair.
	const clearLead, tries = 2, 20
	type upset struct {
		winner, loser int
		lead          float64
	}
	var upsets []upset
	beats := make([][]int, len(s.Rows))
	for winner, records := range s.Cross {
		for _, loser := range slices.Sorted(maps.Keys(records)) {
			r := records[loser]
			lead := float64(r.Wins-r.Losses) / math.Sqrt(float64(max(r.Wins+r.Losses, 1)))
			if lead < clearLead {
				continue
			}
			beats[winner] = append(beats[winner], loser)
			if loser < winner {
				upsets = append(upsets, upset{winner, loser, lead})
			}
		}
	}
	slices.SortStableFunc(upsets, func(a, b upset) int { return cmp.Compare(b.lead, a.lead) })
	for _, u := range upsets[:min(len(upsets), tries)] {
		if path := shortestPath(beats, u.loser, u.winner); path != nil {
			return path
		}
	}
	return nil
}

// shortestPath returns the nodes from one to another along edges, or nil.
func shortestPath(edges [][]int, from, to int) []int {
	paths := map[int][]int{from: {from}}
	for queue := []int{from}; len(queue) > 0 && paths[to] == nil; queue = queue[1:] {
		for _, next := range edges[queue[0]] {
			if paths[next] == nil {
				paths[next], queue = append(slices.Clone(paths[queue[0]]), next), append(queue, next)
			}
		}
	}
	return paths[to]
}

// labels returns each row's name, with the start of the version where a name has several.
func (s *Standings) labels() []string {
	versions, labels := map[string]int{}, make([]string, len(s.Rows))
	for i := range s.Rows {
		versions[s.Rows[i].Name]++
	}
	for i := range s.Rows {
		labels[i] = s.Rows[i].Name
		if versions[labels[i]] > 1 {
			labels[i] += fmt.Sprintf(" (%.8s)", s.Rows[i].Version)
		}
	}
	return labels
}

func (s *Standings) groups(labels []string, count int) string {
	members, groups := make([][]string, count+1), make([]string, count)
	for i, label := range labels {
		members[s.Rows[i].Group] = append(members[s.Rows[i].Group], label)
	}
	for i := range groups {
		groups[i] = "[" + choices(members[i+1]) + "]"
	}
	return choices(groups)
}

func (s *Standings) seatTotals() [][]rating.SeatTotal {
	totals := make([][]rating.SeatTotal, len(s.Rows))
	for i, row := range s.Rows {
		for _, seat := range row.Seats {
			totals[i] = append(totals[i], rating.SeatTotal{Matches: float64(seat.played()), Points: seat.Points})
		}
	}
	return totals
}

func seatShares(totals [][]rating.SeatTotal) string {
	shares := make([]string, len(totals[0]))
	for seat := range shares {
		var matches, points float64
		for _, bot := range totals {
			matches += bot[seat].Matches
			points += bot[seat].Points
		}
		shares[seat] = fmt.Sprintf("%.0f%%", 100*points/matches)
	}
	return strings.Join(shares, ", ")
}
