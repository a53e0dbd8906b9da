package viewer

import (
	"encoding/json"
	"fmt"

	"github.com/botarena/botarena/rules"
)

// preview is a moment of a match, as the picture of a game in the lobby.
type preview struct {
	Config  json.RawMessage `json:"config"`
	View    json.RawMessage `json:"view"`
	Picture *rules.Picture  `json:"picture,omitempty"`
}

// playPreviews returns the preview of each game that has a drawing or a picture.
func (v *viewer) playPreviews() (map[string]preview, error) {
	previews := map[string]preview{}
	for _, game := range v.Games {
		name := game.Info().Name
		played, err := playPreview(game)
		if err != nil && v.Drawings[name] != "" {
			return nil, fmt.Errorf("the preview of %s: %w", name, err)
		}
		if v.Drawings[name] != "" || played.Picture != nil {
			previews[name] = played
		}
	}
	return previews, nil
}

func playPreview(game rules.Ruleset) (_ preview, err error) {
	const seed = 3
	defer rules.Recover(&err)
	info := game.Info()
	wanted := info.Assets.Preview
	variant, err := game.Configure(wanted.Settings)
	if err != nil {
		return preview{}, err
	}
	sim := variant.New(seed, rules.FirstSeats(variant.Players))
	if wanted.Ticks > 0 {
		bot, ok := info.Bots[wanted.Bot]
		if !ok {
			return preview{}, fmt.Errorf("there is no built-in bot %q", wanted.Bot)
		}
		acts := make([]func(), variant.Players)
		for seat := range acts {
			acts[seat] = sim.Bind(seat, bot, uint64(seat))
		}
		for ; sim.Tick() < wanted.Ticks && !sim.Over(); sim.Step() {
			for seat := range sim.Acting().All() {
				acts[seat]()
			}
		}
	}
	picture, err := sim.Picture(rules.Public)
	return preview{variant.Config, sim.AppendView(nil, rules.Public, rules.JSON), picture}, err
}
