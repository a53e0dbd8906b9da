package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/display"
	"github.com/botarena/botarena/internal/program"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
)

const onlyTranscript = "is of a game that is a program, which was not run: results were checked against the stored positions, and moves were not."

func replayVerifyCommand(games gameList) *cobra.Command {
	finder := matchFinder{games: games}
	cmd := &cobra.Command{
		Use:     "verify [MATCH...]",
		Short:   "Simulate matches again and check their results",
		Long:    "Simulate a match again from its inputs, and check that it ends as recorded.\n\n" + matchHelp + " Without one, every match in\nthe database is checked.",
		Example: "  botarena replay verify 17\n  botarena replay verify finals/*.replay",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return withLedger(cmd.Context(), finder.database, func(ledger *leaderboard.Ledger) error { return verifyAll(cmd, ledger, games) })
			}
			return verifyEach(cmd, &finder, args)
		},
	}
	databaseFlag(cmd, &finder.database)
	return cmd
}

// verifyEach goes on after a failure, so that all are named.
func verifyEach(cmd *cobra.Command, finder *matchFinder, names []string) error {
	failed := 0
	for _, name := range names {
		match, err := finder.find(cmd.Context(), name)
		if err == nil {
			if err = match.Verify(); err != nil {
				err = fmt.Errorf("%s: %w", name, err)
			}
		}
		if err == nil {
			if match.Transcript != nil {
				say(cmd, "%s %s", name, onlyTranscript)
			}
			continue
		}
		if len(names) == 1 || cmd.Context().Err() != nil {
			return err
		}
		failed++
		note(cmd, "%v", err)
	}
	return printVerified(cmd, int64(len(names)), failed)
}

func printVerified(cmd *cobra.Command, checked int64, failed int) error {
	replays := display.Count(checked, "replay", "replays")
	if failed > 0 {
		return fmt.Errorf("%d of %s failed", failed, replays)
	}
	say(cmd, "%s verified.", replays)
	return nil
}

func verifyAll(cmd *cobra.Command, ledger *leaderboard.Ledger, games gameList) error {
	failed := 0
	checked, err := runner.Verify(cmd.Context(), ledger, games, func(problem error) {
		failed++
		note(cmd, "%v", problem)
	})
	if err != nil {
		return err
	}
	if err := printVerified(cmd, checked, failed); err != nil {
		return err
	}
	tournaments, err := ledger.Tournaments(cmd.Context())
	for _, t := range tournaments {
		if replay.RefereeOf(t.Pool.Config) != "" {
			say(cmd, "%s was played by a referee, so it cannot be simulated again.", t.Ref())
		} else if program.VersionOf(t.Pool.Config) != "" {
			say(cmd, "%s %s", t.Ref(), onlyTranscript)
		}
	}
	return err
}
