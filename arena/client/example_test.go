package client_test

import (
	"log"
	"os"

	"github.com/botarena/botarena/arena/client"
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
	if err := bot.Serve(os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}
