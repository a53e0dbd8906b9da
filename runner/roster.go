package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/process"
	"github.com/botarena/botarena/runner/config"
)

// roster turns a plan's bots into players, and owns what they need between matches.
type roster struct {
	plan    *config.Plan
	options Options
	cores   arena.Cores
	pool    *process.Pool
	// Each bot has one of these, at its index in the plan.
	inline   []arena.Player
	programs []*process.Program
	remote   []Guest
	// ownHost is set if we listen for bots ourselves.
	ownHost *botHost
}

func newRoster(plan *config.Plan, options Options) *roster {
	// Enough to keep a small tournament's bots alive throughout, and no more for a large one.
	maxIdle := options.Concurrency * (plan.Variant.Players + 2)
	r := &roster{
		plan: plan, options: options, cores: arena.NewCores(options.Cores), pool: process.NewPool(maxIdle),
		inline:   make([]arena.Player, len(plan.Bots)),
		programs: make([]*process.Program, len(plan.Bots)),
		remote:   make([]Guest, len(plan.Bots)),
	}
	for i, bot := range plan.Bots {
		switch bot.Kind() {
		case config.KindCommand:
			r.programs[i] = &process.Program{Command: bot.Command, Dir: plan.Dir}
		case config.KindBuiltin, config.KindGo:
			r.inline[i] = arena.Inline(bot.Go)
		}
	}
	return r
}

func (r *roster) close(finished bool) {
	r.dismissRemote(finished)
	r.pool.Close()
}

// match returns a match with no players yet.
func (r *roster) match(id string, seed uint64, botSeeds []uint64) arena.Match {
	limits := r.plan.Limits
	return arena.Match{
		ID: id, Variant: r.plan.Variant, Seed: seed, BotSeeds: botSeeds, Cores: r.cores,
		Players: make([]arena.Player, r.plan.Variant.Players),
		Limits: arena.Limits{
			Start: limits.Start, Move: limits.Move, FirstMove: limits.FirstMove,
			Reconnect: limits.Reconnect, Strikes: limits.Strikes,
		},
	}
}

// play seats the bots with the given indices, and plays the match.
func (r *roster) play(ctx context.Context, match arena.Match, bots []int) (arena.Result, error) {
	var remote []int
	for seat, bot := range bots {
		switch {
		case r.programs[bot] != nil:
			match.Players[seat] = r.pool.Player(r.programs[bot])
		case r.remote[bot] != nil:
			remote = append(remote, bot)
		default:
			match.Players[seat] = r.inline[bot]
		}
	}
	// In one order everywhere, or two matches could each hold a bot that the other needs.
	slices.Sort(remote)
	for _, bot := range remote {
		player, release, err := r.remote[bot].Reserve(ctx)
		if err != nil {
			return arena.Result{}, err
		}
		defer release()
		match.Players[slices.Index(bots, bot)] = player
	}
	return r.stage(ctx, match, bots)
}

// StartError says that a bot could not be started before the first match.
type StartError struct {
	Bot   string
	Fault *arena.Fault
	// Output is the end of what it wrote.
	Output string
}

func (e *StartError) Error() string {
	const shown = 4 << 10
	message := fmt.Sprintf("bot %s cannot start: it %s", e.Bot, e.Fault.Reason)
	if output := strings.TrimSpace(e.Output[max(0, len(e.Output)-shown):]); output != "" {
		message += "\nIt wrote:\n  " + strings.ReplaceAll(output, "\n", "\n  ")
	}
	return message
}

// tryPrograms starts each program once, so that a broken one stops the run and is not rated.
func (r *roster) tryPrograms(ctx context.Context) error {
	failures := make([]error, len(r.programs))
	var trials errgroup.Group
	trials.SetLimit(r.options.Cores)
	for i, program := range r.programs {
		if program == nil {
			continue
		}
		trials.Go(func() error {
			match := r.match("trial", 0, make([]uint64, r.plan.Variant.Players))
			match.Players[0] = r.pool.Player(program)
			log, err := arena.Greet(ctx, match)
			if fault, ok := errors.AsType[*arena.Fault](err); ok {
				failures[i] = &StartError{Bot: r.plan.Bots[i].Name, Fault: fault, Output: arena.LogText(log)}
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
