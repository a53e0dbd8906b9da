package cli

import (
	"errors"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/leaderboard"
)

func backupCommand() *cobra.Command {
	var database string
	cmd := &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy the database, also while it is in use",
		Long: `Write the database, as it is at one moment, to a new file. Play goes on meanwhile.

The copy is a database like any other. To restore it, back it up to where it is wanted.
A contest's playoff that is still secret is copied too, to FILE-playoff.`,
		Example: "  botarena admin backup monday.db\n  botarena admin backup botarena.db --db monday.db    # restore it",
		Args:    namedArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := backUp(cmd, database, args[0]); err != nil {
				return err
			}
			// The playoff comes second, so that it has every match that the first copy knows of.
			if _, err := os.Stat(database + contest.PlayoffSuffix); errors.Is(err, fs.ErrNotExist) {
				return nil
			}
			return backUp(cmd, database+contest.PlayoffSuffix, args[0]+contest.PlayoffSuffix)
		},
	}
	databaseFlag(cmd, &database)
	return cmd
}

func backUp(cmd *cobra.Command, database, to string) error {
	return withLedger(cmd.Context(), database, func(ledger *leaderboard.Ledger) error {
		err := ledger.Backup(cmd.Context(), to)
		if err == nil {
			say(cmd, "Wrote %s.", to)
		}
		return err
	})
}
