package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/battlesnake"
	"github.com/botarena/botarena/arena/dialect"
	"github.com/botarena/botarena/arena/process"
	"github.com/botarena/botarena/arena/referee"
	"github.com/botarena/botarena/runner/config"
)

// roster turns a plan's bots into players, and owns what they need between matches.
type roster struct {
	plan    *config.Plan
	options Options
	cores   arena.Cores
	pool    *process.Pool
	servers *battlesnake.Pool
	// Each bot has one of these, at its index in the plan. A server that we start has a
	// program too, and a referee's program comes after those of the bots.
	inline   []arena.Player
	programs []*process.Program
	snakes   []*battlesnake.Bot
	remote   []Guest
	modules  *modules
	// matchID, if set, names the one match that the roster is for.
	matchID string
	// refereeFailures counts those since the referee's last result.
	refereeFailures atomic.Int32
	// ownHost is set if we listen for bots ourselves.
	ownHost *botHost
}

func newRoster(plan *config.Plan, options Options) *roster {
	// Enough to keep a small tournament's bots alive throughout, and no more for a large one.
	maxIdle := options.Concurrency * (plan.Variant.Players + 2)
	r := &roster{
		plan: plan, options: options, cores: arena.NewCores(options.Cores), pool: process.NewPool(maxIdle),
		modules:  &modules{},
		inline:   make([]arena.Player, len(plan.Bots)),
		programs: make([]*process.Program, len(plan.Bots)),
		snakes:   make([]*battlesnake.Bot, len(plan.Bots)),
		remote:   make([]Guest, len(plan.Bots)),
	}
	r.servers = battlesnake.NewPool(r.pool, maxIdle)
	if referee := plan.Game.Referee; referee != nil {
		r.programs = append(r.programs, &process.Program{Command: referee.Command, Dir: plan.Dir})
	}
	for i, bot := range plan.Bots {
		if len(bot.Command) > 0 {
			r.programs[i] = &process.Program{Command: bot.Command, Dir: plan.Dir}
		}
		switch bot.Kind() {
		case config.KindURL:
			r.snakes[i] = &battlesnake.Bot{URL: bot.URL, Program: r.programs[i], PublicOnly: bot.PublicOnly}
		case config.KindBuiltin, config.KindGo:
			r.inline[i] = arena.Inline(bot.Go)
		}
	}
	return r
}

func (r *roster) close(finished bool) {
	r.dismissRemote(finished)
	r.servers.Close()
	r.pool.Close()
	r.modules.close()
}

// match returns a match with no players yet.
func (r *roster) match(id string, seed uint64, botSeeds []uint64) arena.Match {
	limits := r.plan.Limits
	if r.plan.Game.Referee != nil {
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
	if r.plan.Game.Referee != nil {
		return r.referee(ctx, match.Seed, bots)
	}
	r.seatSnakes(&match, bots)
	var remote []int
	for seat, bot := range bots {
		switch {
		case r.snakes[bot] != nil:
		case r.programs[bot] != nil:
			match.Players[seat] = r.programPlayer(bot)
		case r.plan.Bots[bot].Upload != nil:
			match.Players[seat] = r.plan.Bots[bot].Upload.Player()
		case r.remote[bot] != nil, r.plan.Bots[bot].Guest != nil:
			remote = append(remote, bot)
		default:
			match.Players[seat] = r.inline[bot]
		}
	}
	// In one order everywhere, or two matches could each hold a bot that the other needs.
	slices.Sort(remote)
	for _, bot := range remote {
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
		return r.remote[bot].Reserve(ctx)
	} else if !guest.Present() {
		return nil, nil, ErrAway
	}
	return guest.Reserve(ctx)
}

func (r *roster) programPlayer(bot int) arena.Player {
	if foreign, ok := dialect.Find(r.plan.Bots[bot].Protocol); ok {
		return foreign.Player(r.pool, *r.programs[bot])
	}
	return r.pool.Player(r.programs[bot])
}

// seatSnakes seats the Battlesnake bots together, since each hears of the others.
func (r *roster) seatSnakes(match *arena.Match, bots []int) {
	if !slices.ContainsFunc(bots, func(bot int) bool { return r.snakes[bot] != nil }) {
		return
	}
	names, snakes := make([]string, len(bots)), make([]*battlesnake.Bot, len(bots))
	for seat, bot := range bots {
		names[seat], snakes[seat] = r.plan.Bots[bot].Name, r.snakes[bot]
	}
	r.servers.Seat(match, names, snakes)
}

// StartError says that a bot could not be started before the first match.
type StartError struct {
	Bot   string
	Fault *arena.Fault
	// Output is the end of what it wrote.
	Output string
}

func (e *StartError) Error() string {
	message := fmt.Sprintf("bot %s cannot start: it %s", e.Bot, e.Fault.Reason)
	if output := ending(e.Output); output != "" {
		message += "\nIt wrote:\n" + indented(output)
	}
	return message
}

// ending returns as much of a program's output as suits a message.
func ending(output string) string {
	const shown = 4 << 10
	return strings.TrimSpace(output[max(0, len(output)-shown):])
}

func indented(text string) string {
	return "  " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n  ")
}

// trialPlayer returns the player that shows whether a bot can start, or nil if it needs none.
func (r *roster) trialPlayer(bot int, match arena.Match) arena.Player {
	if foreign, ok := dialect.Find(r.plan.Bots[bot].Protocol); ok {
		return foreign.Trial(r.pool, *r.programs[bot], match)
	}
	switch {
	case r.plan.Bots[bot].MayBeDown:
	case r.plan.Bots[bot].Wasm != "":
		return r.plan.Bots[bot].Upload.Player()
	case r.snakes[bot] != nil:
		return r.servers.Trial(r.snakes[bot], match)
	case r.programs[bot] != nil && r.plan.Game.Referee == nil:
		return r.programPlayer(bot)
	}
	return nil
}

// tryPrograms starts each program once, so that a broken one stops the run and is not rated.
func (r *roster) tryPrograms(ctx context.Context) error {
	return r.try(ctx, func(config.Bot) bool { return true })
}

func (r *roster) try(ctx context.Context, wanted func(config.Bot) bool) error {
	if err := r.loadModules(ctx); err != nil {
		return err
	}
	failures := make([]error, len(r.plan.Bots))
	var trials errgroup.Group
	trials.SetLimit(r.options.Cores)
	for i, bot := range r.plan.Bots {
		match := r.match("trial", 0, make([]uint64, r.plan.Variant.Players))
		if match.Players[0] = r.trialPlayer(i, match); match.Players[0] == nil || !wanted(bot) {
			continue
		}
		trials.Go(func() error {
			log, err := arena.Greet(ctx, match)
			if fault, ok := errors.AsType[*arena.Fault](err); ok {
				failures[i] = &StartError{Bot: bot.Name, Fault: fault, Output: arena.LogText(log)}
				return nil
			}
			return err
		})
	}
	if err := trials.Wait(); err != nil {
		return err
	}
	return errors.Join(failures...)
}
