package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/display"
	"github.com/botarena/botarena/internal/words"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/leaderboard/sprt"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/progress"
)

// The exit statuses of a comparison that did not find for the new bot.
const (
	exitOldStronger = 3
	exitNoGain      = 4
	exitCannotTell  = 5
)

// maxComparePlayers keeps a mistyped --players from making millions of bots. Each game has its own limit.
const maxComparePlayers = 256

const compareHelp = `Play NEW against OLD, in pairs of matches with the seats swapped, until it is known
whether either is stronger. The same command resumes a comparison that was stopped, and
starts a new one once a bot has changed.

NEW and OLD are each a command in quotes, a built-in bot, or a stored version such as mine@3.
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
	lineup
	options runner.Options
	field   []string
	// dir, build and files are for NEW and OLD, where they are commands.
	dir, build string
	files      []string
	asJSON     bool
}

func compareCommand(games gameList) *cobra.Command {
	c := &comparison{lineup: lineup{games: games}}
	cmd := &cobra.Command{
		Use:   "compare GAME NEW OLD",
		Short: "Find out whether a new bot is stronger than an old one",
		Long:  compareHelp,
		Example: `  botarena compare {game} "python3 new.py" "python3 old.py"
  botarena compare {game} ./new ./old --field {bot}
  botarena compare {game} ./tidied ./old --elo0 -20 --elo1 0`,
		Args: namedArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := c.seat(cmd, args[0], args[1:]); err != nil {
				return usageError{err}
			}
			status, err := c.run(cmd)
			if err == nil && status != exitDone {
				return exitStatus(status)
			}
			return err
		},
	}
	c.register(cmd)
	return cmd
}

func (c *comparison) register(cmd *cobra.Command) {
	c.tournament.Format = format.Config{Kind: "sprt"}.WithDefaults(2, 2)
	flags, game, test := cmd.Flags(), &c.tournament.Game, &c.tournament.Format
	flags.SortFlags = false
	c.lineup.register(cmd)
	flags.IntVar(&game.Players, "players", 0, "seats in a match (default: 2, and one for each --field)")
	flags.StringArrayVar(&c.field, "field", nil, "a `bot` for the other seats; may be repeated (default: greedy)")
	flags.Float64Var(&test.Elo0, "elo0", test.Elo0, "the lead that counts as no gain")
	flags.Float64Var(&test.Elo1, "elo1", test.Elo1, "the smallest lead worth finding; half of it takes four times the matches")
	choiceFlag(cmd, &test.Model, "model", "the kind of Elo in --elo0 and --elo1", string(sprt.Logistic), string(sprt.Normalized))
	flags.Float64Var(&test.Alpha, "alpha", test.Alpha, "the chance of finding a gain where there is none")
	flags.Float64Var(&test.Beta, "beta", test.Beta, "the chance of missing a gain of --elo1")
	flags.BoolVar(&test.OneSided, "one-sided", false, "ask only about NEW's lead, which takes fewer matches")
	flags.IntVar(&test.Budget, "budget", test.Budget, "the most `matches` to play")
	flags.StringVar(&c.dir, "dir", "", "the `folder` that NEW and OLD run in a copy of (default: this one)")
	flags.StringArrayVar(&c.files, "files", nil, "a `path` or glob that narrows their copy or adds to it; may be repeated")
	flags.StringVar(&c.build, "build", "", "a `command` that builds them first")
	databaseFlag(cmd, &c.options.Database)
	flags.IntVar(&c.options.Concurrency, "concurrency", 0, "matches played at once (default: this machine's cores; under a referee, a core for each bot)")
	flags.BoolVar(&c.options.Fresh, "fresh", false, "start a new comparison; the old ones are kept")
	flags.BoolVar(&c.asJSON, "json", false, "print the sentence, the verdict, the faults and the LLR's path as JSON")
}

// checkNumbers refuses what a config would take for a wish for the default.
func (c *comparison) checkNumbers() error {
	switch test, players := c.tournament.Format, c.tournament.Game.Players; {
	case test.Alpha == 0 || test.Beta == 0 || test.Budget == 0:
		return errors.New("--alpha, --beta and --budget must be above 0")
	case test.Elo0 == test.Elo1:
		return errors.New("--elo1 must be above --elo0")
	case players < 2 || players > maxComparePlayers:
		return fmt.Errorf("--players must be from 2 to the game's limit, not %d", players)
	case players == 2 && len(c.field) > 0:
		return errors.New("--field needs more than 2 --players")
	}
	return nil
}

// seat fills in the tournament: the two rivals, and the field in the other seats.
func (c *comparison) seat(cmd *cobra.Command, game string, rivals []string) error {
	t := &c.tournament
	if !cmd.Flags().Changed("players") {
		t.Game.Players = 2 + len(c.field)
	}
	if err := cmp.Or(c.checkNumbers(), checkCounts(cmd, 1, "concurrency")); err != nil {
		return err
	}
	words, filler := slices.Concat(rivals, c.field), c.field
	if len(filler) == 0 {
		filler = []string{"greedy"}
	}
	for i := 0; len(words) < t.Game.Players; i++ {
		words = append(words, filler[i%len(filler)])
	}
	if err := c.describe(game, words); err != nil {
		return err
	}
	if hasGuests(*t) {
		return errors.New("a comparison takes hundreds of matches, so it is for bots; use 'play' to meet one yourself")
	}
	if err := c.setFolders(t.Bots[:2]); err != nil {
		return err
	}
	nameRivals(t.Bots[:2], rivals)
	t.Format.Candidate, t.Format.Baseline = t.Bots[0].Name, t.Bots[1].Name
	// Each comparison has its own name, so that several can be left and resumed.
	t.Name = fmt.Sprintf("compare-%.3x", sha256.Sum256(fmt.Appendf(nil, "%q %q", strings.ToLower(game), words)))
	return nil
}

func (c *comparison) setFolders(rivals []config.Bot) (err error) {
	var build []string
	if c.build != "" {
		if build, err = words.Split(c.build); err != nil {
			return fmt.Errorf("--build: %w", err)
		}
	}
	for i, rival := range rivals {
		if len(rival.Command) > 0 {
			rivals[i].Dir, rivals[i].Build, rivals[i].Files = c.dir, build, c.files
		}
	}
	return nil
}

// nameRivals tells two commands apart whose files have the same name, as in new/bot.py and old/bot.py.
func nameRivals(bots []config.Bot, words []string) {
	if !strings.EqualFold(bots[1].Name, bots[0].Name+" #2") {
		return
	}
	bots[0].Name, bots[1].Name = words[0], words[1]
	if strings.EqualFold(words[0], words[1]) || cmp.Or(config.CheckName(words[0]), config.CheckName(words[1])) != nil {
		bots[0].Name, bots[1].Name = "NEW", "OLD"
	}
}

func (c *comparison) run(cmd *cobra.Command) (status int, err error) {
	printer := progress.New(cmd.ErrOrStderr(), c.options.Database)
	c.options.Notify = printer.Notify
	standings, err := runner.Run(cmd.Context(), c.tournament, c.options)
	if changed, ok := errors.AsType[*runner.ChangedError](err); ok {
		printer.Say("Starting again, since %s.", strings.Join(changed.Changes, "; "))
		c.options.Fresh = true
		standings, err = runner.Run(cmd.Context(), c.tournament, c.options)
	}
	printer.Close(standings != nil)
	if bad, ok := errors.AsType[*config.Error](err); ok {
		for i, problem := range bad.Problems {
			bad.Problems[i].Key = strings.Replace(problem.Key, "format.", "--", 1)
		}
	}
	if standings == nil {
		return exitFailed, err
	}
	status, printErr := c.print(cmd.Context(), cmd.OutOrStdout(), standings)
	return status, errors.Join(err, printErr)
}

// print writes the stored verdict, and returns its exit status.
func (c *comparison) print(ctx context.Context, out io.Writer, standings *leaderboard.Standings) (status int, err error) {
	ref := fmt.Sprintf("%s@%d", standings.Name, standings.Run)
	err = withTournament(ctx, c.options.Database, ref, func(ledger *leaderboard.Ledger, t *leaderboard.Tournament) error {
		structure, err := runner.Structure(ctx, ledger, t)
		if err != nil {
			return err
		}
		if len(structure.Stages) == 0 || structure.Stages[0].Test == nil {
			return fmt.Errorf("%s holds no verdict; use --fresh to play it again", ref)
		}
		stage := structure.Stages[0]
		status = verdictStatus(sprt.Verdict(stage.Test.Verdict))
		if c.asJSON {
			return json.NewEncoder(out).Encode(stage)
		}
		_, err = fmt.Fprintln(out, display.Printable(stage.Status))
		return err
	})
	return status, err
}

func verdictStatus(verdict sprt.Verdict) int {
	switch verdict {
	case sprt.Accepted:
		return exitDone
	case sprt.Reversed:
		return exitOldStronger
	case sprt.Rejected:
		return exitNoGain
	}
	return exitCannotTell
}
