package leaderboard

import (
	"fmt"
	"math"
	"strings"

	"github.com/botarena/botarena/leaderboard/rating"
)

// Less than these is not worth a reader's attention.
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
	note(idle != "" && fit.Groups > 0, "%s met no opponent yet, so Elo is only the starting value.", idle)
	note(fit.Groups > 1, "These groups never met, so their ratings cannot be compared: %s.", s.groups(labels, fit.Groups))

	note(1-distinct >= notableRepeats,
		"%.0f%% of the matches repeated an earlier one move for move; the intervals count each such match once.",
		math.Floor(100*(1-distinct)+1e-9))
	note(fit.FirstSeat > 0, "The first seat has an advantage of about %.0f Elo; the ratings allow for it.", fit.FirstSeat)
	note(fit.FirstSeat < 0, "The second seat has an advantage of about %.0f Elo; the ratings allow for it.", -fit.FirstSeat)
	if totals := s.seatTotals(); seats > 2 && rating.UnevenSeats(totals, distinct) {
		note(true, "Some seats have an advantage: in seat order they scored %s of the possible points.", seatShares(totals))
	}
	note(fit.Cycle >= notableCycle, "Results depend on the opponent by about %.0f Elo beyond what ratings explain, "+
		"as when A beats B beats C beats A; the intervals allow for it.", fit.Cycle)
	return notes
}

// labels returns each row's name, with the start of the version where a name has several.
func (s *Standings) labels() []string {
	versions, labels := map[string]int{}, make([]string, len(s.Rows))
	for i := range s.Rows {
		versions[s.Rows[i].Name]++
	}
	for i := range s.Rows {
		if labels[i] = s.Rows[i].Name; versions[labels[i]] > 1 {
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
