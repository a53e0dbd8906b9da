package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/scoreboard"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/report"
)

func standingsCommand() *cobra.Command {
	var database, by, bot string
	format := report.Table
	cmd := &cobra.Command{
		Use:   "standings [TOURNAMENT]",
		Short: "Print a run's standings",
		Long: "Print a run's standings, and its groups, rounds, brackets or test. Bots rank by\n" +
			"the format's own result if it has one, and otherwise by fitted Elo.\n\n" + byHelp + "\n\n" + tournamentHelp + " It may still be running.",
		Example: "  botarena standings\n  botarena standings spring-cup@2 --format csv\n  botarena standings --by all --bot mine",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withTournament(cmd.Context(), database, optional(args), func(ledger *leaderboard.Ledger, t *leaderboard.Tournament) error {
				standings, err := ledger.Ranking(cmd.Context(), t)
				if err != nil {
					return err
				}
				if by != "" || bot != "" {
					splits, err := readSplits(cmd.Context(), ledger, t, standings.Rows, bot, cmp.Or(by, allTraits))
					if err != nil {
						return err
					}
					return writeSplits(cmd, t, splits, format)
				}
				structure, err := runner.Structure(cmd.Context(), ledger, t)
				if err != nil {
					return err
				}
				return scoreboard.Write(cmd.OutOrStdout(), standings, structure, format)
			})
		},
	}
	databaseFlag(cmd, &database)
	cmd.Flags().StringVar(&by, "by", "", "split the results by this `trait`, or by all")
	cmd.Flags().StringVar(&bot, "bot", "", "split only those of the bot with this `name`")
	choiceFlag(cmd, &format, "format", "how to print them", report.Table, report.CSV, report.Markdown, report.JSON)
	return cmd
}
