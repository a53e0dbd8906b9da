package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/display"
	"github.com/botarena/botarena/internal/inspect"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
)

// feeder is the command line of "replay feed".
type feeder struct {
	matchFinder
	seat string
	move time.Duration
}

func replayFeedCommand(games gameList) *cobra.Command {
	f := feeder{matchFinder: matchFinder{games: games}}
	cmd := &cobra.Command{
		Use:   "feed [MATCH] --seat BOT -- COMMAND...",
		Short: "Give a match's views to a bot, and show where its answers differ",
		Long: `Give COMMAND each view that a seat had, and list the turns on which it answers otherwise
than was recorded. The match keeps its recorded course. The bot gets the seat's own
bot_seed and clock, except from a replay file, which does not hold them.

` + matchHelp + " Without one, it is the last one played.",
		Example: "  botarena replay feed 17 --seat mine -- python3 bot.py",
		Args:    argsAndCommand,
		RunE: func(cmd *cobra.Command, args []string) error {
			command, err := commandWords(args[cmd.ArgsLenAtDash():])
			if err != nil {
				return err
			}
			return f.run(cmd, optional(args[:cmd.ArgsLenAtDash()]), &process.Program{Command: command})
		},
	}
	databaseFlag(cmd, &f.database)
	cmd.Flags().StringVar(&f.seat, "seat", "", "whose views to give: a `bot`'s name, or a seat's number")
	cmd.Flags().DurationVar(&f.move, "move", 0, "the time for each answer, in place of the match's")
	return cmd
}

func (f *feeder) run(cmd *cobra.Command, name string, program *process.Program) error {
	match, err := f.find(cmd.Context(), name)
	if err == nil {
		err = match.Playable()
	}
	if err != nil {
		return err
	}
	seat := slices.Index(match.Bots, f.seat)
	if number, err := strconv.Atoi(f.seat); seat < 0 && err == nil && number < len(match.Bots) {
		seat = number
	}
	if seat < 0 {
		return usagef("say whose views to give with --seat: a number from 0 to %d, or one of: %s", len(match.Bots)-1, strings.Join(match.Bots, ", "))
	}
	seeds, limits, err := f.seating(cmd.Context(), name, match)
	if err != nil {
		return err
	}
	limits.Move = cmp.Or(max(f.move, 0), limits.Move)
	pool := process.NewPool(1)
	defer pool.Close()
	answers, record, err := inspect.Feed(cmd.Context(), match, seat, pool.Player(program), seeds[seat], limits)
	if err != nil {
		return err
	}
	printDifferences(cmd.OutOrStdout(), answers, &record)
	if fault := record.Verdict(); fault != nil && fault.Forfeit {
		return fmt.Errorf("the bot did not see the match out: %s", fault.Reason)
	}
	return nil
}

func (f *feeder) seating(ctx context.Context, name string, match *replay.Replay) (seeds []uint64, limits arena.Limits, err error) {
	if _, notNumber := strconv.Atoi(path.Base(name)); name != "" && notNumber != nil {
		return make([]uint64, len(match.Bots)), arena.Limits{Start: time.Minute, Move: cmp.Or(match.Move, time.Second)}, nil
	}
	number, _ := strconv.ParseInt(path.Base(match.Match), 10, 64)
	err = withTournament(ctx, f.database, path.Dir(match.Match), func(_ *leaderboard.Ledger, t *leaderboard.Tournament) (err error) {
		seeds, limits, err = runner.Seating(t, number)
		return err
	})
	return seeds, limits, err
}

func printDifferences(w io.Writer, answers []inspect.Answer, record *arena.Record) {
	differ := 0
	for _, answer := range answers {
		if !answer.Differs() {
			continue
		}
		differ++
		now := string(answer.Fed)
		if i := slices.IndexFunc(record.Faults, func(fault arena.Fault) bool { return fault.Tick == answer.Tick }); i >= 0 {
			now = "nothing: " + display.Printable(record.Faults[i].Reason)
		}
		fmt.Fprintf(w, "tick %d: was %s, now %s\n", answer.Tick, cmp.Or(string(answer.Recorded), "nothing"), now)
		log := slices.DeleteFunc(slices.Clone(record.Log), func(entry arena.LogEntry) bool { return entry.Tick != answer.Tick })
		printIndented(w, arena.LogText(log))
	}
	fmt.Fprintf(w, "%d of %s differ.\n", differ, display.Count(len(answers), "answer", "answers"))
}
