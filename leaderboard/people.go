package leaderboard

import (
	"slices"

	"github.com/botarena/botarena/leaderboard/rating"
)

// A person could lose to a friend's bot on purpose, or turn on one bot at a table of four.
// So a match with a person in it rates only its people, and no bot.

// personKind is the stored kind of an entrant who is a person.
const personKind = "human"

// IsPerson reports whether the entrant is a person, whose matches move no bot's rating.
func (e *Entrant) IsPerson() bool { return e.Kind == personKind }

// ratedSeats returns a function that says whether a match moves the rating of one of its seats.
func (t *Tournament) ratedSeats(m *Match) func(seat int) bool {
	onlyPeople := slices.ContainsFunc(m.Seats, func(s Seat) bool { return t.Entrants[s.Entrant].IsPerson() })
	return func(seat int) bool { return !onlyPeople || t.Entrants[m.Seats[seat].Entrant].IsPerson() }
}

// fitRows rates the bots as if there were no people, and then the people on the bots' scale.
func fitRows(rows []Row, pairs []rating.Pair, options rating.Options) *rating.Ratings {
	var bots []int
	botOfRow := make([]int, len(rows))
	for i := range rows {
		if !rows[i].Person {
			botOfRow[i] = len(bots)
			bots = append(bots, i)
		}
	}
	joint := rating.Fit(len(rows), pairs, options)
	if len(bots) == len(rows) || len(bots) == 0 {
		return joint
	}
	var botPairs []rating.Pair
	for _, p := range pairs {
		if !rows[p.A].Person && !rows[p.B].Person {
			p.A, p.B = botOfRow[p.A], botOfRow[p.B]
			botPairs = append(botPairs, p)
		}
	}
	fit := rating.Fit(len(bots), botPairs, options)

	// Each group of the joint fit is shifted until its bots have the mean that they have alone.
	type anchor struct {
		bots, shift float64
		group       int
	}
	anchors, all := make([]anchor, joint.Groups+1), slices.Clone(joint.Bots)
	for bot, row := range bots {
		a := &anchors[joint.Bots[row].Group]
		a.bots++
		a.shift += fit.Bots[bot].Elo - joint.Bots[row].Elo
		a.group = max(a.group, fit.Bots[bot].Group)
		all[row] = fit.Bots[bot]
	}
	for row := range all {
		person := &all[row]
		if !rows[row].Person || person.Group == 0 {
			continue
		}
		a := &anchors[person.Group]
		if a.group == 0 {
			fit.Groups++
			a.group = fit.Groups
		}
		person.Group = a.group
		if a.bots > 0 {
			// The joint interval is measured from a mean that includes the person, and so is too short.
			elo, stretch := person.Elo+a.shift/a.bots, (a.bots+1)/a.bots
			person.Low, person.High = elo-stretch*(person.Elo-person.Low), elo+stretch*(person.High-person.Elo)
			person.Elo = elo
		}
	}
	fit.Bots = all
	return fit
}
