package runner

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/leaderboard"
)

// Briefing returns what a stored match's bots were given and its replay does not hold: a
// seed for each seat, and their clocks.
func Briefing(tournament *leaderboard.Tournament, match int64) (seeds []uint64, limits arena.Limits, err error) {
	var stored settings
	var problems [4]error
	problems[0] = json.Unmarshal(tournament.Settings, &stored)
	limits.Move, problems[1] = time.ParseDuration(stored.Limits.Move)
	limits.FirstMove, problems[2] = time.ParseDuration(stored.Limits.FirstMove)
	limits.Start, problems[3] = time.ParseDuration(stored.Limits.Start)
	if err := errors.Join(problems[:]...); err != nil {
		return nil, limits, fmt.Errorf("reading the limits of %s: %w", tournament.Ref(), err)
	}
	return botSeeds(tournament.Seed, match, tournament.Pool.Players), limits, nil
}
