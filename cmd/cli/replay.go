package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
)

const matchHelp = `MATCH is a number in the run played last, as in 17; or in another, as in
spring-cup/17 or spring-cup@2/17; or a replay file.`

func replayCommand(games gameList) *cobra.Command {
	return group("replay", "Show, verify and export matches; feed one to a bot, or pin a position",
		"  botarena replay show 17 --tick 40\n  botarena replay verify",
		replayShowCommand(games), replayVerifyCommand(games), replayExportCommand(games), replayFeedCommand(games), replayPinCommand(games))
}

// matchFinder finds the match that a command line names or describes.
type matchFinder struct {
	games    gameList
	database string
	filter   leaderboard.Filter
}

func (f *matchFinder) find(ctx context.Context, name string) (*replay.Replay, error) {
	return f.findWith(ctx, name, nil)
}

// findStored also works out how the match was set up.
func (f *matchFinder) findStored(ctx context.Context, name string) (*storedMatch, error) {
	found := new(storedMatch)
	match, err := f.findWith(ctx, name, found.readSetup)
	if err != nil {
		return nil, err
	}
	found.Replay = match
	if found.entrants == nil {
		found.limits = config.Limits{Start: time.Minute, Move: cmp.Or(match.Move, time.Second)}
	}
	return found, nil
}

// findWith calls read, if it is set, for a match that is in the database.
func (f *matchFinder) findWith(ctx context.Context, name string, read func(context.Context, *leaderboard.Ledger, *leaderboard.Tournament, *leaderboard.Match) error) (*replay.Replay, error) {
	filtered := f.filter != leaderboard.Filter{}
	if name != "" && filtered {
		return nil, usagef("name a match or describe it with flags, not both")
	}
	ref, digits := path.Split(name)
	number, err := strconv.ParseInt(digits, 10, 64)
	if name != "" && err != nil {
		match, err := readFile(name, func(file io.Reader) (*replay.Replay, error) { return replay.Read(file, f.games) })
		if errors.Is(err, fs.ErrNotExist) {
			err = usagef("there is no file %q. %s", name, matchHelp)
		}
		return match, err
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
		replays, err := runner.NewReplays(t, f.games)
		if err == nil {
			found, err = replays.Of(match)
		}
		if err == nil && read != nil {
			err = read(ctx, ledger, t, &match)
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
