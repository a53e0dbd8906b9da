package brawl_test

import (
	"fmt"
	"log"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/brawl"
)

func Example() {
	variant, err := brawl.Game.Configure(rules.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	sim := variant.New(1, rules.FirstSeats(2))
	if err := sim.SetAction(0, []byte(`{"move_x":1,"aim":90,"fire":true}`), rules.JSON); err != nil {
		log.Fatal(err)
	}
	sim.Step()
	var view brawl.View
	if err := rules.JSON.Decode(sim.AppendView(nil, 0, rules.JSON), &view); err != nil {
		log.Fatal(err)
	}
	fmt.Println("speed", view.Players[0].VX, "and a fireball towards", view.Fireballs[0].Aim)
	// Output:
	// speed 0.8 and a fireball towards 90
}
