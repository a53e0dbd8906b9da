package runner_test

import (
	"path/filepath"
	"testing"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/tron"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
)

func TestEditedRulesStartANewRun(t *testing.T) {
	edited := *tron.Game
	edited.New = func(config *tron.Config, seats int, seated rules.Seats, env *rules.Env) rules.State[tron.View, tron.Action] {
		env.Rand.Uint64()
		return tron.Game.New(config, seats, seated, env)
	}
	broken := *tron.Game
	broken.New = func(*tron.Config, int, rules.Seats, *rules.Env) rules.State[tron.View, tron.Action] { panic("a slip") }
	options := runner.Options{Database: filepath.Join(t.TempDir(), "cup.db")}
	for i, game := range []rules.Ruleset{tron.Game, tron.Game, &edited, &edited, &broken} {
		standings, err := runner.Run(t.Context(), config.Tournament{
			Seed: new(int64(1)), Game: config.Game{Rules: game}, Bots: []config.Bot{{Builtin: "random"}, {Builtin: "greedy"}},
		}, options)
		if standings == nil {
			t.Fatal(err)
		}
		if want := 1 + i/2; standings.Run != want {
			t.Errorf("call %d gave run %d, want %d", i, standings.Run, want)
		}
	}
}
