package client_test

import (
	"log"
	"os"
	"strings"

	"github.com/botarena/botarena/arena/client"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
	"github.com/botarena/botarena/rules/snake"
)

// This snake tries each move by the real rules, and takes one that it survives.
func Example() {
	bot := client.New(snake.Game, func(match *client.Match[snake.Config, snake.View, snake.Action]) func(*snake.View, *snake.Action) {
		position, actions, next := match.NewPosition(), make([]snake.Action, match.Players), new(snake.View)
		return func(view *snake.View, action *snake.Action) {
			for _, dir := range grid.Dirs {
				position.Restore(match.Tick, view)
				actions[match.Seat].Dir = dir
				position.Step(actions)
				if position.Observe(match.Seat, next); next.Snakes[match.Seat].Alive {
					action.Dir = dir
				}
			}
		}
	})

	// A program would serve os.Stdin. This snake is in the top right corner, heading right.
	variant, _ := snake.Game.Configure(rules.Settings{})
	input := `{"type":"start","game":"snake","players":2,"config":` + string(variant.Config) + "}\n" +
		`{"type":"turn","view":{"width":20,"height":20,"snakes":[` +
		`{"alive":true,"seated":true,"heading":"right","body":[{"x":19},{"x":18},{"x":17}]},` +
		`{"seat":1,"alive":true,"seated":true,"heading":"right","body":[{"x":2,"y":9},{"x":1,"y":9},{"y":9}]}]}}` + "\n"
	if err := bot.Serve(strings.NewReader(input), os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"type":"ready","tick":0}
	// {"tick":0,"action":{"dir":"down"}}
}
