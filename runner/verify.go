package runner

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
)

// Verify simulates every match in a ledger again, and returns how many it checked. Each
// one that does not end as recorded is passed to failed, one at a time. Matches that a
// referee played, or that were pruned, cannot be checked, and are passed over.
func Verify(ctx context.Context, ledger *leaderboard.Ledger, games []rules.Ruleset, failed func(error)) (checked int64, err error) {
	tournaments, err := ledger.Tournaments(ctx)
	if err != nil {
		return 0, err
	}
	checks := make(chan func() error, 256)
	var checkers sync.WaitGroup
	var reporting sync.Mutex
	defer checkers.Wait()
	defer close(checks)
	for range runtime.GOMAXPROCS(0) {
		checkers.Go(func() {
			for check := range checks {
				if err := check(); err != nil {
					reporting.Lock()
					failed(err)
					reporting.Unlock()
				}
			}
		})
	}
	for _, tournament := range tournaments {
		if replay.RefereeOf(tournament.Pool.Config) != "" {
			continue
		}
		replays, err := NewReplays(tournament, games)
		if err != nil {
			return checked, err
		}
		for match, err := range ledger.Matches(ctx, tournament, leaderboard.Filter{WithReplay: true}) {
			if err != nil {
				return checked, err
			}
			if match.Void == "" && !match.Pruned() {
				checked++
				checks <- func() error { return replays.verify(match) }
			}
		}
	}
	return checked, nil
}

func (r *Replays) verify(match leaderboard.Match) error {
	played, err := r.Of(match)
	if err != nil {
		return err
	}
	if err := played.Verify(); err != nil {
		return fmt.Errorf("%s: %w", played.Match, err)
	}
	return nil
}
