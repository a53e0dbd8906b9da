package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/report"
)

const tournamentHelp = `TOURNAMENT is a name, for its latest run, or NAME@2 for its second. The default is the
one played last. It may still be running.`

// withTournament opens a database and finds a tournament in it. An empty ref is the latest.
func withTournament(ctx context.Context, database, ref string, use func(*leaderboard.Ledger, *leaderboard.Tournament) error) error {
	ledger, err := leaderboard.OpenExisting(ctx, database)
	if err != nil {
		return err
	}
	defer ledger.Close()
	tournament, err := ledger.Tournament(ctx, ref)
	if err != nil {
		return err
	}
	return use(ledger, tournament)
}

// optional returns the argument of a command that takes at most one.
func optional(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

func standingsCommand() *cobra.Command {
	var database string
	format := report.Table
	cmd := &cobra.Command{
		Use:   "standings [TOURNAMENT]",
		Short: "Print a tournament's standings",
		Long: "Print a tournament's standings, and its groups, rounds, brackets or test. Bots rank by\n" +
			"the format's own result if it has one, and otherwise by fitted Elo.\n\n" + tournamentHelp,
		Args: cobra.MaximumNArgs(1),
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

func matchesCommand() *cobra.Command {
	var database string
	var filter leaderboard.Filter
	format := report.Table
	cmd := &cobra.Command{
		Use:     "matches [TOURNAMENT]",
		Short:   "List a tournament's matches",
		Long:    "List a tournament's matches in planning order.\n\n" + tournamentHelp,
		Example: "  botarena matches --bot mine --result loss\n  botarena matches --fault crash",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withTournament(cmd.Context(), database, optional(args), func(ledger *leaderboard.Ledger, t *leaderboard.Tournament) error {
				out := bufio.NewWriter(cmd.OutOrStdout())
				count, err := report.Matches(out, t, ledger.Matches(cmd.Context(), t, filter), format)
				if count == 0 && err == nil {
					fmt.Fprintf(cmd.ErrOrStderr(), "%s has no such match.\n", report.Printable(t.Ref()))
				}
				return errors.Join(err, out.Flush())
			})
		},
	}
	databaseFlag(cmd, &database)
	choiceFlag(cmd, &format, "format", "how to print them", report.Table, report.CSV, report.Markdown, report.JSONL)
	filterFlags(cmd, &filter)
	cmd.Flags().IntVar(&filter.Limit, "limit", 0, "list at most this many")
	return cmd
}

func filterFlags(cmd *cobra.Command, filter *leaderboard.Filter) {
	cmd.Flags().StringVar(&filter.Bot, "bot", "", "only matches of the bot with this `name`")
	cmd.Flags().StringVar(&filter.Opponent, "opponent", "", "only matches against the bot with this `name`")
	choiceFlag(cmd, &filter.Result, "result", "only matches with this result for --bot", "win", "draw", "loss", "void")
	choiceFlag(cmd, &filter.Fault, "fault", "only matches with this fault, by --bot if given", "timeout", "crash", "invalid", "no-show", "any")
}
