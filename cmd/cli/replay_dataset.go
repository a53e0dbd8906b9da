package cli

import (
	"errors"
	"io"
	"iter"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/display"
	"github.com/botarena/botarena/internal/training"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
)

// exportDataset writes the matches that are named, or else those of a tournament that the filter takes.
func exportDataset(cmd *cobra.Command, finder *matchFinder, names []string, tournament, observation, output string) error {
	write := func(matches iter.Seq2[*replay.Replay, error], bot string) error {
		return writeNewFile(output, func(file io.Writer) error {
			played, moves, err := training.WriteDataset(file.(io.WriteSeeker), matches, observation, bot)
			if err == nil {
				note(cmd, "Wrote %s from %s.", display.Count(moves, "move", "moves"), display.Count(played, "match", "matches"))
			}
			return err
		})
	}
	switch {
	case output == "":
		return usagef("a dataset needs a file; add -o moves.npy")
	case len(names) > 0 && tournament != "":
		return usagef("name matches or a --tournament, not both")
	case len(names) > 0 && finder.filter != leaderboard.Filter{Bot: finder.filter.Bot}:
		return usagef("name matches or describe them with flags, not both; only --bot goes with names")
	case len(names) > 0:
		named := matchFinder{games: finder.games, database: finder.database}
		return write(func(yield func(*replay.Replay, error) bool) {
			for _, name := range names {
				played, err := named.find(cmd.Context(), name)
				if err == nil {
					// An error is to name the file, since all episodes from training have one name.
					played.Match = name
				}
				if !yield(played, err) {
					return
				}
			}
		}, finder.filter.Bot)
	}
	return withTournament(cmd.Context(), finder.database, tournament, func(ledger *leaderboard.Ledger, t *leaderboard.Tournament) error {
		replays, err := runner.NewReplays(t, finder.games)
		if err != nil {
			return err
		}
		filter, skipped := finder.filter, int64(0)
		filter.WithReplay = true
		err = write(func(yield func(*replay.Replay, error) bool) {
			for match, err := range ledger.Matches(cmd.Context(), t, filter) {
				var played *replay.Replay
				if err == nil {
					played, err = replays.Of(match)
				}
				if match.Void != "" || errors.Is(err, runner.ErrPruned) {
					skipped++
				} else if !yield(played, err) {
					return
				}
			}
		}, filter.Bot)
		if skipped > 0 {
			note(cmd, "Left out %s, void or pruned.", display.Count(skipped, "match", "matches"))
		}
		return err
	})
}
