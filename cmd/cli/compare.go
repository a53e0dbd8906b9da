package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/leaderboard/sprt"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/format"
)

// The exit statuses of a comparison that did not find for the new bot.
const (
	exitOldStronger = 3
	exitNoGain      = 4
	exitCannotTell  = 5
)

// defaultOpening gives two deterministic bots on a small board many more different matches than a test or a search needs.
const defaultOpening = 4

// maxComparePlayers keeps a mistyped --players from making millions of bots. Each game has its own limit.
const maxComparePlayers = 256

const compareHelp = `Play NEW against OLD, in pairs of matches with the seats swapped, until it is known
whether either is stronger. Without OLD, it is the previous version of NEW. The same command
resumes a comparison that was stopped, goes on with one if --budget is raised, and starts a new
one once a bot has changed.

NEW and OLD are each a bot of a config in this folder, a command in quotes, a built-in bot, or a
stored version such as mine@3. A config's bot, by its name, brings that config's options and limits.
"botarena play --help" lists the other kinds, and the games with their presets and options.

While it plays it shows who leads and how sure that is, and the evidence (LLR) with the
limits at which the test stops. A verdict must also hold without the matches in which
either bot crashed, was late or had another fault.

Exit status:
  0  NEW is stronger (with a negative --elo0: it is not that much weaker)
  3  OLD is stronger
  4  neither is stronger by as much as --elo1 (with --one-sided: NEW is not)
  5  cannot tell: the budget is spent, the bots only repeat themselves, or faults decide it
  1  failed or interrupted
  2  bad usage`

// comparison is the command line of compare.
type comparison struct {
	matchFlags
	running tournamentRun
	field   []string
	// dir, build and files are for NEW and OLD, where they are commands.
	dir, build string
	files      []string
	// opening is that of a new run.
	opening int
}

func compareCommand(games gameList) *cobra.Command {
	c := &comparison{matchFlags: matchFlags{games: games}}
	c.running.site.Games = games
	cmd := &cobra.Command{
		Use:   "compare GAME NEW [OLD]",
		Short: "Find out whether a new bot is stronger than an old one",
		Long:  compareHelp,
		Example: `  botarena compare {game} mine
  botarena compare {game} "python3 new.py" "python3 old.py"
  botarena compare {game} ./new ./old --field {bot}
  botarena compare {game} ./tidied ./old --elo0 -20 --elo1 0`,
		Args: namedArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := c.seat(cmd, args[0], args[1:]); err != nil {
				return usageError{err}
			}
			return c.run(cmd)
		},
	}
	c.register(cmd)
	return cmd
}

func (c *comparison) register(cmd *cobra.Command) {
	c.tournament.Format = format.Config{Kind: "sprt"}.WithDefaults(2, 2)
	flags, game, test := cmd.Flags(), &c.tournament.Game, &c.tournament.Format
	flags.SortFlags = false
	c.matchFlags.register(cmd)
	flags.IntVar(&game.Players, "players", 0, "seats in a match (default: 2, and one for each --field)")
	flags.StringArrayVar(&c.field, "field", nil, "a `bot` for the other seats; may be repeated (default: greedy)")
	flags.Float64Var(&test.Elo0, "elo0", test.Elo0, "the lead that counts as no gain")
	flags.Float64Var(&test.Elo1, "elo1", test.Elo1, "the smallest lead worth finding; half of it takes four times the matches")
	choiceFlag(cmd, &test.Model, "model", "the kind of Elo in --elo0 and --elo1", string(sprt.Logistic), string(sprt.Normalized))
	flags.Float64Var(&test.Alpha, "alpha", test.Alpha, "the chance of finding a gain where there is none")
	flags.Float64Var(&test.Beta, "beta", test.Beta, "the chance of missing a gain of --elo1")
	flags.BoolVar(&test.OneSided, "one-sided", false, "ask only about NEW's lead, which takes fewer matches")
	flags.IntVar(&test.Budget, "budget", test.Budget, "the most `matches` to play")
	flags.IntVar(&test.Opening, "opening", defaultOpening, "random `moves` that each seat begins with, the same in both matches of a pair")
	flags.StringVar(&c.dir, "dir", "", "the `folder` that NEW and OLD run in a copy of (default: this one)")
	flags.StringArrayVar(&c.files, "files", nil, "a `path` or glob that narrows their copy or adds to it; may be repeated")
	flags.StringVar(&c.build, "build", "", "a `command` that builds them first")
	c.running.register(cmd, "print the sentence, the verdict, the faults and the LLR's path as JSON")
}

// checkNumbers also refuses the zeros that a config would take to mean the default.
func (c *comparison) checkNumbers(playersGiven bool) error {
	switch test, players := c.tournament.Format, c.tournament.Game.Players; {
	case playersGiven && (players < 2 || players > maxComparePlayers):
		return fmt.Errorf("--players must be from 2 to the game's limit, not %d", players)
	case players == 2 && len(c.field) > 0:
		return errors.New("--field needs more than 2 --players")
	case test.Alpha == 0 || test.Beta == 0 || test.Budget == 0:
		return errors.New("--alpha, --beta and --budget must be above 0")
	case test.Elo0 == test.Elo1:
		return errors.New("--elo1 must be above --elo0")
	}
	return nil
}

// lastRun returns the comparison's latest run, or nil. Running it reports a database that cannot be read.
func (c *comparison) lastRun(ctx context.Context) (last *leaderboard.Tournament) {
	if c.running.options.Fresh {
		return nil
	}
	_ = withTournament(ctx, c.running.options.Database, c.tournament.Name, func(_ *leaderboard.Ledger, t *leaderboard.Tournament) error {
		last = t
		return nil
	})
	return last
}

// keepSettings takes the opening and the budget from the last run unless they are given, so that it can go on.
func (c *comparison) keepSettings(cmd *cobra.Command, last *leaderboard.Tournament) {
	test, given := &c.tournament.Format, cmd.Flags().Changed
	if !given("opening") && !c.tournament.HasOpenings() {
		test.Opening = 0
	}
	c.opening = test.Opening
	if last == nil {
		return
	}
	before := runner.Format(last)
	if !given("opening") && (last.Finished.IsZero() || given("budget") && test.Budget > before.Budget) {
		test.Opening = before.Opening
	}
	if !given("budget") {
		test.Budget = max(test.Budget, before.Budget)
	}
}

func (c *comparison) run(cmd *cobra.Command) error {
	standings, err := c.running.play(cmd, c.tournament)
	if changed, ok := errors.AsType[*runner.ChangedError](err); ok && !c.running.options.Resume {
		note(cmd, "Starting again, since %s.", strings.Join(changed.Changes, "; "))
		c.running.options.Fresh, c.tournament.Format.Opening = true, c.opening
		standings, err = c.running.play(cmd, c.tournament)
	}
	if old := c.tournament.Bots[1]; errors.Is(err, leaderboard.ErrNotFound) && old.Stored != "" {
		err = fmt.Errorf("%w. A version is stored when it first plays, in a run or against a second bot here", err)
	}
	if standings == nil {
		return renameKeys(err, "format.", "--")
	}
	return cmp.Or(err, c.printVerdict(cmd, standings))
}

// printVerdict returns an [exitStatus] unless the verdict is for the new bot.
func (c *comparison) printVerdict(cmd *cobra.Command, standings *leaderboard.Standings) error {
	run, stage, err := c.running.storedStage(cmd.Context(), standings)
	switch {
	case err != nil:
		return err
	case stage.Test == nil:
		return fmt.Errorf("%s holds no verdict; use --fresh to play it again", run.Ref())
	case !c.running.asJSON:
		say(cmd, "%s", stage.Status)
	default:
		if err := json.NewEncoder(cmd.OutOrStdout()).Encode(stage); err != nil {
			return err
		}
	}
	switch sprt.Verdict(stage.Test.Verdict) {
	case sprt.Accepted:
		return nil
	case sprt.Reversed:
		return exitStatus(exitOldStronger)
	case sprt.Rejected:
		return exitStatus(exitNoGain)
	}
	return exitStatus(exitCannotTell)
}
