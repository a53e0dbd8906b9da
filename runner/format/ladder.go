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

// Rung is one bot on a [Ladder].
type Rung struct {
	Entrant int
	// Name is shared by a bot's versions.
	Name string
	// Absent marks a bot that is rated, but cannot play.
	Absent bool
}

// Ladder is the one format that is done only when it is told, and whose pairings depend on more than
// results: bots come and go. It plays the least certain ratings first, and plans nothing
// while all are settled.
type Ladder struct {
	config Config
	seats  int
	random *rules.Rand
	lead   int64
	// Pace, if set, returns how many matches are played in a second. A large ladder plans
	// that far ahead, so that play goes on while it is being fitted.
	Pace func() int64

	rungs []Rung
	// rungOf is by entrant. The totals and the fit are by rung.
	rungOf map[int]int
	totals rating.Totals
	// near is the last fit of these bots, whoever was absent.
	fit, near *rating.Ratings
	// turn says when each name last had a seat, on a clock that turns keeps.
	turn  map[string]int
	turns int

	tables            [][]int
	rotation          Pairing
	planned, recorded int64
	// news says that something has changed since the last review.
	news, paused bool
	unsettled    int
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
	l := &Ladder{config: config, seats: field.Seats, random: rules.NewRand(field.Seed), turn: map[string]int{}}
	return l, cmp.Or(within("margin", config.Margin, 1, 400), rules.InRange("budget", config.Budget, 1, MaxMatches))
}

// Resume returns the planner of a ladder that has played some matches. It keeps lead of
// them without a result, or a second's worth, and any change waits behind those.
func (l *Ladder) Resume(played int64, lead int) *Planner {
	l.planned, l.recorded, l.lead = played, played, int64(lead)
	return &Planner{format: l, recorded: played}
}

// Set replaces the bots, and their results so far, which are by entrant.
func (l *Ladder) Set(rungs []Rung, results []rating.Pair, paused bool) {
	if !slices.EqualFunc(rungs, l.rungs, func(a, b Rung) bool { return a.Entrant == b.Entrant }) {
		l.near = nil
	}
	l.rungs, l.rungOf, l.paused = rungs, map[int]int{}, paused
	l.totals, l.fit, l.tables, l.news = rating.Totals{}, nil, nil, true
	for i, rung := range rungs {
		l.rungOf[rung.Entrant] = i
	}
	for _, pair := range results {
		var hasA, hasB bool
		pair.A, hasA = l.rungOf[pair.A]
		pair.B, hasB = l.rungOf[pair.B]
		if hasA && hasB {
			*l.totals.Pair(pair.A, pair.B) = pair
		}
	}
}

// Keep pauses or resumes the ladder, and returns false unless it already has just these bots.
// It costs far less than Set, after which all is fitted and planned again.
func (l *Ladder) Keep(rungs []Rung, paused bool) bool {
	l.paused = paused
	return l.rungOf != nil && slices.Equal(rungs, l.rungs)
}

// full says whether enough matches are planned.
func (l *Ladder) full() bool {
	open := l.planned - l.recorded
	return open >= l.lead && (l.Pace == nil || open >= min(l.Pace(), 2*int64(len(l.rungs))))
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
	if len(l.tables) == 0 && l.news && (l.unsettled > 0 || l.fit == nil || l.planned == l.recorded) {
		l.review()
	}
	if len(l.tables) == 0 || l.ending == AtOnce {
		l.done = l.ending != Endless && l.planned == l.recorded
		return Pairing{}, false
	}
	l.planned++
	l.rotation = Pairing{First: l.planned, Last: l.planned + int64(l.seats) - 1}
	for _, rung := range l.tables[0] {
		l.turns++
		l.rotation.Seats, l.turn[l.rungs[rung].Name] = append(l.rotation.Seats, l.rungs[rung].Entrant), l.turns
	}
	rules.Shuffle(l.random, l.rotation.Seats)
	l.tables = l.tables[1:]
	return l.rotation, true
}

// Record counts a result among the bots that are still on the ladder. A void match counts
// as a draw that is no evidence, so that it spends budget.
func (l *Ladder) Record(result Result) {
	l.recorded, l.news = l.recorded+1, true
	// Only an inserted match has a seed of its own. It is a person's, and rates no bot.
	if result.First == result.Last {
		return
	}
	var rungs, ranks []int
	for seat, entrant := range result.Seats {
		if rung, ok := l.rungOf[entrant]; ok {
			if rungs, ranks = append(rungs, rung), append(ranks, 0); !result.Void() {
				ranks[len(ranks)-1] = result.Ranks[seat]
			}
		}
	}
	l.totals.Add(rungs, ranks, result.Repeat || result.Void())
}

// review plans a round. Every other table is the most informative one, and the rest go to
// the unsettled bots that have waited longest. A new version does not reset that wait, so
// sending them cannot keep others from playing.
func (l *Ladder) review() {
	var present, absent []int
	for i, rung := range l.rungs {
		if rung.Absent {
			absent = append(absent, i)
		} else {
			present = append(present, i)
		}
	}
	if l.news, l.unsettled = false, 0; len(present) < l.seats {
		return
	}
	l.fit = rating.Fit(len(l.rungs), l.totals.Pairs, rating.Options{Seats: l.seats, FirstSeatIsA: true, Near: l.near})
	l.near = l.fit
	settled := l.settled()
	waiting := slices.DeleteFunc(slices.Clone(present), func(rung int) bool { return settled[rung] })
	slices.SortStableFunc(waiting, func(a, b int) int { return cmp.Compare(l.turn[l.rungs[a].Name], l.turn[l.rungs[b].Name]) })
	l.unsettled = len(waiting)
	if len(waiting) == 0 {
		return
	}
	// A fit of many bots is dear, so a few that are unsettled have several turns to a round.
	count := max(len(waiting), len(l.rungs)/20)
	best := pairing.New(l.fit, pairing.Ranking).Tables(pairing.Request{Tables: count, Seats: l.seats, Matches: l.seats, Absent: absent})
	for i := range count {
		l.tables = append(l.tables, l.tableFor(waiting[i%len(waiting)], present))
		if i < len(best) && slices.ContainsFunc(best[i], func(rung int) bool { return !settled[rung] }) {
			l.tables = append(l.tables, best[i])
		}
	}
}

// settled says of each bot whether its rating is within the margin, or its budget is spent.
func (l *Ladder) settled() []bool {
	meetings := make([]int64, len(l.rungs))
	for _, pair := range l.totals.Pairs {
		meetings[pair.A] += pair.Wins + pair.Draws + pair.Losses
		meetings[pair.B] += pair.Wins + pair.Draws + pair.Losses
	}
	settled := make([]bool, len(l.rungs))
	for i, bot := range l.fit.Bots {
		settled[i] = bot.Group > 0 && bot.High-bot.Low <= 2*l.config.Margin || meetings[i] >= int64(l.config.Budget)*int64(l.seats-1)
	}
	return settled
}

// tableFor seats a bot with others of about its rating.
func (l *Ladder) tableFor(rung int, present []int) []int {
	const spread = 400 // Elo
	distance := make([]float64, len(l.rungs))
	for _, other := range present {
		distance[other] = math.Abs(l.fit.Bots[other].Elo-l.fit.Bots[rung].Elo) + float64(1+l.random.IntN(spread))
	}
	distance[rung] = 0
	nearest := slices.SortedFunc(slices.Values(present), func(a, b int) int { return cmp.Compare(distance[a], distance[b]) })
	return slices.Clone(nearest[:l.seats])
}

// Done is true once the ladder has come to its [Ending].
func (l *Ladder) Done() bool { return l.done }

// Matches returns the number planned so far.
func (l *Ladder) Matches() int64 { return l.planned }

// Describe has nothing to add to the ratings.
func (l *Ladder) Describe() Stage { return Stage{} }

// Status says why the ladder plays or rests.
func (l *Ladder) Status() string {
	switch {
	case l.done:
		return "the table is final"
	case l.paused:
		return "the ladder is paused"
	case l.fit == nil && l.planned > l.recorded:
		return "the ladder has changed, and is playing the matches planned before"
	case l.fit == nil:
		return "the ladder is waiting for bots"
	case l.unsettled == 0:
		return "every rating is settled"
	}
	return fmt.Sprintf("%d of %d ratings are unsettled", l.unsettled, len(l.rungs))
}
