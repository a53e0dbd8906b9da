package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/botarena/botarena/rules"
)

// maxTieBreaks bounds the extra pairs of matches in a level tie.
const maxTieBreaks = 100

// knockout queues each tie of a bracket once the results that name its bots are recorded. Results
// are recorded in order, so a tie also waits for every match with a lower number than those.
type knockout struct {
	seriesQueue
	bracket *bracket
	config  Config
	// toStart is the number of ties that are sure to be played and have not begun.
	toStart int
}

func knockoutDefaults(c *Config, _, _ int) {
	c.Elimination = strings.ToLower(cmp.Or(c.Elimination, "single"))
	c.BestOf = cmp.Or(c.BestOf, 20)
	c.TieBreaks = cmp.Or(c.TieBreaks, new(3))
}

func checkKnockout(c Config, field Field) error {
	switch {
	case field.Seats != 2:
		return rules.Invalid("kind", `a knockout is for matches of 2 players, not %d; set players = 2, or use "swiss"`, field.Seats)
	case c.ThirdPlace && c.Elimination == "double":
		return rules.Invalid("third_place", "the losers' bracket of a double elimination already decides third place; remove it")
	case c.ThirdPlace && len(field.seeds) < 4:
		return rules.Invalid("third_place", "it needs two semi-finals, so 4 bots, not %d; remove it", len(field.seeds))
	}
	return cmp.Or(field.checkSize("a knockout"), rules.OneOf("elimination", c.Elimination, "single", "double"),
		rules.InRange("best_of", c.BestOf, 1, maxSeries), rules.InRange("tie_breaks", *c.TieBreaks, 0, maxTieBreaks))
}

func newKnockout(config Config, field Field) (Format, error) {
	if err := checkKnockout(config, field); err != nil {
		return nil, err
	}
	if field.fromGroups > 1 {
		field.seeds = separateGroups(field.seeds, field.fromGroups)
	}
	k := &knockout{seriesQueue: newSeriesQueue(field), config: config, toStart: len(field.seeds) - 1}
	if config.Elimination == "double" {
		k.toStart *= 2
	} else if config.ThirdPlace {
		k.toStart++
	}
	k.bracket = k.emptyBracket()
	k.bracket.start(k.seeds, func(t *tie) {
		k.toStart = max(k.toStart-1, 0)
		t.onPlayed = func() { k.advance(t) }
		k.advance(t)
	})
	return k, nil
}

func (k *knockout) emptyBracket() *bracket {
	return newBracket(len(k.seeds), k.config.Elimination == "double", k.config.ThirdPlace)
}

// advance queues a tie's next matches, or decides it.
func (k *knockout) advance(t *tie) {
	if matches := k.matchesNeeded(t); matches > 0 {
		k.enqueue(t.series, matches)
	} else {
		k.decide(k.bracket, t)
	}
}

// matchesNeeded returns how many more matches a tie must play, whatever their results.
// They come in pairs that swap seats, and a pair is always played out.
func (k *knockout) matchesNeeded(t *tie) int {
	ahead := t.halves[0] - t.halves[1]
	lead, left := int(max(ahead, -ahead)/2), k.config.BestOf-t.played
	switch {
	case lead > max(left, 0):
		return 0
	case left > 0:
		needed := (left-lead)/2 + 1
		return min(needed+needed%2, left)
	case -left < 2**k.config.TieBreaks:
		return 2
	}
	return 0
}

// decide gives a tie to the bot with more points, or else to the higher seed.
func (k *knockout) decide(b *bracket, t *tie) {
	side := slices.Index(t.halves, slices.Max(t.halves))
	t.bySeed = t.halves[0] == t.halves[1]
	if t.bySeed && slices.Index(k.seeds, t.bots[1]) < slices.Index(k.seeds, t.bots[0]) {
		side = 1
	}
	b.decide(t, side)
}

// Matches expects every tie to go its full length, with no tie-break and no replay.
func (k *knockout) Matches() int64 {
	matches := k.lastQueued - k.before + int64(k.toStart)*int64(k.config.BestOf)
	for _, open := range k.unrecorded {
		matches += int64(max(k.config.BestOf-open.queued(), 0))
	}
	return matches
}

func (k *knockout) Status() string { return k.statusOf(k.bracket) }

func (k *knockout) statusOf(b *bracket) string {
	if k.Done() {
		return ""
	}
	return fmt.Sprintf("%d of %d bots left", len(k.seeds)-len(b.exits), len(k.seeds))
}

// liveBracket returns a copy of the bracket in which early results count too.
func (k *knockout) liveBracket(early []Result) *bracket {
	live, withEarly := k.emptyBracket(), k.preview(early)
	live.start(k.seeds, func(t *tie) {
		s := withEarly(k.bracket.ties[t.id-1].series)
		t.halves, t.spans, t.played = s.halves, s.spans, s.played
		if t.played == t.queued() && k.matchesNeeded(t) == 0 {
			k.decide(live, t)
		}
	})
	return live
}

func (k *knockout) Describe(early []Result) []Stage {
	b := k.liveBracket(early)
	stage := Stage{Status: k.statusOf(b), Places: k.places()}
	for i, place := range stage.Places {
		stage.Places[i].Note = b.exits[place.entrant].note
	}
	rank(stage.Places, func(one, other Place) int { return cmp.Compare(b.height(other.entrant), b.height(one.entrant)) })
	for _, r := range b.rounds {
		if r.ties[0] == b.decider && b.decider.bots[0] == unknown {
			continue
		}
		round := Round{Name: r.name, Bracket: r.bracket}
		for _, t := range r.ties {
			round.Tables = append(round.Tables, k.describeTie(b, t))
		}
		stage.Rounds = append(stage.Rounds, round)
	}
	return []Stage{stage}
}

func (k *knockout) describeTie(b *bracket, t *tie) Series {
	shown := k.describeSeries(t.series)
	shown.ID, shown.Done, shown.Bye, shown.BySeed = t.id, t.winner != unknown, slices.Contains(t.bots, nobody), t.bySeed
	if t.winner >= 0 {
		shown.Winner = k.Names[t.winner]
	}
	if t == b.final && !shown.Done {
		return shown
	}
	if t.winnerTo.tie != nil {
		shown.WinnerTo = t.winnerTo.tie.id
	}
	if t.loserTo.tie != nil {
		shown.LoserTo = t.loserTo.tie.id
	}
	return shown
}
