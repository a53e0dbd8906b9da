package runner

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/battlesnake"
	"github.com/botarena/botarena/internal/dialect"
	"github.com/botarena/botarena/internal/referee"
)

// match returns a match with no players yet.
func (r *roster) match(id string, seed uint64, botSeeds []uint64) arena.Match {
	limits := r.plan.Limits
	if r.referee != nil {
		seed &= referee.MaxSeed
	}
	return arena.Match{
		ID: cmp.Or(r.matchID, id), Variant: r.plan.Variant, Seed: seed, BotSeeds: botSeeds, Cores: r.cores,
		Players: make([]arena.Player, r.plan.Variant.Players),
		Limits: arena.Limits{
			Start: limits.Start, Move: limits.Move, FirstMove: limits.FirstMove,
			Reconnect: limits.Reconnect, Strikes: limits.Strikes,
		},
	}
}

// play seats the bots with the given indices, and plays the match.
func (r *roster) play(ctx context.Context, match arena.Match, bots []int) (arena.Result, error) {
	if r.referee != nil {
		return r.playRefereed(ctx, match.Seed, bots)
	}
	r.seatSnakes(&match, bots)
	var guests []int
	for seat, bot := range bots {
		switch {
		case r.entries[bot].snake != nil:
		case r.entries[bot].program != nil:
			match.Players[seat] = r.programPlayer(bot)
		case r.plan.Bots[bot].Upload != nil:
			match.Players[seat] = r.plan.Bots[bot].Upload.Player()
		case r.entries[bot].invited != nil, r.plan.Bots[bot].Guest != nil:
			guests = append(guests, bot)
		default:
			match.Players[seat] = r.entries[bot].inline
		}
	}
	// In one order everywhere, or two matches could each hold a bot that the other needs.
	slices.Sort(guests)
	for _, bot := range guests {
		player, release, err := r.reserve(ctx, bot)
		if err != nil {
			return arena.Result{}, err
		}
		defer release()
		match.Players[slices.Index(bots, bot)] = player
	}
	result, err := r.stage(ctx, match, bots)
	for seat, record := range result.Records {
		if fault := record.Verdict(); fault != nil && fault.Kind == arena.NoShow && r.plan.Bots[bots[seat]].Guest != nil {
			return arena.Result{}, ErrAway
		}
	}
	return result, err
}

// ErrAway is the error of a match that one of its guests was not there to begin.
var ErrAway = errors.New("a guest was away")

func (r *roster) reserve(ctx context.Context, bot int) (player arena.Player, release func(), err error) {
	guest := r.plan.Bots[bot].Guest
	if guest == nil {
		return r.entries[bot].invited.Reserve(ctx)
	} else if !guest.Present() {
		return nil, nil, ErrAway
	}
	return guest.Reserve(ctx)
}

func (r *roster) programPlayer(bot int) arena.Player {
	if foreign, ok := dialect.Find(r.plan.Bots[bot].Protocol); ok {
		return foreign.Player(r.pool, *r.entries[bot].program)
	}
	return r.pool.Player(r.entries[bot].program)
}

// seatSnakes seats the Battlesnake bots together, since each hears of the others.
func (r *roster) seatSnakes(match *arena.Match, bots []int) {
	if !slices.ContainsFunc(bots, func(bot int) bool { return r.entries[bot].snake != nil }) {
		return
	}
	names, snakes := make([]string, len(bots)), make([]*battlesnake.Bot, len(bots))
	for seat, bot := range bots {
		names[seat], snakes[seat] = r.plan.Bots[bot].Name, r.entries[bot].snake
	}
	r.servers.Seat(match, names, snakes)
}
