package cli

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/display"
	"github.com/botarena/botarena/leaderboard"
)

func backupCommand() *cobra.Command {
	var database string
	cmd := &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy the database, also while it is in use",
		Long: `Write the database, as it is at one moment, to a new file. Play goes on meanwhile.

The copy is a database like any other. To restore it, back it up to where it is wanted.`,
		Example: "  botarena admin backup monday.db\n  botarena admin backup botarena.db --db monday.db    # restore it",
		Args:    namedArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			return withLedger(cmd.Context(), database, func(ledger *leaderboard.Ledger) error {
				if err := ledger.Backup(cmd.Context(), args[0]); err != nil {
					return err
				}
				fmt.Fprintln(cmd.OutOrStdout(), display.Printable("Wrote "+args[0]+"."))
				return nil
			})
		},
	}
	databaseFlag(cmd, &database)
	return cmd
}

// pruner is one use of "admin prune".
type pruner struct {
	leaderboard.Pruning
	days    int
	compact bool
}

func pruneCommand() *cobra.Command {
	var p pruner
	var database string
	cmd := &cobra.Command{
		Use:   "prune [TOURNAMENT]",
		Short: "Remove old replays and logs; results and ratings stay",
		Long: `Remove the replays and the bots' logs of old matches, in one tournament or in all.
Results and ratings stay. It is safe while a server runs, and cannot be undone.

Say what is old with --days, --keep or both.`,
		Example: "  botarena admin prune --days 90\n  botarena admin prune ladder --keep 100000 --logs-only",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			flags := cmd.Flags()
			if !flags.Changed("days") && !flags.Changed("keep") || p.days < 0 || p.Keep < 0 {
				return usagef("say what is old, with --days N, --keep N or both; N may be 0 or more")
			}
			if !flags.Changed("days") {
				p.days = -1
			}
			return withLedger(cmd.Context(), database, func(ledger *leaderboard.Ledger) error {
				return p.run(cmd.Context(), ledger, optional(args), cmd.OutOrStdout())
			})
		},
	}
	databaseFlag(cmd, &database)
	flags := cmd.Flags()
	flags.IntVar(&p.days, "days", 0, "only tournaments that finished at least this many days ago")
	flags.Int64Var(&p.Keep, "keep", 0, "leave this many of each tournament's newest matches whole")
	flags.BoolVar(&p.LogsOnly, "logs-only", false, "remove logs and answer times, and leave the moves")
	flags.BoolVar(&p.DryRun, "dry-run", false, "only say what would be removed")
	flags.BoolVar(&p.compact, "compact", false, "then shrink the file; stop the server first")
	return cmd
}

func (p pruner) run(ctx context.Context, ledger *leaderboard.Ledger, ref string, out io.Writer) error {
	tournaments, err := ledger.Tournaments(ctx)
	if ref != "" {
		tournaments = make([]*leaderboard.Tournament, 1)
		tournaments[0], err = ledger.Tournament(ctx, ref)
	}
	if err != nil {
		return err
	}
	var matches, bytes int64
	for _, t := range tournaments {
		if p.days >= 0 && (t.Finished.IsZero() || time.Since(t.Finished).Hours() < 24*float64(p.days)) {
			continue
		}
		count, size, err := ledger.Prune(ctx, t, p.Pruning)
		if err != nil {
			return err
		}
		matches, bytes = matches+count, bytes+size
	}
	verb := "Pruned"
	if p.DryRun {
		verb = "Would prune"
	}
	fmt.Fprintf(out, "%s %s, %.1f MB.\n", verb, display.Count(matches, "match", "matches"), float64(bytes)/1e6)
	if p.compact && !p.DryRun {
		return ledger.Compact(ctx)
	}
	return nil
}
