package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/display"
	"github.com/botarena/botarena/internal/words"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/bot"
)

func botRestoreCommand() *cobra.Command {
	var database, dir string
	cmd := &cobra.Command{
		Use:     "restore VERSION",
		Short:   "Write a stored version's files into a new folder",
		Long:    `Write the files of VERSION, such as mine@3 or mine@prev, into the new folder that --to names.`,
		Example: "  botarena bot restore mine@3 --to old",
		Args:    namedArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if dir == "" {
				return usagef("name a new folder for the files, as in --to old")
			} else if _, err := os.Lstat(dir); err == nil {
				return errExists(dir)
			}
			return withLedger(cmd.Context(), database, func(ledger *leaderboard.Ledger) error {
				version, err := bot.Find(cmd.Context(), ledger, args[0], "")
				if err != nil {
					return err
				}
				home, err := version.Folder.Restore(cmd.Context(), dir)
				if err != nil {
					return err
				}
				how := ""
				if len(version.Command) > 0 {
					how = fmt.Sprintf(" In %s, it runs as: %s", home, words.Join(version.Line(nil)...))
				}
				say(cmd, "Wrote %s into %s.%s", display.Count(len(version.Folder.Tree()), "file", "files"), dir, how)
				return nil
			})
		},
	}
	databaseFlag(cmd, &database)
	cmd.Flags().StringVar(&dir, "to", "", "the new `folder` to write")
	return cmd
}
