package format

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/botarena/botarena/leaderboard/pairing"
	"github.com/botarena/botarena/leaderboard/rating"
	"github.com/botarena/botarena/rules"
)

// Member is one bot on a [Ladder].
type Member struct {
	Entrant int
	// Name is shared by a bot's versions.
	Name string
	// Absent marks a bot that is rated, but cannot play.
	Absent bool
}

// Ladder is a format whose bots come and go, and which ends only when it is told to.
// It plays the least certain ratings first, and plans nothing
// while all are settled.
type Ladder struct {
	config Config
	seats  int
	random *rules.Rand
	// Lead returns how many matches to keep planned. Any change waits behind those.
	Lead func() int
	// Pace, if set, returns how many matches are played in a second. A large ladder plans
	// that far ahead, so that play goes on while it is being fitted.
	Pace func() int64

	members []Member
	// indexOf is by entrant. The totals and the fit are by index in members.
	indexOf map[int]int
	totals  rating.Totals
	// near is the last fit of these bots, whoever was absent.
	fit, near *rating.Ratings
	// lastSeated holds, for each name, the value of seated when it last played.
	lastSeated map[string]int
	seated     int
	// voids counts, by index in members, the void matches since the bot's last result.
	voids []int

	tables            [][]int
	rotation          Pairing
	planned, recorded int64
	// changed says that something has happened since the last review.
	changed, paused bool
	unsettled       int
	// inserted is a table to plan before any other.
	inserted []int
	ending   Ending
	done     bool
}

// Ending says when a [Ladder] is done. Matches that are planned are always played, and a
// paused ladder does not end.
type Ending int

// The endings.
const (
	Endless Ending = iota
	WhenSettled
	AtOnce
)

// End sets the ladder's ending.
func (l *Ladder) End(ending Ending) { l.ending = ending }

// Insert makes one match between these entrants the next to be planned, and returns its
// number. The planner must then be filled.
func (l *Ladder) Insert(seats []int) int64 {
	l.inserted = seats
	return max(l.planned, l.rotation.Last) + 1
}

func ladderDefaults(c *Config, _, _ int) {
	c.Margin, c.Budget = cmp.Or(c.Margin, 30), cmp.Or(c.Budget, 1000)
}

func newLadder(config Config, field Field) (Format, error) {
	if field.Seats < 2 {
		return nil, rules.Invalid("kind", "a ladder needs matches of 2 or more players, not %d; use a round robin", field.Seats)
	}
	if len(field.Names) > maxAdaptiveBots {
		return nil, rules.Invalid("kind", "a ladder takes at most %d bots, not %d; use swiss, or stages", maxAdaptiveBots, len(field.Names))
	}
	l := &Ladder{config: config, seats: field.Seats, random: rules.NewRand(field.Seed), lastSeated: map[string]int{}}
	l.Lead = func() int { return l.seats }
	return l, cmp.Or(within("margin", config.Margin, 1, 400), rules.InRange("budget", config.Budget, 1, MaxMatches))
}

// Skip resumes a ladder, which takes earlier results from [Ladder.Set].
func (l *Ladder) Skip(matches int64) bool {
	l.planned, l.recorded = matches, matches
	return true
}

// Set replaces the bots, and their results so far, which are by entrant.
func (l *Ladder) Set(members []Member, results []rating.Pair, paused bool) {
	if !slices.EqualFunc(members, l.members, func(a, b Member) bool { return a.Entrant == b.Entrant }) {
		l.near = nil
	}
	l.members, l.indexOf, l.paused = members, map[int]int{}, paused
	l.totals, l.fit, l.tables, l.changed = rating.Totals{}, nil, nil, true
	l.voids = make([]int, len(members))
	for i, member := range members {
		l.indexOf[member.Entrant] = i
	}
	for _, pair := range results {
		var hasA, hasB bool
		pair.A, hasA = l.indexOf[pair.A]
		pair.B, hasB = l.indexOf[pair.B]
		if hasA && hasB {
			*l.totals.Pair(pair.A, pair.B) = pair
		}
	}
}

// Keep pauses or resumes the ladder, and returns false unless it already has just these bots.
// It costs far less than Set, after which all is fitted and planned again.
func (l *Ladder) Keep(members []Member, paused bool) bool {
	l.paused = paused
	return l.indexOf != nil && slices.Equal(members, l.members)
}

// full says whether enough matches are planned.
func (l *Ladder) full() bool {
	open := l.planned - l.recorded
	return open >= int64(l.Lead()) && (l.Pace == nil || open >= min(l.Pace(), 2*int64(len(l.members))))
}

// Next always completes a rotation of the seats, even for a bot that has just left.
func (l *Ladder) Next() (Pairing, bool) {
	if l.planned < l.rotation.Last {
		l.planned++
		l.rotation.Seats = rotated(l.rotation.Seats, 1)
		return l.rotation, true
	}
	if seats := l.inserted; seats != nil {
		l.planned, l.inserted = l.planned+1, nil
		return Pairing{Seats: seats, First: l.planned, Last: l.planned}, true
	}
	if l.paused || l.full() {
		return Pairing{}, false
	}
	// With nothing left to settle, only the last result is worth another fit.
	if len(l.tables) == 0 && l.changed && (l.unsettled > 0 || l.fit == nil || l.planned == l.recorded) {
		l.review()
	}
	if len(l.tables) == 0 || l.ending == AtOnce {
		l.done = l.ending != Endless && l.planned == l.recorded
		return Pairing{}, false
	}
	l.planned++
	l.rotation = Pairing{First: l.planned, Last: l.planned + int64(l.seats) - 1}
	for _, member := range l.tables[0] {
		l.seated++
		l.rotation.Seats, l.lastSeated[l.members[member].Name] = append(l.rotation.Seats, l.members[member].Entrant), l.seated
	}
	rules.Shuffle(l.random, l.rotation.Seats)
	l.tables = l.tables[1:]
	return l.rotation, true
}

// Record counts a result among the bots that are still on the ladder. A void match counts
// for nothing, but a bot that has only those rests until the next [Ladder.Set].
func (l *Ladder) Record(result Result) bool {
	l.recorded, l.changed = l.recorded+1, true
	// Only an inserted match has a seed of its own. It is a person's, and rates no bot.
	if result.First == result.Last {
		return true
	}
	var members, ranks []int
	for seat, entrant := range result.Seats {
		member, listed := l.indexOf[entrant]
		switch {
		case !listed:
		case result.Void():
			l.voids[member]++
		default:
			members, ranks, l.voids[member] = append(members, member), append(ranks, result.Ranks[seat]), 0
		}
	}
	l.totals.Add(members, ranks, result.Repeat)
	return true
}

// review plans a round. Every other table is the most informative one, and the rest go to
// the unsettled bots that have waited longest. A new version does not reset that wait, so
// sending them cannot keep others from playing.
func (l *Ladder) review() {
	var present, absent []int
	for i, member := range l.members {
		if member.Absent || l.voids[i] >= staleMatches {
			absent = append(absent, i)
		} else {
			present = append(present, i)
		}
	}
	l.changed, l.unsettled = false, 0
	if len(present) < l.seats {
		return
	}
	l.fit = rating.Fit(len(l.members), l.totals.Pairs, rating.Options{Seats: l.seats, FirstSeatIsA: true, Near: l.near})
	l.near = l.fit
	settled := l.settled()
	waiting := slices.DeleteFunc(slices.Clone(present), func(member int) bool { return settled[member] })
	slices.SortStableFunc(waiting, func(a, b int) int {
		return cmp.Compare(l.lastSeated[l.members[a].Name], l.lastSeated[l.members[b].Name])
	})
	l.unsettled = len(waiting)
	if len(waiting) == 0 {
		return
	}
	// A fit of many bots is slow, so a few that are unsettled have several turns to a round.
	count := max(len(waiting), len(l.members)/20)
	best := pairing.New(l.fit, pairing.Ranking).Tables(pairing.Request{Tables: count, Seats: l.seats, Matches: l.seats, Absent: absent})
	for i := range count {
		l.tables = append(l.tables, l.tableFor(waiting[i%len(waiting)], present))
		if i < len(best) && slices.ContainsFunc(best[i], func(member int) bool { return !settled[member] }) {
			l.tables = append(l.tables, best[i])
		}
	}
}

// settled says of each bot whether its rating is within the margin, or its budget is spent.
func (l *Ladder) settled() []bool {
	meetings := make([]int64, len(l.members))
	for _, pair := range l.totals.Pairs {
		meetings[pair.A] += pair.Wins + pair.Draws + pair.Losses
		meetings[pair.B] += pair.Wins + pair.Draws + pair.Losses
	}
	settled := make([]bool, len(l.members))
	for i, bot := range l.fit.Bots {
		settled[i] = bot.Group > 0 && bot.High-bot.Low <= 2*l.config.Margin || meetings[i] >= int64(l.config.Budget)*int64(l.seats-1)
	}
	return settled
}

// tableFor seats a bot with others of about its rating.
func (l *Ladder) tableFor(member int, present []int) []int {
	const spread = 400 // Elo
	distance := make([]float64, len(l.members))
	for _, other := range present {
		distance[other] = math.Abs(l.fit.Bots[other].Elo-l.fit.Bots[member].Elo) + float64(1+l.random.IntN(spread))
	}
	distance[member] = 0
	nearest := slices.SortedFunc(slices.Values(present), func(a, b int) int { return cmp.Compare(distance[a], distance[b]) })
	return slices.Clone(nearest[:l.seats])
}

// Done is true once the ladder has come to its [Ending].
func (l *Ladder) Done() bool { return l.done }

// Matches returns the number planned so far.
func (l *Ladder) Matches() int64 { return l.planned }

// Describe has nothing to add to the ratings.
func (l *Ladder) Describe([]Result) []Stage { return []Stage{{}} }

// Status says why the ladder plays or rests.
func (l *Ladder) Status() string {
	switch {
	case l.done:
		return "the standings are final"
	case l.paused:
		return "the ladder is paused"
	case l.fit == nil && l.planned > l.recorded:
		return "the ladder has changed, and is playing the matches planned before"
	case l.fit == nil:
		return "the ladder is waiting for bots"
	case l.unsettled == 0 && slices.ContainsFunc(l.voids, func(voids int) bool { return voids >= staleMatches }):
		return "some bots rest, since their matches keep being void"
	case l.unsettled == 0:
		return "every rating is settled"
	}
	return fmt.Sprintf("%d of %d ratings are unsettled", l.unsettled, len(l.members))
}
