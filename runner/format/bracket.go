package format

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// The places in a tie that hold no bot.
const (
	nobody  = -1
	unknown = -2
)

// tie is one meeting in a bracket.
type tie struct {
	*series
	id    int
	round *bracketRound
	// winnerTo and loserTo are zero for a bot whose knockout ends here.
	winnerTo, loserTo slot
	winner            int
	bySeed            bool
}

// slot is one side of a tie.
type slot struct {
	tie  *tie
	side int
}

type bracketRound struct {
	name, bracket string
	// depth orders the rounds by how well a bot has done to go out in them.
	depth int
	ties  []*tie
}

// bracket is the ties of a knockout, and how bots move between them.
type bracket struct {
	rounds []*bracketRound
	// ties is by id, less one.
	ties []*tie
	// entries holds the first slot of each seed, byes included.
	entries []slot
	// final is that of a double elimination, and decider its replay.
	final, decider *tie
	// onReady is called for each tie once it has two bots.
	onReady func(*tie)
	// exits says how the knockout ended for each entrant that is out of it.
	exits map[int]exit
}

type exit struct {
	// height is greater for a better finish.
	height int
	note   string
}

func newBracket(entrants int, double, thirdPlace bool) *bracket {
	depth := bits.Len(uint(entrants - 1))
	b := &bracket{entries: make([]slot, 1<<depth), exits: map[int]exit{}}
	var winners []*slot
	for _, seed := range seedOrder(depth) {
		winners = append(winners, &b.entries[seed])
	}
	losers := make([][]*slot, depth)
	for i := range depth {
		if thirdPlace && i == depth-1 {
			b.addRound("Third place", "third", losers[i-1])
		}
		winners, losers[i] = b.addRound(roundName(i, depth, double), "winners", winners)
	}
	if double {
		challenger := b.addLosers(losers)
		winner, loser := b.addRound("Grand final", "final", []*slot{winners[0], challenger})
		b.addRound("Grand final replay", "final", []*slot{winner[0], loser[0]})
		b.final, b.decider = winners[0].tie, winner[0].tie
	}
	return b
}

// seedOrder lists the seeds, from 0, so that the best two can meet only in the final, the
// best four in the semi-finals, and so on.
func seedOrder(depth int) []int {
	order := []int{0}
	for range depth {
		var wider []int
		for _, seed := range order {
			wider = append(wider, seed, 2*len(order)-1-seed)
		}
		order = wider
	}
	return order
}

func roundName(round, depth int, double bool) string {
	if double {
		return fmt.Sprintf("Winners' round %d", round+1)
	}
	if last := []string{"Final", "Semi-finals", "Quarter-finals"}; depth-round <= len(last) {
		return last[depth-round-1]
	}
	return fmt.Sprintf("Round of %d", 1<<(depth-round))
}

// addRound points each two of the given slots at a new tie, and returns the slots for its winners and losers.
func (b *bracket) addRound(name, side string, in []*slot) (winners, losers []*slot) {
	round := &bracketRound{name: name, bracket: side, depth: len(b.rounds)}
	for pair := range slices.Chunk(in, 2) {
		t := &tie{series: newSeries([]int{unknown, unknown}), id: len(b.ties) + 1, round: round, winner: unknown}
		*pair[0], *pair[1] = slot{t, 0}, slot{t, 1}
		b.ties, round.ties = append(b.ties, t), append(round.ties, t)
		winners, losers = append(winners, &t.winnerTo), append(losers, &t.loserTo)
	}
	b.rounds = append(b.rounds, round)
	return winners, losers
}

// addLosers adds the bracket for the losers of each winners' round, and returns the slot for its winner.
func (b *bracket) addLosers(dropped [][]*slot) *slot {
	alive := dropped[0]
	for i, newcomers := range dropped[1:] {
		alive, _ = b.addRound(fmt.Sprintf("Losers' round %d", 2*i+1), "losers", alive)
		// Dropping to the far side puts off meeting the same bot again.
		if i%2 == 0 {
			slices.Reverse(newcomers)
		}
		var in []*slot
		for j := range alive {
			in = append(in, newcomers[j], alive[j])
		}
		alive, _ = b.addRound(fmt.Sprintf("Losers' round %d", 2*i+2), "losers", in)
	}
	return alive[0]
}

// start enters the bots, the top seed first.
func (b *bracket) start(seeds []int, onReady func(*tie)) {
	b.onReady = onReady
	for seed, entry := range b.entries {
		if seed < len(seeds) {
			b.enter(entry, seeds[seed])
		} else {
			b.enter(entry, nobody)
		}
	}
}

func (b *bracket) enter(s slot, bot int) {
	t := s.tie
	t.bots[s.side] = bot
	switch {
	case slices.Contains(t.bots, unknown):
	case slices.Contains(t.bots, nobody):
		b.decide(t, slices.Index(t.bots, slices.Max(t.bots)))
	default:
		b.onReady(t)
	}
}

// decide gives a tie to one side, and sends both bots on.
func (b *bracket) decide(t *tie, side int) {
	t.winner = t.bots[side]
	if t == b.final && side == 0 {
		// The loser has now lost twice, so there is no replay.
		t.winnerTo, t.loserTo = slot{}, slot{}
	}
	won := "Champion"
	if t.round.bracket == "third" {
		won = "Third place"
	}
	b.send(t.bots[1-side], t.loserTo, exit{2 * t.round.depth, "Lost in: " + t.round.name})
	b.send(t.winner, t.winnerTo, exit{2*t.round.depth + 1, won})
}

func (b *bracket) send(bot int, to slot, otherwise exit) {
	if to.tie != nil {
		b.enter(to, bot)
	} else if bot != nobody {
		b.exits[bot] = otherwise
	}
}

// height puts those who are still in above those who are out.
func (b *bracket) height(bot int) int {
	if exit, out := b.exits[bot]; out {
		return exit.height
	}
	return math.MaxInt
}
