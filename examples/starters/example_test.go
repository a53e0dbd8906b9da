package starters_test

import (
	"fmt"
	"log"
	"maps"
	"slices"

	"github.com/botarena/botarena/examples/starters"
	"github.com/botarena/botarena/rules/snake"
)

func Example() {
	starter, err := starters.New(snake.Game, "python")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(slices.Sorted(maps.Keys(starter.Files)), starter.Run)
	// Output: [arena.py bot.py spar.toml] python3 bot.py
}
