package format

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/botarena/botarena/internal/repeats"
	"github.com/botarena/botarena/leaderboard/pairing"
	"github.com/botarena/botarena/leaderboard/rating"
	"github.com/botarena/botarena/rules"
)

const (
	// growth is the size of a round as a share of all matches before it. Smaller rounds
	// save few matches, and each costs a fit and a wait for its last result.
	growth = 0.2
	// staleMatches is how many matches in a row may be repeats, or void, before more are thought useless.
	staleMatches = 100
	// maxTables bounds the memory that a round takes.
	maxTables = 1 << 18
	// maxAdaptiveBots bounds the time to plan a round, which grows with the cube of the bots.
	maxAdaptiveBots = 1000
)

// AdaptiveConfig holds the keys of kind "adaptive".
type AdaptiveConfig struct {
	// Goal is "ranking", the default, or "champion".
	Goal string `json:"goal,omitempty"`
	// Confidence is the [pairing.Outlook.Certainty] at which to stop. It defaults to 0.99
	// for a ranking and 0.95 for a champion; 1 spends the whole budget.
	Confidence float64 `json:"confidence,omitempty"`
	// Margin is the gap in Elo within which a wrong order does not matter. It defaults to 10.
	Margin float64 `json:"margin,omitempty"`
}

func adaptiveDefaults(c *Config, entrants, _ int) {
	c.Budget = cmp.Or(c.Budget, 1000*entrants)
	c.Goal = strings.ToLower(cmp.Or(c.Goal, string(pairing.Ranking)))
	if c.Goal == string(pairing.Champion) {
		c.Confidence = cmp.Or(c.Confidence, 0.95)
	}
	c.Confidence, c.Margin = cmp.Or(c.Confidence, 0.99), cmp.Or(c.Margin, 10)
}

// adaptive plays in rounds, each planned from a fit of all those before it. A table
// plays one rotation of its seats on one seed.
type adaptive struct {
	Field
	AdaptiveConfig
	random  *rules.Rand
	totals  rating.Totals
	guesser repeats.Guesser
	fit     *rating.Ratings
	// tables is what is left to plan of this round, which ends at match roundEnd.
	tables                              [][]int
	budget, planned, recorded, roundEnd int64
	// These count the repeats and the void matches since the last new result.
	repeats, voids int64
	status         string
	done           bool
}

func newAdaptive(config Config, field Field) (Format, error) {
	bots, seats, budget := len(field.Names), field.Seats, config.Budget
	err := errors.Join(
		rules.OneOf("goal", config.Goal, string(pairing.Ranking), string(pairing.Champion)),
		within("confidence", config.Confidence, 0.6, 1), within("margin", config.Margin, 0, 400))
	if err != nil {
		return nil, err
	}
	if seats < 2 || bots < seats {
		return nil, rules.Invalid("kind", "adaptive pairing needs at least 2 seats and a bot for each, not %d seats and %d bots", seats, bots)
	}
	if bots > maxAdaptiveBots {
		return nil, rules.Invalid("kind", "adaptive pairing takes at most %d bots, not %d; use swiss, or stages", maxAdaptiveBots, bots)
	}
	a := &adaptive{Field: field, AdaptiveConfig: config.AdaptiveConfig, random: rules.NewRand(field.Seed), budget: int64(budget - budget%seats)}
	// It takes this many matches to link every bot to the others.
	least := (bots + seats - 3) / (seats - 1) * seats
	return a, rules.InRange("budget", budget, least, MaxMatches)
}

func (a *adaptive) Next() (Pairing, bool) {
	// The first round waits until now, since checking a config builds a format too.
	if a.roundEnd == 0 {
		a.review()
	}
	if len(a.tables) == 0 {
		return Pairing{}, false
	}
	table, rotation := a.tables[0], int(a.planned%int64(a.Seats))
	if rotation == 0 {
		rules.Shuffle(a.random, table)
	}
	a.planned++
	if rotation == a.Seats-1 {
		a.tables = a.tables[1:]
	}
	// The pairing is flexible since it rests on rounding, which differs between processors.
	first := a.planned - int64(rotation)
	return Pairing{Seats: rotated(table, a.Seats-rotation), First: first, Last: first + int64(a.Seats) - 1, Certain: true, Flexible: true}, true
}

func (a *adaptive) Record(result Result) bool {
	if result.Void() {
		a.voids++
	} else {
		a.count(result)
	}
	a.recorded++
	if a.recorded == a.roundEnd {
		a.review()
	}
	return true
}

func (a *adaptive) count(result Result) {
	repeat := result.isRepeat(&a.guesser)
	a.totals.Add(result.Seats, result.Ranks, repeat)
	a.repeats++
	if !repeat {
		a.repeats, a.voids = 0, 0
	}
}

// review stops or plans a round. Only a full fit, as in the standings, may stop.
func (a *adaptive) review() {
	outlook := a.refit(a.fit)
	if a.done {
		outlook = a.refit(nil)
	}
	if a.done {
		return
	}
	seats := int64(a.Seats)
	matches := max(int64(growth*float64(a.recorded)), int64(len(a.Names)))
	tables := min((matches+seats-1)/seats, (a.budget-a.recorded)/seats, maxTables)
	a.tables = outlook.Tables(pairing.Request{Tables: int(tables), Seats: a.Seats, Matches: a.Seats})
	a.roundEnd = a.recorded + tables*seats
}

// refit fits the results, and judges how things stand.
func (a *adaptive) refit(near *rating.Ratings) *pairing.Outlook {
	a.fit = rating.Fit(len(a.Names), a.totals.Pairs, rating.Options{Seats: a.Seats, FirstSeatIsA: true, Near: near})
	outlook := pairing.New(a.fit, pairing.Goal(a.Goal))
	certainty, claim := outlook.Certainty(a.Margin), "the ranking is"
	if a.Goal == string(pairing.Champion) {
		claim = a.Names[outlook.Leader()] + " as champion is"
	}
	// Rounding down never shows a goal as reached before it is.
	a.status = fmt.Sprintf("%s %.1f%% sure", claim, min(math.Floor(1000*certainty), 999)/10)
	// Bots that no results link are ranked by the prior alone.
	linked := !slices.ContainsFunc(a.fit.Bots, func(r rating.Rating) bool { return r.Group != 1 })
	a.done = true
	switch {
	case certainty >= a.Confidence && a.Confidence < 1 && linked:
	case a.recorded == a.budget:
		a.status = "the budget is spent, and " + a.status
	case a.voids >= staleMatches:
		a.status = "the matches are void, and " + a.status
	case a.repeats >= staleMatches:
		a.status = "the bots only repeat themselves, and " + a.status
	default:
		a.done = false
	}
	return outlook
}

func (a *adaptive) Done() bool                { return a.done }
func (a *adaptive) Matches() int64            { return a.budget }
func (a *adaptive) Status() string            { return a.status }
func (a *adaptive) Skip(int64) bool           { return false }
func (a *adaptive) Describe([]Result) []Stage { return []Stage{{}} }
