package tron_test

import (
	"fmt"
	"log"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/tron"
)

func Example() {
	variant, err := tron.Game.Configure(rules.Settings{Options: map[string]any{"width": 7, "height": 4}})
	if err != nil {
		log.Fatal(err)
	}
	sim := variant.New(1, rules.FirstSeats(2))
	// The other seat gives no action, and so goes straight on.
	if err := sim.SetAction(0, []byte(`{"turn":"left"}`), rules.JSON); err != nil {
		log.Fatal(err)
	}
	sim.Step()
	fmt.Print(sim.Draw(rules.Public))
	// Output:
	// .....Bb
	// .......
	// A......
	// a......
	// A seat 0: (0,2) heading up
	// B seat 1: (5,0) heading left
	// A bike, a its trail, * crashed, # wall
}
