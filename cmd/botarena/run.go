package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/report"
)

// maxConcurrency bounds --concurrency and --cores.
const maxConcurrency = 4096

func runCommand() *cobra.Command {
	var options runner.Options
	var site siteFlags
	var seed int64
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "run CONFIG",
		Short: "Play a tournament, or resume it",
		Long: `Play the tournament that a TOML file describes, and print its standings.

A run that was stopped in any way is resumed by the same command. A finished one is
only printed, unless the config or a bot has changed: then a new run starts.

With --listen, or if a person or a connecting bot is entered, the site is open while it runs.`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.FixedCompletions([]string{"toml"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, args []string) error {
			for name, value := range map[string]int{"concurrency": options.Concurrency, "cores": options.Cores} {
				if cmd.Flags().Changed(name) && (value < 1 || value > maxConcurrency) {
					return usagef("--%s must be from 1 to %d, not %d", name, maxConcurrency, value)
				}
			}
			tournament, err := config.Load(args[0], builtin.Games())
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("seed") {
				tournament.Seed = &seed
			}
			if site.listen != "" || hasGuests(tournament) {
				served, err := site.open(cmd.Context(), options.Database)
				if err != nil {
					return err
				}
				defer served.close()
				fmt.Fprintln(cmd.ErrOrStderr(), "Watch at", served.live(tournament))
				options.Host = served
			}
			progress := newProgress(cmd.ErrOrStderr(), options.Database)
			options.Notify = progress.notify
			standings, err := runner.Run(cmd.Context(), tournament, options)
			progress.close(standings != nil)
			if standings == nil {
				return err
			}
			format := report.Table
			if asJSON {
				format = report.JSON
			}
			return errors.Join(printStandings(cmd.OutOrStdout(), standings, format), err)
		},
	}
	databaseFlag(cmd, &options.Database)
	site.register(cmd)
	flags := cmd.Flags()
	flags.IntVar(&options.Concurrency, "concurrency", 0, "matches played at once (default: as many as --cores)")
	flags.IntVar(&options.Cores, "cores", 0, "local bots that may think at once (default: this machine's cores)")
	flags.Int64Var(&seed, "seed", 0, "the master seed, in place of the config's")
	flags.BoolVar(&options.Fresh, "fresh", false, "start a new run; the old ones are kept")
	flags.BoolVar(&asJSON, "json", false, "print the standings as JSON")
	return cmd
}

// printStandings adds the crosstable for a person at a terminal.
func printStandings(out io.Writer, standings *leaderboard.Standings, format report.Format) error {
	err := report.Standings(out, standings, format)
	if err != nil || format != report.Table || !isTerminal(out) || len(standings.Rows) < 2 {
		return err
	}
	fmt.Fprintln(out)
	return report.Crosstable(out, standings)
}
