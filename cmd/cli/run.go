package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/progress"
	"github.com/botarena/botarena/runner/report"
)

// tournamentRun is the command line of run.
type tournamentRun struct {
	options  runner.Options
	site     siteFlags
	seed     *int64
	asJSON   bool
	settings []string
	strict   bool
	ladder   string // the run that play has begun, if it is a ladder
}

func runCommand(games gameList) *cobra.Command {
	var r tournamentRun
	r.site.Games = games
	cmd := &cobra.Command{
		Use:   "run CONFIG",
		Short: "Play a tournament, or resume it",
		Long: `Play the tournament that a TOML file describes, and print its standings.
"botarena init" writes such a file, with comments.

A run that was stopped in any way is resumed by the same command. A finished one is
only printed, unless the config or a bot has changed: then a new run starts.

With --listen, or if a person or a connecting bot is entered, the site is open while it runs.`,
		Example: `  botarena run {game}.toml
  botarena run {game}.toml --fresh --seed 7 --json
  botarena run {game}.toml --strict
  botarena run {game}.toml --listen 127.0.0.1:7070    # and watch it in a browser`,
		Args:              namedArgs,
		ValidArgsFunction: cobra.FixedCompletions([]string{"toml"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE:              r.run,
	}
	r.register(cmd, "print the standings as JSON")
	setFlag(cmd, &r.settings)
	cmd.Flags().BoolVar(&r.strict, "strict", false, "exit with 1 if any bot has a fault in any match")
	return cmd
}

func (r *tournamentRun) register(cmd *cobra.Command, jsonUsage string) {
	flags := cmd.Flags()
	flags.SortFlags = false
	databaseFlag(cmd, &r.options.Database)
	flags.BoolVar(&r.options.Fresh, "fresh", false, "start a new run; the old ones are kept")
	flags.BoolVar(&r.options.Resume, "resume", false, "finish an unfinished run with the files that its bots began with")
	cmd.MarkFlagsMutuallyExclusive("fresh", "resume")
	seedFlag(cmd, &r.seed, "the `number` from which all chance follows, in place of the config's")
	flags.BoolVar(&r.asJSON, "json", false, jsonUsage)
	flags.IntVar(&r.options.Cores, "cores", 0, "local bots that may think at once (default: this machine's cores)")
	r.site.register(cmd)
}

func (r *tournamentRun) run(cmd *cobra.Command, args []string) error {
	tournament, err := r.load(args[0])
	if err != nil {
		return err
	}
	standings, err := r.play(cmd, tournament)
	if r.ladder != "" && cmd.Context().Err() != nil {
		// A ladder ends only by being stopped, so that is when its standings are wanted.
		ctx := context.WithoutCancel(cmd.Context())
		err = errors.Join(err, withTournament(ctx, r.options.Database, r.ladder, func(ledger *leaderboard.Ledger, t *leaderboard.Tournament) (err error) {
			standings, err = ledger.Ranking(ctx, t)
			return err
		}))
	}
	if standings == nil {
		return err
	}
	for _, row := range standings.Rows {
		if faults := row.Timeouts + row.Crashes + row.Invalid + row.NoShows; faults > 0 && r.strict {
			err = errors.Join(err, fmt.Errorf(`%s had a fault in %d of its %d matches; "botarena matches --fault any" lists them`, row.Name, faults, row.Played))
		}
	}
	as := report.Table
	if r.asJSON {
		as = report.JSON
	}
	err = errors.Join(report.Standings(cmd.OutOrStdout(), standings, as), err)
	r.sayHowToWatch(cmd)
	return err
}

// sayHowToWatch follows a run's result, unless a program reads the output.
func (r *tournamentRun) sayHowToWatch(cmd *cobra.Command) {
	if !r.asJSON && r.site.services.logs == "plain" {
		note(cmd, "\nTo watch the matches, run: %s", commandOn(cmd, "serve"))
	}
}

// load reads a config, and applies --set.
func (r *tournamentRun) load(path string, edits ...func(*config.Tournament)) (config.Tournament, error) {
	tournament, err := gameList(r.site.Games).loadConfig(path, edits...)
	if err == nil {
		err = setOptions(&tournament, r.settings)
	}
	return tournament, err
}

// storedStage returns the only stage of a run that has been played. It is empty if the database has none.
func (r *tournamentRun) storedStage(ctx context.Context, standings *leaderboard.Standings) (run *leaderboard.Tournament, stage format.Stage, err error) {
	err = withTournament(ctx, r.options.Database, fmt.Sprintf("%s@%d", standings.Name, standings.Run), func(ledger *leaderboard.Ledger, t *leaderboard.Tournament) error {
		run = t
		structure, err := runner.Structure(ctx, ledger, t)
		if err == nil && len(structure.Stages) > 0 {
			stage = structure.Stages[0]
		}
		return err
	})
	return run, stage, err
}

// renameKeys has the problems of a config name the flags that stand for its keys.
func renameKeys(err error, oldAndNew ...string) error {
	if bad, ok := errors.AsType[*config.Error](err); ok {
		for i, problem := range bad.Problems {
			bad.Problems[i].Key = strings.NewReplacer(oldAndNew...).Replace(problem.Key)
		}
	}
	return err
}

// play runs a tournament as the flags say, and shows its progress.
func (r *tournamentRun) play(cmd *cobra.Command, tournament config.Tournament) (*leaderboard.Standings, error) {
	if err := checkCounts(cmd, 1, "cores"); err != nil {
		return nil, err
	}
	tournament.Seed = cmp.Or(r.seed, tournament.Seed)
	// The printer is made last, since --log changes where the command writes.
	var printer *progress.Printer
	r.options.Notify = func(event runner.Event) {
		began, ok := event.(runner.Began)
		if ok && began.Endless {
			r.ladder = began.Tournament.Ref()
		}
		printer.Notify(event)
	}
	options, stop, err := r.site.openFor(cmd, tournament, r.options)
	if err != nil {
		return nil, err
	}
	defer stop()
	printer = progress.New(cmd.ErrOrStderr(), options.Database)
	printer.Program = programName()
	standings, err := runner.Run(cmd.Context(), tournament, options)
	printer.Close(standings != nil)
	return standings, err
}

// openFor opens what one run needs, which is the site only if it was asked for or has guests to let in.
func (f *siteFlags) openFor(cmd *cobra.Command, tournament config.Tournament, options runner.Options) (_ runner.Options, stop func(), err error) {
	if f.listen != "" || hasGuests(tournament) {
		f.EndsWithRun = true
		served, err := f.open(cmd.Context(), options.Database)
		if err != nil {
			return options, nil, err
		}
		note(cmd, "Watch at %s", served.live(tournament))
		return served.hosting(options), served.close, nil
	}
	database := ""
	if f.services.workers != "" || f.services.metrics != "" {
		database = options.Database
	}
	services, err := f.services.open(cmd.Context(), database, f.URL)
	if err != nil {
		return options, nil, err
	}
	return services.attach(options), services.shutDown, nil
}
