package rules

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// teamsOption is the option by which users ask for teams. A game whose teams are fixed need not have it.
const teamsOption = "teams"

// Teams is a number of teams, or 0 where each seat plays for itself. Seats are dealt to
// the teams in turn, so with two teams the even seats play the odd ones.
type Teams int

// Of returns a seat's team. Without teams, each seat is its own.
func (t Teams) Of(seat int) int {
	if t == 0 {
		return seat
	}
	return seat % int(t)
}

// With returns the seats of a seat's team, itself included. It may hold seats that the match lacks.
func (t Teams) With(seat int) Seats {
	team := Seats(0).With(seat)
	for mate := t.Of(seat); t > 0 && mate < MaxSeats; mate += int(t) {
		team = team.With(mate)
	}
	return team
}

// Count returns how many teams have a seat in a set.
func (t Teams) Count(seats Seats) int {
	if t == 0 {
		return seats.Count()
	}
	var teams Seats
	for seat := range seats.All() {
		teams = teams.With(t.Of(seat))
	}
	return teams.Count()
}

// share gives each seat that played its team's best score, and its team's rank among the teams.
func (t Teams) share(standings []Standing) {
	best := make([]Standing, t)
	for seat, standing := range standings {
		if team := &best[t.Of(seat)]; team.Rank == 0 {
			*team = standing
		} else if standing.Rank > 0 {
			*team = Standing{Rank: min(team.Rank, standing.Rank), Score: max(team.Score, standing.Score)}
		}
	}
	// A team that never played is behind all others.
	ranked := slices.Clone(best)
	Rank(ranked, func(a, b int) int {
		return cmp.Compare(cmp.Or(best[b].Rank, math.MaxInt), cmp.Or(best[a].Rank, math.MaxInt))
	})
	for seat := range standings {
		if standings[seat].Rank > 0 {
			standings[seat] = ranked[t.Of(seat)]
		}
	}
}

// Sides returns how many entrants a match is between: its teams, or else its players.
func (v *Variant) Sides() int { return cmp.Or(int(v.Spec.Teams), v.Players) }

// TeamSize returns how many seats each entrant has.
func (v *Variant) TeamSize() int { return v.Players / v.Sides() }

// Seatings returns the numbers of players that can be seated, in rising order.
func (s Spec) Seatings() []int {
	var counts []int
	for players := max(s.MinSeats, 1); players <= min(s.MaxSeats, MaxSeats); players++ {
		if s.Teams == 0 || players%int(s.Teams) == 0 {
			counts = append(counts, players)
		}
	}
	return counts
}

// seat checks a number of players. For 0 it returns the number nearest to two, or to two for each team.
func (s Spec) seat(game string, players int) (int, error) {
	if s.Teams < 0 || s.Teams == 1 || s.Teams > MaxSeats {
		return 0, Invalid(teamsOption, "must be from 2 to %d, or 0 for no teams, not %d", MaxSeats, s.Teams)
	}
	counts := s.Seatings()
	if s.Teams > 0 && len(counts) == 0 {
		return 0, Invalid(teamsOption, "%s with these options seats %d to %d players, who cannot form %d equal teams",
			game, s.MinSeats, s.MaxSeats, s.Teams)
	}
	if players == 0 && len(counts) > 0 {
		nearest, _ := slices.BinarySearch(counts, 2*max(int(s.Teams), 1))
		players = counts[min(nearest, len(counts)-1)]
	}
	switch {
	case players < s.MinSeats || players > s.MaxSeats:
		return 0, Invalid("players", "%s with these options seats %d to %d players, not %d", game, s.MinSeats, s.MaxSeats, players)
	case s.Teams > 0 && players%int(s.Teams) != 0:
		return 0, Invalid("players", "%d players cannot form %d equal teams; use one of %v", players, s.Teams, counts)
	}
	return players, nil
}

// checkTeams holds a user's teams option against the teams that the game came to.
func (v *Variant) checkTeams(asked any) error {
	switch {
	case fmt.Sprint(asked) == fmt.Sprint(v.Spec.Teams):
		return nil
	case v.Spec.Teams == 0:
		return Invalid(teamsOption, "%s has no team play", v.Game)
	}
	return Invalid(teamsOption, "%s is played by %d teams, not %v", v.Game, v.Spec.Teams, asked)
}
