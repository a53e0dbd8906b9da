//go:build unix

package inspect_test

import (
	"context"
	"fmt"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/inspect"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/tron"
)

func ExampleCheck() {
	variant, err := tron.Game.Configure(rules.Settings{})
	if err != nil {
		panic(err)
	}
	findings, _, err := inspect.Check(context.Background(), inspect.Subject{
		Program: process.Program{Command: []string{"sh", "-c", "exit 3"}},
		Variant: variant, Opponent: new(tron.Game.Bots["random"]), Limits: arena.Limits{Start: time.Minute, Move: time.Minute},
	})
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s %s: %s\n", findings[0].Verdict, findings[0].Check, findings[0].Detail)
	// Output: FAIL says ready, and flushes: exited with status 3
}
