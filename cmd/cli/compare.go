package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/display"
	"github.com/botarena/botarena/internal/words"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/leaderboard/sprt"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

// The exit statuses of a comparison that did not find for the new bot.
const (
	exitOldStronger = 3
	exitNoGain      = 4
	exitCannotTell  = 5
)

// defaultOpening gives two deterministic bots on a small board many more different matches than a test needs.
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

// checkNumbers refuses what a config would take for a wish for the default.
func (c *comparison) checkNumbers() error {
	switch test := c.tournament.Format; {
	case test.Alpha == 0 || test.Beta == 0 || test.Budget == 0:
		return errors.New("--alpha, --beta and --budget must be above 0")
	case test.Elo0 == test.Elo1:
		return errors.New("--elo1 must be above --elo0")
	}
	return nil
}

func (c *comparison) checkPlayers() error {
	switch players := c.tournament.Game.Players; {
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
	if len(c.field) > 0 || cmd.Flags().Changed("players") {
		if !cmd.Flags().Changed("players") {
			t.Game.Players = 2 + len(c.field)
		}
		if err := c.checkPlayers(); err != nil {
			return err
		}
	}
	if err := c.checkNumbers(); err != nil {
		return err
	}
	// Each comparison has its own name, so that several can be left and resumed.
	t.Name = fmt.Sprintf("compare-%.3x", sha256.Sum256(fmt.Appendf(nil, "%q %q", strings.ToLower(game), c.fill(rivals, t.Game.Players))))
	last := c.lastRun(cmd.Context())
	// A run from a schema 2 database knew no configs, and goes on under its own names.
	older := last != nil && last.Finished.IsZero() && slices.ContainsFunc(last.Entrants, bot.IsRecorded)
	c.bots.commands = !older
	if err := c.describeGame(game, rivals); err != nil {
		return err
	}
	if err := c.enterRivals(rivals); err != nil {
		return err
	}
	sides := cmp.Or(t.Game.ListsPlayers(), t.Game.Players)
	if teams := t.Teams(); teams > 0 {
		sides = teams
		if teams == 2 && len(c.field) > 0 {
			return errors.New("--field needs more than 2 teams")
		} else if !cmd.Flags().Changed("players") && len(c.field) > 0 {
			t.Game.Players = 0
		}
	}
	if err := c.bots.add(t, c.fill(rivals, sides)[len(rivals):]...); err != nil {
		return err
	}
	if hasGuests(*t) {
		return errors.New("a comparison takes hundreds of matches, so it is for bots; use 'play' to meet one yourself")
	}
	if older {
		t.Bots[0].Name, t.Bots[1].Name = runner.Format(last).Candidate, runner.Format(last).Baseline
	}
	t.Format.Candidate, t.Format.Baseline = t.Bots[0].Name, t.Bots[1].Name
	c.keepSettings(cmd, last)
	c.sayWhatIsImplied(cmd)
	return nil
}

// sayWhatIsImplied names what bears on the result, but is not on the command line.
func (c *comparison) sayWhatIsImplied(cmd *cobra.Command) {
	if own := c.bots.config; own != nil {
		taken := ", but not its options or limits."
		if c.ownGame {
			taken = ", with its options and limits."
		}
		fmt.Fprintln(cmd.ErrOrStderr(), display.Printable("Using the bots of "+filepath.Base(own.File)+taken))
	}
	if moves := c.tournament.Format.Opening; moves > 0 && !cmd.Flags().Changed("opening") {
		fmt.Fprintf(cmd.ErrOrStderr(), "Up to %d opening moves are played for each bot at random; --opening 0 plays none.\n", moves)
	}
}

// fill returns the rivals, the field, and more of the field until so many seats are taken.
func (c *comparison) fill(rivals []string, seats int) []string {
	words, filler := slices.Concat(rivals, c.field), c.field
	if len(filler) == 0 {
		filler = []string{"greedy"}
		if own := c.tournament.Info().BotNames(); len(own) > 0 && !slices.Contains(own, filler[0]) {
			filler = own[:1]
		}
	}
	for i := 0; 2+len(c.field)+i < seats; i++ {
		words = append(words, filler[i%len(filler)])
	}
	return words
}

// enterRivals enters NEW and OLD, which defaults to the version before NEW.
func (c *comparison) enterRivals(words []string) error {
	t := &c.tournament
	if err := c.bots.add(t, words...); err != nil {
		return err
	}
	if len(words) == 2 {
		nameRivals(t.Bots, words)
		return c.setFolders(t.Bots)
	}
	name, version := bot.StoredName(cmp.Or(t.Bots[0].Stored, t.Bots[0].Name)), "prev"
	if stored := t.Bots[0].Stored; stored != "" {
		number, _ := strconv.Atoi(stored[len(name)+1:])
		if number < 2 {
			return fmt.Errorf("say what to compare %s with, as in %s@1", stored, name)
		}
		version = strconv.Itoa(number - 1)
	} else if len(t.Bots[0].Command) == 0 && t.Bots[0].Wasm == "" {
		return fmt.Errorf("%s has no stored versions, so name a second bot to compare it with", name)
	}
	enter(t, config.Bot{Name: name + "@" + version, Stored: name + "@" + version})
	return c.setFolders(t.Bots)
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

// keepSettings keeps a default from throwing away the matches of the last run.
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

func (c *comparison) setFolders(rivals []config.Bot) (err error) {
	var build []string
	if c.build != "" {
		if build, err = words.Split(c.build); err != nil {
			return fmt.Errorf("--build: %w", err)
		}
	}
	for i, rival := range rivals {
		if len(rival.Command) == 0 {
			continue
		}
		rivals[i].Dir = cmp.Or(c.dir, rival.Dir)
		if build != nil {
			rivals[i].Build = build
		}
		if c.files != nil {
			rivals[i].Files = c.files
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
	standings, err := c.running.play(cmd, c.tournament)
	if changed, ok := errors.AsType[*runner.ChangedError](err); ok && !c.running.options.Resume {
		fmt.Fprintln(cmd.ErrOrStderr(), display.Printable("Starting again, since "+strings.Join(changed.Changes, "; ")+"."))
		c.running.options.Fresh, c.tournament.Format.Opening = true, c.opening
		standings, err = c.running.play(cmd, c.tournament)
	}
	if old := c.tournament.Bots[1]; errors.Is(err, leaderboard.ErrNotFound) && old.Stored != "" {
		err = fmt.Errorf("%w. A version is stored when it first plays, in a run or against a second bot here", err)
	}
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
	err = withTournament(ctx, c.running.options.Database, ref, func(ledger *leaderboard.Ledger, t *leaderboard.Tournament) error {
		structure, err := runner.Structure(ctx, ledger, t)
		if err != nil {
			return err
		}
		if len(structure.Stages) == 0 || structure.Stages[0].Test == nil {
			return fmt.Errorf("%s holds no verdict; use --fresh to play it again", ref)
		}
		stage := structure.Stages[0]
		status = verdictStatus(sprt.Verdict(stage.Test.Verdict))
		if c.running.asJSON {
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
