//go:build !wasm

package snake

import (
	"embed"

	"github.com/botarena/botarena/docs/games"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/tui"
)

//go:embed drawing.js
var drawing string

//go:embed starters
var starters embed.FS

// The assets are set here, so that WebAssembly builds have the rules alone.
func init() {
	Game.Assets = rules.Assets{
		Manual: games.Page(Game.Name), Drawing: drawing, Starters: starters,
		Preview: rules.Preview{
			Settings: rules.Settings{Players: 4, Options: map[string]any{"width": 18, "height": 13, "food": 5}},
			Bot:      "strong", Ticks: 45,
		},
		Terminal: func(seat int) tui.Game { return &terminal{tui.Steering[View]{Seat: seat, HeadingIn: headingIn}} },
		Events: map[string]string{
			"wall": "hit a wall", "self": "ran into their own body", "body": "ran into {by}", "head-on": "met {by} head-on",
			"starved": "starved", "hazard": "died in a hazard", "forfeit": "forfeited",
		},
	}
}
