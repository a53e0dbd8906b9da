package main

import (
	"fmt"
	"strings"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/brawl"
	"github.com/botarena/botarena/rules/snake"
	"github.com/botarena/botarena/rules/tron"
)

// A gameSize is a game at one size.
type gameSize struct {
	name    string
	game    rules.Ruleset
	random  rules.Bot
	matches int
	rules.Settings
}

// largestGames plays random bots in each game at its usual size, and at its largest.
func (b *bench) largestGames() ([]figure, error) {
	square := func(side int) map[string]any { return map[string]any{"width": side, "height": side} }
	var figures []figure
	for _, size := range []gameSize{
		{"tron, 2 on 25×25", tron.Game, tron.Game.Bots["random"], 5000, rules.Settings{Players: 2}},
		{"tron, 8 on 200×200", tron.Game, tron.Game.Bots["random"], 1000, rules.Settings{Players: 8, Options: square(200)}},
		{"snake, 4 on 11×11", snake.Game, snake.Game.Bots["random"], 5000, rules.Settings{Preset: "battlesnake", Players: 4}},
		{"snake, 16 on 100×100", snake.Game, snake.Game.Bots["random"], 500, rules.Settings{Preset: "battlesnake", Players: 16, Options: square(100)}},
		{"brawl, 6 in 31×31", brawl.Game, brawl.Game.Bots["random"], 500, rules.Settings{Players: 6}},
		{"brawl, 64 in 200×200", brawl.Game, brawl.Game.Bots["random"], 4, rules.Settings{
			Players: 64, Options: map[string]any{"max_players": 64, "half_size": 100, "start_range": 90},
		}},
	} {
		ours, err := b.tournament(size.config(b.size(size.matches)))
		if err != nil {
			return nil, err
		}
		sent, err := b.bytesPerSecond(size)
		if err != nil {
			return nil, err
		}
		figures = append(figures,
			figure{size.name + ", µs of CPU a move", ours.on(ours.Moves).micros},
			figure{size.name + ", bytes a match on disk", float64(ours.databaseBytes) / float64(ours.Matches)},
			figure{size.name + ", bytes/s of views in JSON", sent[rules.JSON]},
			figure{size.name + ", bytes/s of views in protobuf", sent[rules.Proto]})
	}
	return figures, nil
}

func (g gameSize) config(matches int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "seed = 1\n[game]\nname = %q\nplayers = %d\n", g.game.Info().Name, g.Players)
	if g.Preset != "" {
		fmt.Fprintf(&text, "preset = %q\n", g.Preset)
	}
	for key, value := range g.Options {
		fmt.Fprintf(&text, "%s = %d\n", key, value)
	}
	fmt.Fprintf(&text, "[format]\ngames = %d\n%s", matches, bots(g.Players, "builtin = 'random'"))
	return text.String()
}

// bytesPerSecond is what a player is sent over one match in real time, by encoding.
func (b *bench) bytesPerSecond(size gameSize) (sent [2]float64, err error) {
	variant, err := size.game.Configure(size.Settings)
	if err != nil {
		return sent, err
	}
	var view []byte
	match := randomMatch(variant, size.random, 1)
	match.Watch = func(sim rules.Sim, _ []rules.Event) {
		for encoding := range sent {
			view = sim.AppendView(view[:0], rules.Public, rules.Encoding(encoding))
			sent[encoding] += float64(len(view))
		}
	}
	result, err := arena.Run(b.ctx, match)
	seconds := float64(result.Ticks+1) * variant.Spec.Tick.Seconds()
	return [2]float64{sent[0] / seconds, sent[1] / seconds}, err
}
