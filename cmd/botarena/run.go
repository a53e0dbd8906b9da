package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/report"
)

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
			if err := checkCounts(cmd, 1, "cores"); err != nil {
				return err
			}
			tournament, err := loadConfig(args[0])
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("seed") {
				tournament.Seed = &seed
			}
			var progress *progress
			options.Notify = func(event runner.Event) { progress.notify(event) }
			options, stop, err := site.openFor(cmd, tournament, options)
			if err != nil {
				return err
			}
			defer stop()
			progress = newProgress(cmd.ErrOrStderr(), options.Database)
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
	flags.IntVar(&options.Cores, "cores", 0, "local bots that may think at once (default: this machine's cores)")
	flags.Int64Var(&seed, "seed", 0, "the master seed, in place of the config's")
	flags.BoolVar(&options.Fresh, "fresh", false, "start a new run; the old ones are kept")
	flags.BoolVar(&asJSON, "json", false, "print the standings as JSON")
	return cmd
}

// openFor opens what one run needs, which is the site only if it was asked for or has guests to let in.
func (f *siteFlags) openFor(cmd *cobra.Command, tournament config.Tournament, options runner.Options) (_ runner.Options, stop func(), err error) {
	if f.listen != "" || hasGuests(tournament) {
		served, err := f.open(cmd.Context(), options.Database)
		if err != nil {
			return options, nil, err
		}
		fmt.Fprintln(cmd.ErrOrStderr(), "Watch at", served.live(tournament))
		return served.hosting(options), served.close, nil
	}
	database := ""
	if f.station.workers != "" || f.station.metrics != "" {
		database = options.Database
	}
	station, err := f.station.open(cmd.Context(), database, f.URL)
	if err != nil {
		return options, nil, err
	}
	return station.equip(options), station.shutDown, nil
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
