// Package snake is multiplayer snake, under its classic rules or those of Battlesnake.
package snake

import (
	"time"

	"github.com/botarena/botarena/rules"
)

// Game is snake, with the presets classic, party and battlesnake.
var Game = &rules.Game[Config, View, Action]{
	Name:    "snake",
	Version: 1,
	Presets: []rules.Preset[Config]{
		{
			Name:   "classic",
			Config: Config{Ruleset: classic, Width: 20, Height: 20, MaxTicks: 1000, TickMS: 120},
		},
		{
			Name: "party",
			Config: Config{
				Ruleset: classic, Width: 40, Height: 22, MaxTicks: 1000, TickMS: 120,
				Food: new(10), Respawn: new(true),
			},
		},
		{
			Name:   "battlesnake",
			Config: Config{Ruleset: standard, Width: 11, Height: 11, MaxTicks: 10_000, TickMS: 200},
			Limits: rules.Limits{Move: 500 * time.Millisecond, Strikes: rules.NeverForfeit},
		},
	},
	Resolve: resolve,
	New: func(config *Config, seats int, seated rules.Seats, env *rules.Env) rules.State[View, Action] {
		s := newState(config, seats)
		s.setUp(seated, &env.Rand)
		return s
	},
	Bots: map[string]rules.Bot{
		"random": rules.NewBot(seatRandom),
		"greedy": rules.NewBot(seatGreedy),
		"strong": rules.NewBot(seatStrong),
	},
	Draw:     draw,
	Training: training,
}
