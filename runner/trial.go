package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/dialect"
	"github.com/botarena/botarena/runner/config"
)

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
		return foreign.Trial(r.pool, *r.entries[bot].program, match)
	}
	switch {
	case r.plan.Bots[bot].MayBeDown:
	case r.plan.Bots[bot].Wasm != "":
		return r.plan.Bots[bot].Upload.Player()
	case r.entries[bot].snake != nil:
		return r.servers.Trial(r.entries[bot].snake, match)
	case r.entries[bot].program != nil && r.referee == nil:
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
