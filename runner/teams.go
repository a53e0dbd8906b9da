package runner

import (
	"cmp"
	"strings"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
)

// Formats and the ledger know only entrants, one for each side of a match. With teams, a side
// has several seats: entrant i has seat i, and every len(entrants)-th seat after it.

// seated returns who takes a seat.
func (f *field) seated(entrants []int, seat int) *bot.Bot {
	return f.bots[entrants[seat%len(entrants)]].Member(seat / len(entrants))
}

// Seated returns who had a seat of a stored match.
func Seated(t *leaderboard.Tournament, match *leaderboard.Match, seat int) leaderboard.Entrant {
	side, n := seat%len(match.Seats), seat/len(match.Seats)
	if n > 0 && match.Seats[side].Entrant < len(t.Entrants) && t.Entrants[match.Seats[side].Entrant].IsPerson() {
		side = lender(side)
	}
	// A ladder may have taken the entrant since t was read.
	entrant := leaderboard.Entrant{Name: match.Seats[side].Bot}
	if i := match.Seats[side].Entrant; i < len(t.Entrants) {
		entrant = t.Entrants[i]
	}
	members := bot.StoredMembers(entrant)
	return members[n%len(members)]
}

// lender returns the side that supplies a person's partners in a [Challenge]: the first of the others.
func lender(person int) int {
	if person == 0 {
		return 1
	}
	return 0
}

// members returns the bots that take seats: each team's partners, and the other entrants.
func (f *field) members() (members []*bot.Bot) {
	for _, b := range f.bots {
		if b != nil {
			members = append(members, b.Members()...)
		}
	}
	return members
}

// bySeats returns a plan and indexes of its bots, one for each seat, as a [Host] takes them.
func (f *field) bySeats(setup bot.Setup, entrants []int) (*config.Plan, []int) {
	if len(entrants) == len(setup.Seats) {
		return f.plan, entrants
	}
	plan, seats := *f.plan, make([]int, len(setup.Seats))
	plan.Bots = make([]config.Bot, len(seats))
	for i, seat := range setup.Seats {
		plan.Bots[i], seats[i] = seat.Bot.Spec, i
	}
	return &plan, seats
}

// addRecord counts one seat's conduct towards its side's, which is filed under a forfeit or else the first fault.
func addRecord(side *leaderboard.Seat, record *arena.Record) {
	think, slowest := record.Times()
	side.Moves, side.Misses = side.Moves+record.Moves, side.Misses+record.Misses
	side.Think, side.Slowest = side.Think+think, max(side.Slowest, slowest)
	if fault := record.Verdict(); fault != nil && (side.Fault == "" || fault.Forfeit && !side.Forfeit) {
		side.Fault, side.Forfeit = string(fault.Kind), fault.Forfeit
	}
}

// maxCause bounds what is stored of an event's kind, which a game's program chooses.
const maxCause = 40

// addTraits gives each side the first cause among its seats, and the mean of their metrics. It keeps a
// worker's to the limits too.
func addTraits(sides []leaderboard.Seat, traits []arena.Traits, hasEvents bool) {
	for i := range min(len(sides), len(traits)) {
		var metrics arena.Metrics
		cause := ""
		for seat := i; seat < len(traits); seat += len(sides) {
			cause = cmp.Or(cause, traits[seat].Cause)
			if len(traits[seat].Metrics) > 0 {
				metrics.AddAll(traits[seat].Metrics)
			}
		}
		if hasEvents {
			sides[i].Cause = cmp.Or(strings.ToValidUTF8(cause[:min(len(cause), maxCause)], ""), leaderboard.NoCause)
		}
		sides[i].Metrics = metrics.Means()
	}
}
