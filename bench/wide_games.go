package main

import (
	"fmt"
	"strings"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/delta"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/brawl"
	"github.com/botarena/botarena/rules/snake"
	"github.com/botarena/botarena/rules/tron"
	"github.com/botarena/botarena/runner/room/wire"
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
			figure{size.name + ", bytes/s of frames as deltas", sent.deltas},
			figure{size.name + ", bytes/s of frames in JSON", sent.whole[rules.JSON]},
			figure{size.name + ", bytes/s of frames in protobuf", sent.whole[rules.Proto]})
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

// traffic is in bytes a second.
type traffic struct {
	whole  [2]float64
	deltas float64
}

// bytesPerSecond is what a spectator is sent over one match in real time, the first frame included.
func (b *bench) bytesPerSecond(size gameSize) (sent traffic, err error) {
	variant, err := size.game.Configure(size.Settings)
	if err != nil {
		return sent, err
	}
	var stream delta.Stream
	var position delta.Position
	match := randomMatch(variant, size.random, 1)
	match.Watch = func(sim rules.Sim, events []rules.Event) {
		frame := wire.Frame{Type: wire.TypeFrame, Tick: sim.Tick(), Events: []wire.Event{}, Acks: make([]int, variant.Players)}
		for _, event := range events {
			frame.Events = append(frame.Events, wire.Event(event))
		}
		for _, encoding := range []rules.Encoding{rules.JSON, rules.Proto} {
			frame.View = sim.AppendView(frame.View[:0], rules.Public, encoding)
			message := encoding.Append(nil, &frame)
			sent.whole[encoding] += float64(len(message))
			if encoding == rules.JSON {
				stream.Push(message)
				sent.deltas += float64(len(stream.AppendSince(nil, &position)))
			}
		}
	}
	result, err := arena.Run(b.ctx, match)
	seconds := float64(result.Ticks+1) * variant.Spec.Tick.Seconds()
	return traffic{[2]float64{sent.whole[0] / seconds, sent.whole[1] / seconds}, sent.deltas / seconds}, err
}
