package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/arena/battlesnake"
	"github.com/botarena/botarena/arena/referee"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/report"
	"github.com/botarena/botarena/runner/web/viewer"
)

const matchHelp = `MATCH is a number in the tournament played last, as in 17; or in another, as in
spring-cup/17 or spring-cup@2/17; or a replay file.`

func replayCommand() *cobra.Command {
	return group("replay", "Show, verify and export matches", showCommand(), verifyCommand(), exportCommand(), feedCommand())
}

// matchFinder finds the match that a command line names or describes.
type matchFinder struct {
	database string
	filter   leaderboard.Filter
}

func (f *matchFinder) find(ctx context.Context, name string) (*replay.Replay, error) {
	ref, digits := path.Split(name)
	number, err := strconv.ParseInt(digits, 10, 64)
	if name != "" && err != nil {
		return readReplayFile(name)
	}
	filtered := f.filter != leaderboard.Filter{}
	if name != "" && filtered {
		return nil, usagef("name a match or describe it with flags, not both")
	}
	var found *replay.Replay
	err = withTournament(ctx, f.database, strings.TrimSuffix(ref, "/"), func(ledger *leaderboard.Ledger, t *leaderboard.Tournament) error {
		if name == "" {
			filter := f.filter
			filter.Limit, filter.Newest = 1, !filtered
			if number, err = firstNumber(ctx, ledger, t, filter); err != nil {
				return err
			}
		}
		match, err := ledger.Match(ctx, t, number)
		if err != nil {
			return err
		}
		replays, err := runner.NewReplays(t, builtin.Games())
		if err == nil {
			found, err = replays.Of(match)
		}
		return err
	})
	return found, err
}

func firstNumber(ctx context.Context, ledger *leaderboard.Ledger, t *leaderboard.Tournament, filter leaderboard.Filter) (int64, error) {
	for match, err := range ledger.Matches(ctx, t, filter) {
		return match.Number, err
	}
	return 0, fmt.Errorf("%s has no such match", t.Ref())
}

func readReplayFile(name string) (*replay.Replay, error) {
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, usagef("there is no file %q. %s", name, matchHelp)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	match, err := replay.Read(file, builtin.Games())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return match, nil
}

func showCommand() *cobra.Command {
	var finder matchFinder
	var tick int
	var inputs bool
	cmd := &cobra.Command{
		Use:   "show [MATCH]",
		Short: "Draw a match, or one tick of it, as text",
		Long: `Print a match's result and final position, and the turn on which a bot was at fault.
With --tick, draw that position with each bot's reply, time and log.

` + matchHelp + ` Without one, it is the first match
that the flags describe, or else the last one played.`,
		Example: "  botarena replay show 17 --tick 40\n  botarena replay show --fault crash",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			match, err := finder.find(cmd.Context(), optional(args))
			switch refereed, isRefereed := errors.AsType[*runner.RefereedError](err); {
			case isRefereed && !cmd.Flags().Changed("tick") && !inputs:
				return showRefereed(cmd.OutOrStdout(), refereed)
			case err != nil:
				return err
			case !cmd.Flags().Changed("tick") && !inputs:
				return report.Replay(cmd.OutOrStdout(), match)
			case tick < -match.Ticks || tick > match.Ticks:
				return usagef("%s has the ticks 0 to %d, and no tick %d", match.Match, match.Ticks, tick)
			case tick < 0:
				tick += match.Ticks
			}
			return report.Tick(cmd.OutOrStdout(), match, tick, inputs)
		},
	}
	databaseFlag(cmd, &finder.database)
	filterFlags(cmd, &finder.filter)
	cmd.Flags().IntVar(&tick, "tick", 0, "the tick to draw; -1 is the last turn")
	cmd.Flags().BoolVar(&inputs, "inputs", false, "also print the message that each bot was sent")
	return cmd
}

func showRefereed(out io.Writer, refereed *runner.RefereedError) error {
	match := refereed.Match
	if refereed.Void != "" {
		fmt.Fprintln(out, report.Printable(match.Match+" is void: "+refereed.Void))
	} else if err := report.Replay(out, match); err != nil {
		return err
	}
	_, err := io.WriteString(out, report.Printable("\n"+runner.RefereeOutput(match)))
	return err
}

func verifyCommand() *cobra.Command {
	var finder matchFinder
	cmd := &cobra.Command{
		Use:     "verify [MATCH...]",
		Short:   "Simulate matches again and check their results",
		Long:    "Simulate a match again from its inputs, and check that it ends as recorded.\n\n" + matchHelp + " Without one, every match in\nthe database is checked.",
		Example: "  botarena replay verify 17\n  botarena replay verify replays/*.json",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return verifyAll(cmd, finder.database)
			}
			return verifyEach(cmd, &finder, args)
		},
	}
	databaseFlag(cmd, &finder.database)
	return cmd
}

// verifyEach goes on after a failure, so that all are named.
func verifyEach(cmd *cobra.Command, finder *matchFinder, names []string) error {
	failed := 0
	for _, name := range names {
		match, err := finder.find(cmd.Context(), name)
		if err == nil {
			if err = match.Verify(); err != nil {
				err = fmt.Errorf("%s: %w", name, err)
			}
		}
		if err == nil {
			continue
		}
		if len(names) == 1 || cmd.Context().Err() != nil {
			return err
		}
		failed++
		fmt.Fprintln(cmd.ErrOrStderr(), report.Printable(err.Error()))
	}
	return sumUpVerified(cmd, int64(len(names)), failed)
}

func sumUpVerified(cmd *cobra.Command, checked int64, failed int) error {
	replays := report.Count(checked, "replay", "replays")
	if failed > 0 {
		return fmt.Errorf("%d of %s failed", failed, replays)
	}
	fmt.Fprintln(cmd.OutOrStdout(), replays, "verified.")
	return nil
}

func verifyAll(cmd *cobra.Command, database string) error {
	ledger, err := leaderboard.OpenExisting(cmd.Context(), database)
	if err != nil {
		return err
	}
	defer ledger.Close()
	failed := 0
	checked, err := runner.Verify(cmd.Context(), ledger, builtin.Games(), func(problem error) {
		failed++
		fmt.Fprintln(cmd.ErrOrStderr(), report.Printable(problem.Error()))
	})
	if err != nil {
		return err
	}
	if err := sumUpVerified(cmd, checked, failed); err != nil {
		return err
	}
	tournaments, err := ledger.Tournaments(cmd.Context())
	for _, t := range tournaments {
		if referee.Played(t.Pool.Config) {
			fmt.Fprintln(cmd.OutOrStdout(), report.Printable(t.Ref()), "was played by a referee, so it cannot be simulated again.")
		}
	}
	return err
}

func exportCommand() *cobra.Command {
	var finder matchFinder
	var output string
	format := "replay"
	cmd := &cobra.Command{
		Use:   "export [MATCH]",
		Short: "Save a match as a file",
		Long: `Write a match in one of these formats:

  replay       compact, for show and verify
  jsonl        a line for each tick, with the position and every reply
  html         one page that plays the match, with no server
  battlesnake  as "battlesnake play --output" writes it, for snake's battlesnake preset

` + matchHelp + " Without one, it is the last one played.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			match, err := finder.find(cmd.Context(), optional(args))
			if err != nil {
				return err
			}
			write := map[string]func(io.Writer) error{
				"replay":      match.Write,
				"jsonl":       match.WriteFrames,
				"html":        func(w io.Writer) error { return viewer.WriteHTML(w, match, "") },
				"battlesnake": func(w io.Writer) error { return battlesnake.Export(w, match) },
			}[format]
			if output == "" {
				return write(cmd.OutOrStdout())
			}
			return writeNewFile(output, write)
		},
	}
	databaseFlag(cmd, &finder.database)
	choiceFlag(cmd, &format, "format", "what to write", "replay", "jsonl", "html", "battlesnake")
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to this new `file`, not to stdout")
	return cmd
}

// writeNewFile never overwrites, and leaves no half of a file.
func writeNewFile(name string, write func(io.Writer) error) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists; remove it or choose another name", name)
	} else if err != nil {
		return err
	}
	if err := errors.Join(write(file), file.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}
