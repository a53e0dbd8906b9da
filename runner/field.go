package runner

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/referee"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
)

// field is who plays in a run. It does not change once play has begun: a ladder takes a new one.
type field struct {
	*session
	plan *config.Plan
	game bot.Game
	// bots and the plan's Bots are by entrant. A ladder has nil for one that is not entered now.
	bots       []*bot.Bot
	tournament *leaderboard.Tournament
	// host is nil unless the run is shown or has guests.
	host Host
	// renew is set for a ladder, which goes on when a bot of a match has changed.
	renew func(bot.Setup)
	// matchID, if set, names the one match that the field is for.
	matchID string
}

// clone returns a field that can be changed while this one plays.
func (f *field) clone() *field {
	c := *f
	c.plan, c.tournament = new(*f.plan), new(*f.tournament)
	c.bots, c.plan.Bots, c.tournament.Entrants = slices.Clone(f.bots), slices.Clone(f.plan.Bots), slices.Clone(f.tournament.Entrants)
	return &c
}

// place makes a bot the entrant with an index. With nil it only makes room for that index.
func (f *field) place(entrant int, b *bot.Bot) {
	for len(f.bots) <= entrant {
		f.bots, f.plan.Bots = append(f.bots, nil), append(f.plan.Bots, config.Bot{})
	}
	if b != nil {
		f.bots[entrant], f.plan.Bots[entrant] = b, b.Spec
	}
}

func matchID(tournament *leaderboard.Tournament, number int64) string {
	return tournament.Ref() + "/" + strconv.FormatInt(number, 10)
}

// setup seats some entrants. Their seeds come from the master seed and the match's number.
func (f *field) setup(id string, seed uint64, master, number int64, entrants []int, variant int) bot.Setup {
	setup := bot.Setup{ID: cmp.Or(f.matchID, id), Seed: seed, Variant: variant}
	setup.Seats = make([]bot.Seat, f.game.VariantOf(setup).Players)
	if f.referee != nil {
		setup.Seed &= referee.MaxSeed
	} else if f.plan.Format.Opening > 0 {
		setup.Opening = drawOpening(f.game.VariantOf(setup), f.plan.Info(), seed, f.plan.Format.Opening)
	}
	for seat := range setup.Seats {
		setup.Seats[seat] = bot.Seat{Bot: f.seated(entrants, seat), Seed: botSeed(master, number, seat)}
	}
	return setup
}

// play plays a match on this machine, and on the host if there is one.
func (f *field) play(ctx context.Context, setup bot.Setup, entrants []int) (arena.Result, error) {
	if f.referee != nil {
		return f.playRefereed(ctx, setup, entrants)
	}
	if f.host == nil {
		return f.runtime.Play(ctx, f.game, setup, arena.Run)
	}
	return f.runtime.Play(ctx, f.game, setup, func(ctx context.Context, match arena.Match) (arena.Result, error) {
		plan, seats := f.bySeats(setup, entrants)
		done, err := f.host.Stage(ctx, plan, seats, &match)
		if err != nil {
			return arena.Result{}, err
		}
		result, err := arena.Run(ctx, match)
		if err != nil {
			done(nil)
		} else {
			done(&result)
		}
		return result, err
	})
}
