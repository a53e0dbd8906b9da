//go:build !wasm

package brawl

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
			Settings: rules.Settings{Players: 4, Options: map[string]any{"half_size": 9, "start_range": 5}},
			Bot:      "strong", Ticks: 24,
		},
		Terminal: func(seat int) tui.Game { return &terminal{seat: seat} },
		Events: map[string]string{
			"hit": "was hit by {whose} fireball", "fireball": "was knocked out by {whose} fireball", "forfeit": "forfeited",
		},
	}
}
