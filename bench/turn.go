package main

import (
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/snake"
)

// askLoop returns the one number that the program around the Battlesnake engine prints.
func (b *bench) askLoop(question string) (float64, error) {
	return b.askPeer(b.peers.battlesnakeLoop, question)
}

// snakeTurn times the rules alone, by replaying matches of random bots. As in the
// peer, each turn includes one reading of the clock.
func (b *bench) snakeTurn() ([]figure, error) {
	variant, err := snake.Game.Configure(rules.Settings{Preset: "battlesnake", Players: 4})
	if err != nil {
		return nil, err
	}
	var stepping time.Duration
	turns, began := 0, time.Now()
	for seed := range uint64(b.size(20_000)) {
		match := randomMatch(variant, snake.Game.Bots["random"], seed)
		result, err := arena.Run(b.ctx, match)
		if err != nil {
			return nil, err
		}
		sim := variant.New(seed, rules.FirstSeats(variant.Players))
		for log := result.Inputs; !sim.Over(); turns++ {
			if log, err = sim.LoadInputs(log); err != nil {
				return nil, err
			}
			before := time.Since(began)
			sim.Step()
			stepping += time.Since(began) - before
		}
	}
	ours := micros(stepping, int64(turns))
	peer, err := b.askLoop("turn")
	return []figure{
		{"Battlesnake engine, unseeded, µs a turn", peer},
		{"four snakes on 11×11, µs a turn", ours},
		{"ours / engine, turns/s", ratio(peer, ours)},
	}, err
}

func randomMatch(variant *rules.Variant, bot rules.Bot, seed uint64) arena.Match {
	match := arena.Match{Variant: variant, Seed: seed}
	for seat := range uint64(variant.Players) {
		match.Players, match.BotSeeds = append(match.Players, arena.Inline(bot)), append(match.BotSeeds, ^(seed*rules.MaxSeats+seat))
	}
	return match
}
