package runner

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/referee"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

// Play plays one match between the tournament's bots, seated as [config.Tournament.OneMatch] says. It stores
// nothing, so programs run in their real folders. The tournament's seed is the match's own, so a stored
// match's seed gives its starting position again.
func Play(ctx context.Context, tournament config.Tournament, options Options) (*replay.Replay, error) {
	return PlayFrom(ctx, tournament, Start{}, options)
}

// Start is what a single match takes from a stored one, beside its seed.
type Start struct {
	Opening arena.Opening
	// Seats, if set, have each bot's seed and any parameters that replace its own, but no bots.
	Seats []bot.Seat
}

// PlayFrom is [Play] with a given start.
func PlayFrom(ctx context.Context, tournament config.Tournament, start Start, options Options) (*replay.Replay, error) {
	tournament, names := tournament.OneMatch()
	plan, err := tournament.Check()
	if err != nil {
		return nil, err
	}
	var entrants []int
	for _, name := range names {
		index := slices.IndexFunc(plan.Bots, func(b config.Bot) bool { return b.Name == name })
		if index < 0 {
			return nil, fmt.Errorf("each bot of a single match needs a name, and %q is none", name)
		}
		entrants = append(entrants, index)
	}
	f, err := openInPlace(ctx, plan, options)
	if err != nil {
		return nil, err
	}
	defer f.close()
	return f.playOne(ctx, start, entrants)
}

// openInPlace makes a plan's programs ready in their real folders. It reads the database
// only for a stored bot. The field must be closed.
func openInPlace(ctx context.Context, plan *config.Plan, options Options) (f *field, err error) {
	options = options.withDefaults()
	var ledger *leaderboard.Ledger
	if slices.ContainsFunc(plan.Bots, isStored) {
		if ledger, err = leaderboard.OpenExisting(ctx, options.Database); err != nil {
			return nil, err
		}
	}
	s := newSession(plan, ledger, options)
	s.inPlace = true
	frozen, err := s.freeze(ctx, plan, nil)
	if err == nil {
		f, err = s.open(ctx, frozen)
	}
	if err != nil {
		s.close()
	}
	return f, err
}

func isStored(spec config.Bot) bool {
	return spec.Stored != "" || slices.ContainsFunc(spec.Partners, isStored)
}

// Solo is a game, and at most one bot, that are ready to be asked about positions. It must be closed.
type Solo struct {
	Runtime *bot.Runtime
	Game    bot.Game
	Bot     *bot.Bot
	Close   func()
}

// OpenSolo opens the game and the bot of a tournament, as [Play] would.
func OpenSolo(ctx context.Context, tournament config.Tournament, options Options) (*Solo, error) {
	// Only a ladder may have too few bots for a match.
	tournament.Format = format.Config{Kind: format.KindLadder}
	plan, err := tournament.Check()
	if err != nil {
		return nil, err
	}
	f, err := openInPlace(ctx, plan, options)
	if err != nil {
		return nil, err
	}
	solo := &Solo{Runtime: f.runtime, Game: f.game, Close: f.close}
	if len(f.bots) > 0 {
		solo.Bot = f.bots[0]
	}
	return solo, nil
}

func (f *field) playOne(ctx context.Context, start Start, entrants []int) (*replay.Replay, error) {
	// Servers introduce themselves first, so that each is told how the others look.
	servers := slices.DeleteFunc(f.members(), func(b *bot.Bot) bool { return b.URL == "" })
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
	setup := f.setup(f.plan.Name, uint64(seed), seed, 1, entrants, int(uint64(seed)%uint64(max(1, len(f.game.Variants)))))
	if start.Opening.Ticks > 0 {
		setup.Opening = start.Opening
	}
	for i, seat := range start.Seats {
		setup.Seats[i].Seed, setup.Seats[i].Params = seat.Seed, seat.Params
	}
	result, err := f.play(ctx, setup, entrants)
	if failure, ok := errors.AsType[*referee.Failure](err); ok {
		return nil, fmt.Errorf("%w\n%s", err, ending(replay.Output("referee", failure.Output)))
	} else if err != nil {
		return nil, err
	}
	var names []string
	for _, seat := range setup.Seats {
		names = append(names, seat.Bot.Name)
	}
	return replay.New(f.game.Match(setup), names, result), nil
}
