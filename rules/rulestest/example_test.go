package rulestest_test

import (
	"fmt"
	"log"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/rulestest"
	"github.com/botarena/botarena/rules/tron"
)

func ExampleScore() {
	variant, err := tron.Game.Configure(rules.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rulestest.Score(variant, tron.Game.Bots["greedy"], tron.Game.Bots["random"], 10))
	// Output:
	// 1
}
