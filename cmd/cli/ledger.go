package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/words"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
)

func databaseFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "db", runner.DefaultDatabase, "the SQLite `file` that holds the results")
}

const tournamentHelp = `TOURNAMENT is a name, for its latest run, or NAME@2 for its second. The default is the
one played last.`

// withLedger opens a database that must exist.
func withLedger(ctx context.Context, database string, use func(*leaderboard.Ledger) error) error {
	ledger, err := leaderboard.OpenExisting(ctx, database)
	if err != nil {
		return err
	}
	defer ledger.Close()
	return use(ledger)
}

// withTournament opens a database and finds a tournament in it. An empty ref is the latest.
func withTournament(ctx context.Context, database, ref string, use func(*leaderboard.Ledger, *leaderboard.Tournament) error) error {
	return withLedger(ctx, database, func(ledger *leaderboard.Ledger) error {
		tournament, err := ledger.Tournament(ctx, ref)
		if err != nil {
			return err
		}
		return use(ledger, tournament)
	})
}

// commandOn returns a command for the user to paste, which works on the same database as cmd.
func commandOn(cmd *cobra.Command, args ...string) string {
	if database := cmd.Flags().Lookup("db"); database.Changed {
		args = append(args, "--db", database.Value.String())
	}
	return cmd.Root().Name() + " " + words.Join(args...)
}
