package bot

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/botarena/botarena/arena"
)

// StartError says that a bot could not be started before the first match.
type StartError struct {
	Bot   string
	Fault *arena.Fault
	// Output is what it wrote.
	Output string
	advice string
}

func (e *StartError) Error() string {
	const shown = 4 << 10
	message := fmt.Sprintf("bot %s cannot start: it %s", e.Bot, e.Fault.Reason)
	if output := strings.TrimSpace(e.Output[max(0, len(e.Output)-shown):]); output != "" {
		message += "\nIt wrote:\n  " + strings.ReplaceAll(output, "\n", "\n  ")
	}
	return strings.TrimSpace(message + "\n" + e.advice)
}

// Try starts each bot once, so that a broken one stops the run and is not rated. It returns a
// [*StartError] for each.
func (r *Runtime) Try(ctx context.Context, game Game, entrants ...*Bot) error {
	var bots []*Bot
	for _, entrant := range entrants {
		for _, member := range entrant.Members() {
			if !slices.ContainsFunc(bots, func(b *Bot) bool { return b.Frozen == member.Frozen }) {
				bots = append(bots, member)
			}
		}
	}
	failures := make([]error, len(bots))
	var trials errgroup.Group
	trials.SetLimit(runtime.GOMAXPROCS(0))
	for i, b := range bots {
		if b.trial == nil || b.MayBeDown {
			continue
		}
		trials.Go(func() error {
			setup := Setup{ID: "trial", Seats: make([]Seat, game.VariantOf(Setup{}).Players)}
			setup.Seats[0].Bot = b
			m := r.newMatch(game, setup)
			m.Players[0] = b.trial(m)
			log, err := arena.Greet(ctx, m.Match)
			fault, ok := errors.AsType[*arena.Fault](err)
			if !ok {
				return err
			}
			failure := &StartError{Bot: b.Name, Fault: fault, Output: arena.LogText(log)}
			if fault.Kind == arena.Crash && b.Program != nil {
				failure.advice = b.Folder.Advice(failure.Output)
			}
			failures[i] = failure
			return nil
		})
	}
	if err := trials.Wait(); err != nil {
		return err
	}
	return errors.Join(failures...)
}
