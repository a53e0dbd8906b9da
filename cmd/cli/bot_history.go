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
		Long: `List the versions of a bot, or of every bot that has files, oldest first. Elo is fitted to
all the matches on one leaderboard, which is the one that links the most of them. Versions
with the same Scale can be compared; "botarena serve" draws them on the game's page.

Any of them can play again as NAME@3, and "botarena bot restore" gives its files back.`,
		Example: "  botarena bot history mine",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withLedger(cmd.Context(), database, func(ledger *leaderboard.Ledger) error {
				history, err := historyTable(cmd.Context(), ledger, optional(args), format)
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

func historyTable(ctx context.Context, ledger *leaderboard.Ledger, name string, format table.Format) (*table.Table, error) {
	versions, err := ledger.Versions(ctx, name)
	if err != nil {
		return nil, err
	}
	rated, err := ledger.RateVersions(ctx, versions)
	if err != nil {
		return nil, err
	}
	shown := table.New("Version", "Hash", "Date", "Played", "Elo", "95% interval", "Scale", "Last run", "Changes")
	data := scoreboard.NewVersionData("pool", "run", "changes")
	var before *bot.Frozen
	for _, version := range rated {
		frozen, err := bot.LoadEntrant(ctx, ledger, version.Entrant)
		if err != nil {
			return nil, err
		} else if name == "" && frozen.Folder == nil && frozen.Recorded == nil {
			continue
		}
		changes, elo, interval, scale := "", "", "", ""
		var pool any
		if version.Number > 1 && before != nil && before.Name == version.Name {
			changes = bot.Summary(frozen.Changes(before))
		}
		if row := &version.Row; row.Rated() {
			elo, interval, scale, pool = fmt.Sprintf("%.0f", row.Elo), scoreboard.Interval(row), fmt.Sprintf("%d.%d", version.Pool, row.Group), version.Pool
		}
		shown.Add(version.Ref(), version.Entrant.Version, version.Created.Format("2006-01-02 15:04"),
			version.Row.Played, table.Figure(elo), table.Figure(interval), scale, version.Run, changes)
		scoreboard.AddVersionData(data, version.Version, &version.Row, pool, version.Run, changes)
		before = frozen
	}
	if format == table.CSV || format == table.JSON {
		return data, nil
	}
	return shown, nil
}
