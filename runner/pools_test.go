package runner_test

import (
	"os"
	"testing"
	"time"

	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/tron"
	"github.com/botarena/botarena/runner/config"
)

func TestEachLimitOfPlayMakesAnotherPool(t *testing.T) {
	options := scratch(t)
	// The release played this game at 500 ms and at 5 ms a move, and also with three seats.
	released, err := os.ReadFile("../leaderboard/testdata/released-backup.sqlite")
	if err == nil {
		err = os.WriteFile(options.Database, released, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	ledger, err := leaderboard.Open(t.Context(), options.Database)
	if err != nil {
		t.Fatal(err)
	}
	defer ledger.Close()
	for _, c := range []struct {
		limits config.Limits
		pool   int64
	}{
		{config.Limits{}, 1},
		{config.Limits{Move: 5 * time.Millisecond}, 3},
		{config.Limits{FirstMove: time.Second}, 4},
		{config.Limits{Start: time.Second}, 5},
		{config.Limits{Strikes: 1}, 6},
		{config.Limits{Connect: time.Second, Reconnect: time.Second}, 1},
	} {
		tournament := cup(t, 2, builtin("a", "random"), builtin("b", "random"))
		tournament.Game, tournament.Limits, options.Fresh = config.Game{Rules: tron.Game}, c.limits, true
		run(t, tournament, options)
		if got, err := ledger.Summary(t.Context(), tournament.Name); err != nil || got.Pool != c.pool {
			t.Errorf("%+v played in pool %d, want %d (%v)", c.limits, got.Pool, c.pool, err)
		}
	}
}

func TestRulesThatWereEditedWithoutANewVersionMakeAnotherPool(t *testing.T) {
	edited := *testgame.Game
	edited.Resolve = func(config *testgame.Config) (rules.Spec, error) {
		spec, err := testgame.Game.Resolve(config)
		spec.MaxTicks--
		return spec, err
	}
	options := scratch(t)
	for i, c := range []struct {
		game  rules.Ruleset
		fresh bool
		pool  int64
	}{{testgame.Game, false, 1}, {&edited, false, 2}, {&edited, true, 2}, {testgame.Game, true, 1}} {
		tournament := cup(t, 2, builtin("a", "dice"), builtin("b", "dice"))
		tournament.Game.Rules, options.Fresh = c.game, c.fresh
		run(t, tournament, options)
		var pool int64
		if err := database(t, options).QueryRow(`SELECT pool FROM tournaments WHERE run = ?`, i+1).Scan(&pool); err != nil || pool != c.pool {
			t.Errorf("run %d played in pool %d, want %d (%v)", i+1, pool, c.pool, err)
		}
	}
}
