package runner

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/referee"
	"github.com/botarena/botarena/runner/config"
)

// Play plays one match between the tournament's bots, seated in the order given, and
// stores nothing. The tournament's seed is the match's own, so a stored match's seed
// gives its starting position again.
func Play(ctx context.Context, tournament config.Tournament, options Options) (*replay.Replay, error) {
	options = options.withDefaults()
	tournament.Game.Players = len(tournament.Bots)
	plan, err := tournament.Check()
	if err != nil {
		return nil, err
	}
	var bots []int
	var names []string
	for _, entered := range tournament.Bots {
		index := slices.IndexFunc(plan.Bots, func(bot config.Bot) bool { return bot.Name == entered.Name })
		if index < 0 {
			return nil, fmt.Errorf("each bot of a single match needs a name, and %q is none", entered.Name)
		}
		bots, names = append(bots, index), append(names, entered.Name)
	}

	roster := newRoster(plan, options)
	defer roster.close(true)
	// Servers introduce themselves first, so that each is told how the others look.
	if err := roster.try(ctx, func(bot config.Bot) bool { return bot.URL != "" }); err != nil {
		return nil, err
	}
	invitations, err := roster.invite([]byte(rand.Text()))
	if err != nil {
		return nil, err
	}
	for _, invitation := range invitations {
		options.Notify(invitation)
	}
	seed := seedOrDrawn(plan.Seed)
	if plan.Seed == nil {
		seed = int64(matchSeed(seed, 1))
	}
	match := roster.match(plan.Name, uint64(seed), botSeeds(seed, 1, len(bots)))
	result, err := roster.play(ctx, match, bots)
	if failure, ok := errors.AsType[*referee.Failure](err); ok {
		return nil, fmt.Errorf("%w\n%s", err, ending(describeOutput(failure.Output)))
	} else if err != nil {
		return nil, err
	}
	return replay.New(match, names, result), nil
}
