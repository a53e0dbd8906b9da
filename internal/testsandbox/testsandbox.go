// Package testsandbox helps the tests of packages that run untrusted bots.
package testsandbox

import (
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/sandbox"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/internal/testgame"
)

// Pool returns a pool that is closed with the test.
func Pool(t testing.TB) *process.Pool {
	pool := process.NewPool(0)
	t.Cleanup(pool.Close)
	return pool
}

// Need returns a sandbox. Without one the test is skipped, or failed when CI=true.
func Need(t testing.TB) *sandbox.Sandbox {
	t.Helper()
	box, err := sandbox.New(t.Context(), Pool(t))
	if err != nil {
		testenv.Missing(t, "a sandbox: "+err.Error())
	}
	return box
}

// Match seats a player against a built-in, in five patient ticks of the test game.
func Match(player arena.Player) arena.Match {
	return arena.Match{
		Variant: testgame.Variant(2, nil), BotSeeds: []uint64{1, 2},
		Players: []arena.Player{player, arena.Inline(testgame.Always(1))},
		Limits:  arena.Limits{Start: time.Minute, Move: time.Minute, Strikes: 1},
	}
}

// Play plays a match, and returns the first seat's record. The test fails unless the second
// seat is unharmed, and the first forfeits for the reason given or, with none, has no fault.
func Play(t testing.TB, match arena.Match, reason string) arena.Record {
	t.Helper()
	result, err := arena.Run(t.Context(), match)
	if err != nil {
		t.Fatal(err)
	}
	record := result.Records[0]
	if fault := record.Verdict(); (fault == nil) != (reason == "") || fault != nil && (!fault.Forfeit || !strings.Contains(fault.Reason, reason)) {
		t.Errorf("the fault is %v, want %q; the log: %.2000s", fault, reason, arena.LogText(record.Log))
	}
	if other := result.Records[1]; other.Misses > 0 || other.Moves != result.Ticks {
		t.Errorf("the opponent was harmed: %+v", other)
	}
	return record
}
