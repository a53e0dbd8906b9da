package rulestest

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/botarena/botarena/internal/conformance"
	"github.com/botarena/botarena/rules"
)

// Play plays one match to its end, with a bot for each seat. It panics if the bots do
// not fit the variant.
func Play(variant *rules.Variant, seed uint64, bots ...rules.Bot) rules.Sim {
	if len(bots) != variant.Players {
		panic(fmt.Sprintf("rulestest: %d bots for %d seats", len(bots), variant.Players))
	}
	m := conformance.Start(variant, seed, conformance.Style{})
	for seat, bot := range bots {
		if !variant.Accepts(bot) {
			panic(fmt.Sprintf("rulestest: the bot in seat %d is not a bot of %s", seat, variant.Game))
		}
		m.Usual = append(m.Usual, m.Bind(seat, bot, m.Rand.Uint64()))
	}
	for ; !m.Over(); m.Step() {
		m.Prompt()
	}
	return m.Sim
}

// Score returns a's mean score against b in a variant for two players or teams: 1 for a win,
// a half for a draw. Each seed is played twice, with the seats swapped. Matches run in parallel,
// and the result is the same every time.
func Score(variant *rules.Variant, a, b rules.Bot, matches int) float64 {
	return means(matches, func(match int) []float64 {
		seat := match % 2
		bots := []rules.Bot{b, b}
		bots[seat] = a
		sim := Play(variant, uint64(match/2), slices.Repeat(bots, variant.TeamSize())...)
		return pairwiseScores(sim.Outcome()[:2])[seat:][:1]
	})[0]
}

// SeatScores returns each seat's mean score against the other seats, when copies of one
// bot fill a variant for two or more. In a fair game all are near a half.
func SeatScores(variant *rules.Variant, bot rules.Bot, matches int) []float64 {
	bots := slices.Repeat([]rules.Bot{bot}, variant.Players)
	return means(matches, func(match int) []float64 {
		return pairwiseScores(Play(variant, uint64(match), bots...).Outcome())
	})
}

func pairwiseScores(standings []rules.Standing) []float64 {
	scores := make([]float64, len(standings))
	for seat, own := range standings {
		lead := 0
		for _, other := range standings {
			lead += cmp.Compare(other.Rank, own.Rank)
		}
		scores[seat] = 0.5 + float64(lead)/float64(2*(len(standings)-1))
	}
	return scores
}

// means plays matches on every core, and adds up their scores in a fixed order.
func means(matches int, play func(match int) []float64) []float64 {
	if matches < 1 {
		panic(fmt.Sprintf("rulestest: a score needs at least one match, not %d", matches))
	}
	scores := make([][]float64, matches)
	var group sync.WaitGroup
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		group.Go(func() {
			for match := worker; match < matches; match += workers {
				scores[match] = play(match)
			}
		})
	}
	group.Wait()
	mean := make([]float64, len(scores[0]))
	for i := range mean {
		for _, match := range scores {
			mean[i] += match[i]
		}
		mean[i] /= float64(matches)
	}
	return mean
}
