package runner

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/referee"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
)

// Play plays one match between the tournament's bots, seated in the order given. It stores nothing,
// so programs run in their real folders. The tournament's seed is the match's own, so a stored
// match's seed gives its starting position again.
func Play(ctx context.Context, tournament config.Tournament, options Options) (*replay.Replay, error) {
	options = options.withDefaults()
	tournament.Game.Players = len(tournament.Bots)
	plan, err := tournament.Check()
	if err != nil {
		return nil, err
	}
	var entrants []int
	var names []string
	for _, entered := range tournament.Bots {
		index := slices.IndexFunc(plan.Bots, func(b config.Bot) bool { return b.Name == entered.Name })
		if index < 0 {
			return nil, fmt.Errorf("each bot of a single match needs a name, and %q is none", entered.Name)
		}
		entrants, names = append(entrants, index), append(names, entered.Name)
	}
	var ledger *leaderboard.Ledger
	if slices.ContainsFunc(plan.Bots, func(b config.Bot) bool { return b.Stored != "" }) {
		if ledger, err = leaderboard.OpenExisting(ctx, options.Database); err != nil {
			return nil, err
		}
		defer ledger.Close()
	}
	s := newSession(plan, ledger, options)
	defer s.runtime.Close()
	s.inPlace = true
	frozen, err := s.freeze(ctx, plan, nil)
	if err != nil {
		return nil, err
	}
	f, err := s.open(ctx, frozen)
	if err != nil {
		return nil, err
	}
	return f.playOne(ctx, entrants, names)
}

func (f *field) playOne(ctx context.Context, entrants []int, names []string) (*replay.Replay, error) {
	// Servers introduce themselves first, so that each is told how the others look.
	servers := slices.DeleteFunc(slices.Clone(f.bots), func(b *bot.Bot) bool { return b.URL == "" })
	if err := f.runtime.Try(ctx, f.game, servers...); err != nil {
		return nil, err
	}
	invitations, dismiss, err := f.invite([]byte(rand.Text()))
	defer dismiss(true)
	if err != nil {
		return nil, err
	}
	for _, invitation := range invitations {
		f.options.Notify(invitation)
	}
	seed := seedOrDrawn(f.plan.Seed)
	if f.plan.Seed == nil {
		seed = int64(matchSeed(seed, 1))
	}
	setup := f.setup(f.plan.Name, uint64(seed), seed, 1, entrants)
	result, err := f.play(ctx, setup, entrants)
	if failure, ok := errors.AsType[*referee.Failure](err); ok {
		return nil, fmt.Errorf("%w\n%s", err, ending(replay.Output("referee", failure.Output)))
	} else if err != nil {
		return nil, err
	}
	return replay.New(f.game.Match(setup), names, result), nil
}
