package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/progress"
	"github.com/botarena/botarena/runner/report"
)

func standingsCommand() *cobra.Command {
	var database string
	format := report.Table
	cmd := &cobra.Command{
		Use:   "standings [TOURNAMENT]",
		Short: "Print a tournament's standings",
		Long: "Print a tournament's standings, and its groups, rounds, brackets or test. Bots rank by\n" +
			"the format's own result if it has one, and otherwise by fitted Elo.\n\n" + tournamentHelp + " It may still be running.",
		Example: "  botarena standings\n  botarena standings spring-cup@2 --format csv",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withTournament(cmd.Context(), database, optional(args), func(ledger *leaderboard.Ledger, t *leaderboard.Tournament) error {
				standings, err := ledger.Ranking(cmd.Context(), t)
				if err != nil {
					return err
				}
				structure, err := runner.Structure(cmd.Context(), ledger, t)
				if err != nil {
					return err
				}
				return printResults(cmd.OutOrStdout(), standings, structure, format)
			})
		},
	}
	databaseFlag(cmd, &database)
	choiceFlag(cmd, &format, "format", "how to print them", report.Table, report.CSV, report.Markdown, report.JSON)
	return cmd
}

// printResults prints the standings, with the structure in every format but CSV.
func printResults(out io.Writer, standings *leaderboard.Standings, structure *format.Structure, as report.Format) error {
	if as == report.JSON {
		return report.Results(out, standings, structure)
	}
	if err := printStandings(out, standings, as); err != nil || as == report.CSV {
		return err
	}
	return report.Structure(out, structure, as)
}

// printStandings adds the crosstable for a person at a terminal.
func printStandings(out io.Writer, standings *leaderboard.Standings, format report.Format) error {
	err := report.Standings(out, standings, format)
	if err != nil || format != report.Table || !progress.IsTerminal(out) || len(standings.Rows) < 2 {
		return err
	}
	fmt.Fprintln(out)
	return report.Crosstable(out, standings)
}
