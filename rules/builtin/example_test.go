package builtin_test

import (
	"fmt"

	"github.com/botarena/botarena/rules/builtin"
)

func ExampleGames() {
	for _, game := range builtin.Games() {
		fmt.Println(game.Info().Name, game.Info().Presets)
	}
	// Output:
	// tron [duel classic codingame google2010 teams]
	// snake [classic party battlesnake]
	// brawl [classic teams]
}
