package format

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/botarena/botarena/rules"
)

// maxTieBreaks bounds the extra pairs of matches in a level tie.
const maxTieBreaks = 100

// knockout plays each tie of a bracket as soon as both its bots are known.
type knockout struct {
	agenda
	*bracket
	config Config
	// exits says how the knockout ended for each entrant that is out of it.
	exits map[int]exit
	// toStart is the number of ties that are sure to be played and have not begun.
	toStart int
}

type exit struct {
	// height is greater for a better finish.
	height int
	note   string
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
	return cmp.Or(field.needs("a knockout"), rules.OneOf("elimination", c.Elimination, "single", "double"),
		rules.InRange("best_of", c.BestOf, 1, maxSeries), rules.InRange("tie_breaks", *c.TieBreaks, 0, maxTieBreaks))
}

func newKnockout(config Config, field Field) (Format, error) {
	if err := checkKnockout(config, field); err != nil {
		return nil, err
	}
	entrants, double := len(field.seeds), config.Elimination == "double"
	k := &knockout{
		agenda: newAgenda(field), bracket: newBracket(entrants, double, config.ThirdPlace),
		config: config, exits: map[int]exit{}, toStart: entrants - 1,
	}
	if double {
		k.toStart *= 2
	} else if config.ThirdPlace {
		k.toStart++
	}
	for seed, entry := range k.entries {
		if seed < entrants {
			k.enter(entry, field.seeds[seed])
		} else {
			k.enter(entry, nobody)
		}
	}
	return k, nil
}

func (k *knockout) enter(s slot, bot int) {
	t := s.tie
	t.bots[s.side] = bot
	switch {
	case slices.Contains(t.bots, unknown):
	case slices.Contains(t.bots, nobody):
		k.decide(t, slices.Index(t.bots, slices.Max(t.bots)))
	default:
		k.toStart = max(k.toStart-1, 0)
		t.then = func() { k.advance(t) }
		k.advance(t)
	}
}

// advance decides a tie, or books the matches that it must play whatever their results.
// They come in pairs that swap seats, and a pair is always played out.
func (k *knockout) advance(t *tie) {
	ahead := t.halves[0] - t.halves[1]
	lead, left := int(max(ahead, -ahead)/2), k.config.BestOf-t.played
	switch {
	case lead > max(left, 0):
		k.decide(t, slices.Index(t.halves, slices.Max(t.halves)))
	case left > 0:
		needed := (left-lead)/2 + 1
		k.book(t.series, min(needed+needed%2, left))
	case -left < 2**k.config.TieBreaks:
		k.book(t.series, 2)
	case slices.Index(k.seeds, t.bots[0]) < slices.Index(k.seeds, t.bots[1]):
		t.bySeed = true
		k.decide(t, 0)
	default:
		t.bySeed = true
		k.decide(t, 1)
	}
}

func (k *knockout) decide(t *tie, side int) {
	t.winner = t.bots[side]
	if t == k.final && side == 0 {
		// The loser has now lost twice, so there is no replay.
		t.winnerTo, t.loserTo = slot{}, slot{}
	}
	won := "Champion"
	if t.round.bracket == "third" {
		won = "Third place"
	}
	k.send(t.bots[1-side], t.loserTo, exit{2 * t.round.depth, "Lost in: " + t.round.name})
	k.send(t.winner, t.winnerTo, exit{2*t.round.depth + 1, won})
}

func (k *knockout) send(bot int, to slot, otherwise exit) {
	if to.tie != nil {
		k.enter(to, bot)
	} else if bot != nobody {
		k.exits[bot] = otherwise
	}
}

// Matches expects every tie to go its full length, with no tie-break and no replay.
func (k *knockout) Matches() int64 {
	matches := k.booked - k.before + int64(k.toStart)*int64(k.config.BestOf)
	for _, b := range k.unrecorded {
		left := int64(k.config.BestOf)
		for _, span := range b.spans {
			left -= span.Last - span.First + 1
		}
		matches += max(left, 0)
	}
	return matches
}

func (k *knockout) Status() string {
	if k.Done() {
		return ""
	}
	return fmt.Sprintf("%d of %d bots left", len(k.seeds)-len(k.exits), len(k.seeds))
}

func (k *knockout) Describe() Stage {
	stage := Stage{Places: k.places()}
	for i, place := range stage.Places {
		stage.Places[i].Note = k.exits[place.entrant].note
	}
	rank(stage.Places, func(a, b Place) int { return cmp.Compare(k.height(b.entrant), k.height(a.entrant)) })
	for _, r := range k.rounds {
		if r.ties[0] == k.decider && k.decider.bots[0] == unknown {
			continue
		}
		round := Round{Name: r.name, Bracket: r.bracket}
		for _, t := range r.ties {
			round.Tables = append(round.Tables, k.describeTie(t))
		}
		stage.Rounds = append(stage.Rounds, round)
	}
	return stage
}

// height puts those who are still in above those who are out.
func (k *knockout) height(bot int) int {
	if exit, out := k.exits[bot]; out {
		return exit.height
	}
	return math.MaxInt
}

func (k *knockout) describeTie(t *tie) Table {
	table := k.table(t.series)
	table.ID, table.Done, table.Bye, table.BySeed = t.id, t.winner != unknown, slices.Contains(t.bots, nobody), t.bySeed
	if t.winner >= 0 {
		table.Winner = k.Names[t.winner]
	}
	if t == k.final && !table.Done {
		return table
	}
	if t.winnerTo.tie != nil {
		table.WinnerTo = t.winnerTo.tie.id
	}
	if t.loserTo.tie != nil {
		table.LoserTo = t.loserTo.tie.id
	}
	return table
}
