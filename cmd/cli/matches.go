package cli

import (
	"bufio"
	"errors"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/scoreboard"
	"github.com/botarena/botarena/internal/table"
	"github.com/botarena/botarena/leaderboard"
)

func matchesCommand() *cobra.Command {
	var database string
	var filter leaderboard.Filter
	format := table.Text
	cmd := &cobra.Command{
		Use:     "matches [TOURNAMENT]",
		Short:   "List a run's matches",
		Long:    "List a run's matches in the order of their numbers.\n\n" + tournamentHelp + " It may still be running.",
		Example: "  botarena matches --bot mine --result loss\n  botarena matches --fault crash",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withTournament(cmd.Context(), database, optional(args), func(ledger *leaderboard.Ledger, t *leaderboard.Tournament) error {
				out := bufio.NewWriter(cmd.OutOrStdout())
				count, err := scoreboard.WriteMatches(out, t, ledger.Matches(cmd.Context(), t, filter), format)
				if count == 0 && err == nil {
					note(cmd, "%s has no such match.", t.Ref())
				}
				return errors.Join(err, out.Flush())
			})
		},
	}
	databaseFlag(cmd, &database)
	choiceFlag(cmd, &format, "format", "how to print them", table.Text, table.CSV, table.Markdown, table.JSONL)
	filterFlags(cmd, &filter)
	cmd.Flags().IntVar(&filter.Limit, "limit", 0, "list at most this many")
	return cmd
}

func filterFlags(cmd *cobra.Command, filter *leaderboard.Filter) {
	cmd.Flags().StringVar(&filter.Bot, "bot", "", "only matches of the bot with this `name`")
	cmd.Flags().StringVar(&filter.Opponent, "opponent", "", "only matches against the bot with this `name`")
	cmd.Flags().StringVar(&filter.Where, "where", "", "only matches with this `trait=value`, as \"standings --by\" lists them, for --bot if given")
	choiceFlag(cmd, &filter.Result, "result", "only matches with this result for --bot", "win", "draw", "loss", "void")
	choiceFlag(cmd, &filter.Fault, "fault", "only matches with this fault, by --bot if given", leaderboard.Faults()...)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if filter.Bot == "" && (filter.Result == "win" || filter.Result == "loss") {
			return usagef("say whose %s with --bot NAME, since one bot's win is another's loss", filter.Result)
		}
		return nil
	}
}
