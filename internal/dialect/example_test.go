//go:build unix

package dialect_test

import (
	"context"
	"fmt"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/dialect"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/tron"
)

// This bot of the 2010 contest always goes north, and soon meets the wall.
func Example() {
	pool := process.NewPool(0)
	defer pool.Close()
	contest, _ := dialect.Find("google2010")
	variant, err := tron.Game.Configure(rules.Settings{Preset: contest.Name})
	if err != nil {
		panic(err)
	}
	north := contest.Player(pool, process.Program{Command: []string{"yes", "1"}})
	result, err := arena.Run(context.Background(), arena.Match{
		Variant: variant, Players: []arena.Player{north, arena.Inline(tron.Game.Bots["greedy"])}, BotSeeds: []uint64{1, 2},
		Limits: arena.Limits{Move: time.Minute},
	})
	if err != nil {
		panic(err)
	}
	fmt.Println("rank", result.Standings[0].Rank, "with", result.Records[0].Misses, "misses")
	// Output: rank 2 with 0 misses
}
