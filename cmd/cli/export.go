package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/web/board"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/web/export"
)

func exportCommand(games gameList) *cobra.Command {
	var database, dir string
	cmd := &cobra.Command{
		Use:   "export [TOURNAMENT] --to DIR",
		Short: "Save a finished run as a static site",
		Long: fmt.Sprintf(`Write a finished run's pages and replays into a new folder, which works from the
disk and from any web server. It publishes the seeds, the bots' hashes and what the bots
logged, so that anyone can check the results. It holds at most %d matches.

%s`, export.MaxMatches, tournamentHelp),
		Example: "  botarena export spring-cup --to site",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if dir == "" {
				return usagef("name a new folder for the site, as in --to site")
			}
			return withTournament(cmd.Context(), database, optional(args), func(ledger *leaderboard.Ledger, t *leaderboard.Tournament) error {
				err := export.Site(cmd.Context(), dir, export.Options{
					Ledger: ledger, Tournament: t, Games: games, Warn: func(text string) { note(cmd, "%s", text) },
				})
				if err == nil {
					note(cmd, "Exported %s. Open %s.", t.Ref(), filepath.Join(dir, board.FrontPage))
				}
				return err
			})
		},
	}
	databaseFlag(cmd, &database)
	cmd.Flags().StringVar(&dir, "to", "", "the new `folder` to write")
	return cmd
}
