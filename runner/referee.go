package runner

import (
	"context"
	"errors"
	"fmt"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/referee"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/version"
)

// maxFailures is how many matches in a row a referee may fail before the run stops.
const maxFailures = 20

// pinReferee makes a referee's version part of the plan's game, and so of its pool.
func pinReferee(plan *config.Plan, manifests []version.Manifest) (err error) {
	if plan.Game.Referee != nil {
		plan.Game.Rules = referee.Game(plan.Variant.Game, manifests[len(plan.Bots)].Hash())
		plan.Variant, err = plan.Game.Rules.Configure(rules.Settings{Players: plan.Variant.Players})
	}
	return err
}

// playRefereed has the plan's referee play a match between the bots with the given indices.
func (r *roster) playRefereed(ctx context.Context, seed uint64, bots []int) (arena.Result, error) {
	match := referee.Match{Referee: *r.referee, Seed: seed, Limit: r.plan.Limits.Match}
	for _, bot := range bots {
		if check := r.entries[bot].program.Check; check != nil {
			if err := check(); err != nil {
				return arena.Result{}, err
			}
		}
		match.Bots = append(match.Bots, referee.Bot{Name: r.plan.Bots[bot].Name, Command: r.plan.Bots[bot].Command})
	}
	result, err := referee.Play(ctx, r.pool, match)
	failure, failed := errors.AsType[*referee.Failure](err)
	if !failed {
		r.refereeFailures.Store(0)
	} else if r.refereeFailures.Add(1) > maxFailures {
		err = fmt.Errorf("stopped, since the referee failed over %d times in a row; the last time, it %s", maxFailures, failure.Reason)
	}
	return result, err
}

// RefereedError says that a match has no replay because a referee played it. It holds
// what there is instead.
type RefereedError struct {
	// Match has no ticks. Its standings mean nothing if it is void.
	Match *replay.Replay
	Void  string
}

func (e *RefereedError) Error() string {
	return e.Match.Match + ` was played by a referee, so it has no moves to simulate, draw or export; "botarena replay show" prints the referee's output`
}

// RefereeOutput returns the command line and the output that are kept of a referee's
// match. It is empty for any other match.
func RefereeOutput(match *replay.Replay) string {
	if !referee.Played(match.Variant.Config) {
		return ""
	}
	return describeOutput(match.Records[0].Log)
}

func describeOutput(log []arena.LogEntry) (text string) {
	for _, entry := range log {
		text += fmt.Sprintf("The referee's %s:\n%s\n", entry.Source, indented(entry.Text))
	}
	return text
}
