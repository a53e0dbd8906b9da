package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/scoreboard"
	"github.com/botarena/botarena/internal/table"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/bot"
)

func botHistoryCommand() *cobra.Command {
	var database string
	format := table.Text
	cmd := &cobra.Command{
		Use:   "history [NAME]",
		Short: "List a bot's versions, with their Elo and what changed",
		Long: `List the versions of a bot, or of every bot that has files, oldest first. Elo is that in
the pool of the version's last run.

Any of them can play again as NAME@3, and "botarena bot restore" gives its files back.`,
		Example: "  botarena bot history mine",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withLedger(cmd.Context(), database, func(ledger *leaderboard.Ledger) error {
				history, err := historyTable(cmd.Context(), ledger, optional(args))
				if err != nil {
					return err
				}
				return history.Write(cmd.OutOrStdout(), format)
			})
		},
	}
	databaseFlag(cmd, &database)
	choiceFlag(cmd, &format, "format", "how to print them", table.Text, table.CSV, table.Markdown, table.JSON)
	return cmd
}

func historyTable(ctx context.Context, ledger *leaderboard.Ledger, name string) (*table.Table, error) {
	versions, err := ledger.Versions(ctx, name)
	if err != nil {
		return nil, err
	}
	history, pools := table.New("Version", "Hash", "Date", "Played", "Elo", "95% interval", "Last run", "Changes"), map[string]*leaderboard.Standings{}
	var before *bot.Frozen
	for _, version := range versions {
		frozen, err := bot.LoadEntrant(ctx, ledger, version.Entrant)
		if err != nil {
			return nil, err
		} else if name == "" && frozen.Folder == nil && frozen.Recorded == nil {
			continue
		}
		row, err := poolRow(ctx, ledger, pools, version)
		if err != nil {
			return nil, err
		}
		changes, elo := "", ""
		if version.Number > 1 && before != nil && before.Name == version.Name {
			changes = bot.Summary(frozen.Changes(before))
		}
		if row.Played > 0 {
			elo = fmt.Sprintf("%.0f", row.Elo)
		}
		history.Add(fmt.Sprintf("%s@%d", version.Name, version.Number), version.Version, version.Created.Format("2006-01-02 15:04"),
			row.Played, table.Figure(elo), table.Figure(scoreboard.Interval(&row)), version.Run, changes)
		before = frozen
	}
	return history, nil
}

// poolRow returns a version's line in the pool of its last run. Pools remembers the tables.
func poolRow(ctx context.Context, ledger *leaderboard.Ledger, pools map[string]*leaderboard.Standings, version leaderboard.Version) (leaderboard.Row, error) {
	run, err := ledger.Tournament(ctx, version.Run)
	if err != nil {
		return leaderboard.Row{}, err
	}
	key := fmt.Sprint(run.Pool)
	if pools[key] == nil {
		if pools[key], err = ledger.PoolStandings(ctx, run.Pool); err != nil {
			return leaderboard.Row{}, err
		}
	}
	for _, row := range pools[key].Rows {
		if row.Name == version.Name && row.Version == version.Version {
			return row, nil
		}
	}
	return leaderboard.Row{}, nil
}
