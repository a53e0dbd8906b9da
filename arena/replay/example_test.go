package replay_test

import (
	"bytes"
	"context"
	"fmt"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/tron"
)

func Example() {
	variant, err := tron.Game.Configure(rules.Settings{Options: map[string]any{"max_ticks": 3}})
	if err != nil {
		panic(err)
	}
	greedy := arena.Inline(tron.Game.Bots["greedy"])
	match := arena.Match{Variant: variant, Players: []arena.Player{greedy, greedy}, BotSeeds: []uint64{1, 2}}
	result, err := arena.Run(context.Background(), match)
	if err != nil {
		panic(err)
	}
	var file bytes.Buffer
	if err := replay.New(match, []string{"ann", "bob"}, result).Write(&file); err != nil {
		panic(err)
	}

	loaded, err := replay.Read(&file, []rules.Ruleset{tron.Game})
	if err != nil {
		panic(err)
	}
	fmt.Println(loaded.Bots, loaded.Ticks, loaded.Verify())
	// Output: [ann bob] 3 <nil>
}
