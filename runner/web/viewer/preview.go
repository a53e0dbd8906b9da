package viewer

import (
	"encoding/json"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/brawl"
	"github.com/botarena/botarena/rules/snake"
	"github.com/botarena/botarena/rules/tron"
)

// preview is a moment of a match, as the picture of a game in the lobby.
type preview struct {
	Config json.RawMessage `json:"config"`
	View   json.RawMessage `json:"view"`
}

// playPreviews has built-in bots play a short way into each built-in game.
func playPreviews() (map[string]preview, error) {
	const players, seed = 4, 3
	previews := map[string]preview{}
	for _, scene := range []struct {
		game    rules.Ruleset
		options map[string]any
		ticks   int
	}{
		{tron.Game, map[string]any{"width": 22, "height": 16}, 30},
		{snake.Game, map[string]any{"width": 18, "height": 13, "food": 5}, 45},
		{brawl.Game, map[string]any{"half_size": 9, "start_range": 5}, 24},
	} {
		variant, err := scene.game.Configure(rules.Settings{Players: players, Options: scene.options})
		if err != nil {
			return nil, err
		}
		sim := variant.New(seed, rules.FirstSeats(players))
		var acts [players]func()
		for seat := range acts {
			acts[seat] = sim.Bind(seat, scene.game.Info().Bots["strong"], uint64(seat))
		}
		for sim.Tick() < scene.ticks && !sim.Over() {
			for seat := range sim.Acting().All() {
				acts[seat]()
			}
			sim.Step()
		}
		previews[variant.Game] = preview{variant.Config, sim.AppendView(nil, rules.Public, rules.JSON)}
	}
	return previews, nil
}
