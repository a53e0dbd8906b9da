package cli

import (
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/leaderboard/rating"
	"github.com/botarena/botarena/leaderboard/results"
	"github.com/botarena/botarena/runner/report"
)

// maxMean bounds --mean on either side of zero.
const maxMean = 1_000_000

func rateCommand() *cobra.Command {
	var plain bool
	var mean float64
	var columns []string
	format := report.Table
	cmd := &cobra.Command{
		Use:   "rate FILE",
		Short: "Rate results that were played elsewhere",
		Long: `Rate the results in a file, or on standard input if FILE is -. Nothing is stored.

FILE is PGN, psyleague's results, what 'matches' prints as jsonl or csv, or a table
with a header. A table names the players (such as a,b or home_team,away_team), and gives
their scores, ranks or wins, or a result or a winner. If its titles are not understood,
name the columns with --columns.`,
		Example: `  botarena rate games.pgn
  botarena rate totals.csv --plain --mean 0 --format csv
  botarena rate league.csv --columns player=Host,player=Guest,score=HG,score=GG`,
		Args: namedArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !(math.Abs(mean) <= maxMean) {
				return usagef("--mean must be from -%d to %[1]d, not %v", maxMean, mean)
			}
			read, err := readResults(cmd.InOrStdin(), args[0], columns)
			if err != nil {
				return usageError{err}
			}
			if guessed := read.Guessed(); guessed != "" {
				note(cmd, "Read as --columns %s", guessed)
			}
			standings, err := read.Standings(plain, mean)
			if err != nil {
				return fmt.Errorf("%s: %w (without --plain)", args[0], err)
			}
			standings.Name = filepath.Base(args[0])
			if format == report.CSV && standings.Notes != nil {
				note(cmd, "%s", strings.Join(standings.Notes, "\n"))
			}
			return report.Standings(cmd.OutOrStdout(), standings, format)
		},
	}
	cmd.Flags().BoolVar(&plain, "plain", false, "bare maximum likelihood, with no prior")
	cmd.Flags().Float64Var(&mean, "mean", rating.Mean, "the bots' mean rating")
	cmd.Flags().StringSliceVar(&columns, "columns", nil, "the columns of a table to read, each as `ROLE=TITLE`: player, score, rank, wins, losses, draws, games, result, winner or loser")
	choiceFlag(cmd, &format, "format", "how to print them", report.Table, report.CSV, report.Markdown, report.JSON)
	return cmd
}

func readResults(stdin io.Reader, path string, columns []string) (*results.Results, error) {
	if path == "-" {
		return results.Read(stdin, columns...)
	}
	return readFile(path, func(file io.Reader) (*results.Results, error) { return results.Read(file, columns...) })
}
