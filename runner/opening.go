package runner

import (
	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/config"
)

// openingShare keeps an opening to a third of the ticks that its seats are known to last.
const openingShare = 3

// drawOpening returns the opening of the matches with a seed: so many moves by each seat, made by
// the game's random bot. That bot plays on for longer to show that the position is safe, and the
// opening is cut short where it is not. A stored match's opening is found by drawing it again, so neither
// this nor a random bot may change without a new version of the game.
func drawOpening(variant *rules.Variant, game rules.Info, seed uint64, moves int) (opening arena.Opening) {
	random, found := game.Bots[config.OpeningBot]
	if moves == 0 || !found {
		return opening
	}
	// A game that fails is reported by the match itself.
	defer func() { _ = recover() }()
	seats := rules.FirstSeats(variant.Players)
	sim, bots := variant.New(seed, seats), make([]func(), variant.Players)
	for seat := range bots {
		bots[seat] = sim.Bind(seat, random, derive(int64(seed), -1, int64(seat)))
	}
	wanted := moves * variant.Players / max(sim.Acting().Count(), 1)
	log, ends, safe := []byte(nil), []int{0}, 0
	// The match is safe up to each tick by which every seat has been asked again.
	for unasked := seats; safe < openingShare*wanted && sim.Tick() < 2*openingShare*wanted && !sim.Over(); {
		for seat := range sim.Acting().All() {
			bots[seat]()
			unasked = unasked.Without(seat)
		}
		log = sim.AppendInputs(log)
		ends = append(ends, len(log))
		sim.Step()
		if unasked == 0 {
			unasked, safe = seats, sim.Tick()
		}
	}
	ticks := min(wanted, safe/openingShare)
	return arena.Opening{Ticks: ticks, Inputs: log[:ends[ticks]]}
}
