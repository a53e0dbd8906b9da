package config_test

import (
	"fmt"

	"github.com/botarena/botarena/rules/tron"
	"github.com/botarena/botarena/runner/config"
)

func ExampleTournament_Check() {
	cup := config.Tournament{
		Game: config.Game{Rules: tron.Game, Options: map[string]any{"widht": 30}},
		Bots: []config.Bot{{Builtin: "greedy"}, {Builtin: "strong"}},
	}
	_, err := cup.Check()
	fmt.Println(err)

	cup.Game.Options = map[string]any{"width": 30}
	plan, err := cup.Check()
	fmt.Println(plan.Format.Kind, plan.Schedule.Matches(), err)
	// Output:
	// game.widht: unknown key; did you mean width?
	// round-robin 20 <nil>
}
