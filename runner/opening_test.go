package runner_test

import (
	"slices"
	"testing"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	games "github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/rules/tron"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

func TestRaisingTheBudgetKeepsTheMatches(t *testing.T) {
	for _, kind := range []string{"sprt", "adaptive"} {
		tournament := cup(t, 0, config.Bot{Name: "a", Builtin: "random"}, config.Bot{Name: "b", Builtin: "random"})
		tournament.Game, tournament.Format = config.Game{Rules: tron.Game}, format.Config{Kind: kind, Budget: 26}
		if kind == "adaptive" {
			tournament.Bots = append(tournament.Bots, config.Bot{Name: "c", Builtin: "random"})
		}
		options := scratch(t)
		run(t, tournament, options)
		before := stored(t, options, "cup@1")
		tournament.Format.Budget = 90
		standings, after := run(t, tournament, options), stored(t, options, "cup@1")
		kept := len(after) > len(before) && slices.EqualFunc(before, after[:len(before)], func(a, b leaderboard.Match) bool { return a.Fingerprint == b.Fingerprint })
		if standings.Run != 1 || !standings.Finished || len(before) != 26 || !kept {
			t.Errorf("%s: %d matches, then run %d with %d", kind, len(before), standings.Run, len(after))
		}
	}
}

func TestOpeningsAreSafeVariedAndSharedByARotation(t *testing.T) {
	for _, game := range games.Games() {
		name := game.Info().Name
		tournament := cup(t, 40, config.Bot{Name: "a", Builtin: "random"}, config.Bot{Name: "b", Builtin: "random"})
		tournament.Game, tournament.Format.Opening = config.Game{Rules: game, Options: map[string]any{"max_ticks": 30}}, 4
		options := scratch(t)
		run(t, tournament, options)
		ledger, err := leaderboard.OpenExisting(t.Context(), options.Database)
		if err != nil {
			t.Fatal(err)
		}
		defer ledger.Close()
		cup, _ := ledger.Tournament(t.Context(), "cup")
		replays, _ := runner.NewReplays(cup, games.Games())
		positions, whole := map[uint64]string{}, 0
		for match := range ledger.Matches(t.Context(), cup, leaderboard.Filter{WithReplay: true}) {
			played, err := replays.Of(match)
			if err != nil || played.Verify() != nil {
				t.Fatal(name, err, played.Verify())
			}
			p := played.Play()
			_ = p.Seek(played.Opening)
			position := string(p.Sim.AppendView(nil, rules.Omniscient, rules.JSON))
			if shared, seen := positions[played.Seed]; seen && shared != position || p.Sim.Acting().Count() != 2 {
				t.Errorf("%s: after its opening, match %d is at %s, and its twin at %s", name, match.Number, position, shared)
			}
			positions[played.Seed] = position
			if played.Opening == 4 {
				whole++
			}
		}
		if len(positions) != 20 || whole < 30 {
			t.Errorf("%s: %d seeds, and %d whole openings in 40 matches", name, len(positions), whole)
		}
	}
}
