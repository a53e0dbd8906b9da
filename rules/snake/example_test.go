package snake_test

import (
	"fmt"
	"log"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/snake"
)

func Example() {
	variant, err := snake.Game.Configure(rules.Settings{Options: map[string]any{"width": 9, "height": 5}})
	if err != nil {
		log.Fatal(err)
	}
	sim := variant.New(1, rules.FirstSeats(2))
	// The other seat gives no action, and so goes straight on.
	if err := sim.SetAction(0, []byte(`{"dir":"down"}`), rules.JSON); err != nil {
		log.Fatal(err)
	}
	sim.Step()
	fmt.Print(sim.Draw(rules.Public))
	// Output:
	// +---------+
	// |..bbB....|
	// |.........|
	// |.........|
	// |.....*aa.|
	// |*..*..A..|
	// +---------+
	// A head, a body, * food, ~ hazard
	// A seat 0: heading down, length 3, health 100, score 0
	// B seat 1: heading right, length 3, health 100, score 0
}
