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

// pruner is one use of "admin prune".
type pruner struct {
	leaderboard.Pruning
	days, versions int
	compact        bool
}

func pruneCommand() *cobra.Command {
	var p pruner
	var database string
	cmd := &cobra.Command{
		Use:   "prune [TOURNAMENT]",
		Short: "Remove old replays, logs and versions; results and ratings stay",
		Long: `Remove the replays and the bots' logs of old matches, in one tournament or in all.
Results and ratings stay. It is safe while a server runs, and cannot be undone.

Say which matches are old with --days, --keep or both. --versions removes the stored files of
bots' old versions, which can then no longer play.`,
		Example: "  botarena admin prune --days 90\n  botarena admin prune ladder --keep 100000 --logs-only",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			given := cmd.Flags().Changed
			ofMatches := given("days") || given("keep")
			if !ofMatches && !given("versions") || p.days < 0 || p.Keep < 0 || p.versions < 0 {
				return usagef("say what is old, with --days N, --keep N or --versions N; N may be 0 or more")
			} else if given("versions") && len(args) > 0 {
				return usagef("--versions is for all tournaments, since they share bots; leave out %s", args[0])
			}
			if !given("days") {
				p.days = -1
			}
			return withLedger(cmd.Context(), database, func(ledger *leaderboard.Ledger) (err error) {
				if ofMatches {
					err = p.pruneMatches(cmd.Context(), ledger, optional(args), cmd.OutOrStdout())
				}
				if err == nil && given("versions") {
					err = p.pruneVersions(cmd.Context(), ledger, cmd.OutOrStdout())
				}
				if err == nil && p.compact && !p.DryRun {
					err = ledger.Compact(cmd.Context())
				}
				return err
			})
		},
	}
	databaseFlag(cmd, &database)
	flags := cmd.Flags()
	flags.IntVar(&p.days, "days", 0, "only runs that finished at least this many days ago")
	flags.Int64Var(&p.Keep, "keep", 0, "leave this many of each run's newest matches whole")
	flags.IntVar(&p.versions, "versions", 0, "leave the files of this many of each bot's latest versions")
	flags.BoolVar(&p.LogsOnly, "logs-only", false, "remove logs and answer times, and leave the moves")
	flags.BoolVar(&p.DryRun, "dry-run", false, "only say what would be removed")
	flags.BoolVar(&p.compact, "compact", false, "then shrink the file; stop the server first")
	return cmd
}

func (p pruner) pruneMatches(ctx context.Context, ledger *leaderboard.Ledger, ref string, out io.Writer) error {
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
	p.report(out, display.Count(matches, "match", "matches"), bytes)
	return nil
}

func (p pruner) pruneVersions(ctx context.Context, ledger *leaderboard.Ledger, out io.Writer) error {
	versions, bytes, err := ledger.PruneVersions(ctx, p.versions, p.DryRun)
	if err == nil {
		p.report(out, display.Count(versions, "version", "versions"), bytes)
	}
	return err
}

func (p pruner) report(out io.Writer, what string, bytes int64) {
	verb := "Pruned"
	if p.DryRun {
		verb = "Would prune"
	}
	fmt.Fprintf(out, "%s %s, %.1f MB.\n", verb, what, float64(bytes)/1e6)
}
