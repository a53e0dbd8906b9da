package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/display"
	"github.com/botarena/botarena/internal/inspect"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
)

// soloBot is the part of a command line that names one bot, which is asked for its moves.
type soloBot struct {
	botFinder
	// words are a BOT, or a command and its arguments.
	words []string
	move  time.Duration
}

// open makes the bot ready for a tournament that has a game and no bots.
func (s *soloBot) open(cmd *cobra.Command, t config.Tournament, database string) (*runner.Solo, error) {
	if err := s.add(&t); err != nil {
		return nil, usageError{err}
	}
	if hasGuests(t) {
		return nil, usagef("this is for a bot that botarena can start; to try a position yourself, use 'play --from'")
	}
	if err := overrideClock(&t, s.move, 0); err != nil {
		return nil, err
	}
	return runner.OpenSolo(cmd.Context(), t, runner.Options{Database: database})
}

func (s *soloBot) add(t *config.Tournament) error {
	// A program whose path has a space is one word.
	if _, missing := process.LookPath(s.words[0]); len(s.words) > 1 || missing == nil && filepath.Base(s.words[0]) != s.words[0] {
		t.Bots = []config.Bot{{Name: "bot", Command: s.words}}
		return missing
	}
	if err := s.findConfig(gameName(*t), s.words); err != nil {
		return err
	}
	if s.config != nil && t.Limits == (config.Limits{}) {
		t.Limits = s.config.Limits
	}
	return s.botFinder.add(t, s.words[0])
}

// feeder is the command line of "replay feed".
type feeder struct {
	matchFinder
	bot    soloBot
	seat   string
	strict bool
}

func replayFeedCommand(games gameList) *cobra.Command {
	f := feeder{matchFinder: matchFinder{games: games}, bot: soloBot{botFinder: botFinder{games: games}}}
	cmd := &cobra.Command{
		Use:   "feed [MATCH] --seat NAME -- BOT",
		Short: "Give a match's views to a bot, and show where its answers differ",
		Long: `Give BOT each view that a seat had, and list the turns on which it answers otherwise
than was recorded. Its answers are not played. The bot gets the seat's own
bot_seed and clock, except from a replay file, which does not hold the seed.

BOT is a command, which needs no quotes here, or any bot that "botarena play" takes.

` + matchHelp + " Without one, it is the last one played.",
		Example: "  botarena replay feed 17 --seat mine -- python3 bot.py\n  botarena replay feed 17 --seat mine -- strong",
		Args:    argsAndCommand,
		RunE: func(cmd *cobra.Command, args []string) error {
			f.bot.words = args[cmd.ArgsLenAtDash():]
			return f.run(cmd, optional(args[:cmd.ArgsLenAtDash()]))
		},
	}
	databaseFlag(cmd, &f.database)
	configFlag(cmd, &f.bot.path)
	cmd.Flags().StringVar(&f.seat, "seat", "", "whose views to give: a `bot`'s name, or a seat's number")
	cmd.Flags().DurationVar(&f.bot.move, "move", 0, "the time for each answer, in place of the match's")
	cmd.Flags().BoolVar(&f.strict, "strict", false, "exit with 1 if an answer differs, or the bot has a fault")
	return cmd
}

func (f *feeder) run(cmd *cobra.Command, name string) error {
	match, err := f.findStored(cmd.Context(), name)
	if err == nil {
		err = match.Playable()
	}
	if err != nil {
		return err
	}
	seat, err := match.seat(f.seat)
	if err != nil {
		return err
	}
	game := storedGame{games: f.games, database: f.database}
	defer game.close()
	t, err := game.describeToRead(cmd.Context(), match.Replay)
	if err != nil {
		return err
	}
	t.Limits = match.limits
	solo, err := f.bot.open(cmd, t, f.database)
	if err != nil {
		return err
	}
	defer solo.Close()
	seating := match.seating(seat)
	// The values that a search tried are for its own bot alone.
	if cmp.Or(solo.Bot.Origin, solo.Bot.Name) != bot.StoredName(match.Bots[seat]) {
		seating.Params = nil
	}
	answers, record, err := inspect.Feed(cmd.Context(), solo, match.Replay, seat, seating)
	if err != nil {
		return err
	}
	printDifferences(cmd.OutOrStdout(), answers, &record)
	switch fault := record.Verdict(); {
	case fault != nil && fault.Forfeit:
		return fmt.Errorf("the bot did not see the match out: %s", fault.Reason)
	case fault != nil && f.strict:
		return fmt.Errorf("the bot had a fault on tick %d: %s", fault.Tick, fault.Reason)
	case f.strict && slices.ContainsFunc(answers, inspect.Answer.Differs):
		return errors.New("the bot answers otherwise than was recorded")
	}
	return nil
}

func printDifferences(w io.Writer, answers []inspect.Answer, record *arena.Record) {
	differ, faults, logs := 0, map[int]string{}, map[int][]arena.LogEntry{}
	for _, fault := range record.Faults {
		faults[fault.Tick] = "nothing: " + fault.Reason
	}
	for _, entry := range record.Log {
		logs[entry.Tick] = append(logs[entry.Tick], entry)
	}
	for _, answer := range answers {
		if answer.Differs() {
			differ++
			now := cmp.Or(faults[answer.Tick], string(answer.Fed), "nothing")
			fmt.Fprintln(w, display.Printable(fmt.Sprintf("tick %d: was %s, now %s", answer.Tick, cmp.Or(string(answer.Recorded), "nothing"), now)))
			printIndented(w, arena.LogText(logs[answer.Tick]))
		}
	}
	fmt.Fprintf(w, "%d of %s differ.\n", differ, display.Count(len(answers), "answer", "answers"))
}
