package runner

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/config"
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

// ruleChanges simulates a run's first matches again, to notice rules that were edited while their version stayed.
func ruleChanges(ctx context.Context, ledger *leaderboard.Ledger, plan *config.Plan, old *leaderboard.Tournament) ([]string, error) {
	const sample = 10
	replays := &Replays{tournament: old, variants: plan.EachVariant()}
	if len(plan.Variants) == 0 {
		replays.variants = []*rules.Variant{plan.Variant}
	}
	for match, err := range ledger.Matches(ctx, old, leaderboard.Filter{WithReplay: true, Limit: sample}) {
		if err != nil {
			return nil, err
		}
		if played, err := replays.Of(match); err == nil && !takesSameCourse(played) {
			return []string{fmt.Sprintf("the rules changed: match %d no longer ends as it did", match.Number)}, nil
		}
	}
	return nil, nil
}

// editOfRules returns the Edit of the pool whose matches these rules still play alike, or else a new one.
func editOfRules(ctx context.Context, ledger *leaderboard.Ledger, plan *config.Plan, pool leaderboard.Pool) (int, error) {
	runs, err := ledger.Edits(ctx, pool)
	if len(runs) == 0 {
		return 0, err
	}
	for _, run := range runs {
		changes, err := ruleChanges(ctx, ledger, plan, run)
		if len(changes) == 0 {
			return run.Pool.Edit, err
		}
	}
	return runs[0].Pool.Edit + 1, nil
}

// takesSameCourse asks only about the rules, which Verify does not: stored ranks may be wrong for other reasons.
func takesSameCourse(played *replay.Replay) (same bool) {
	// Rules that panic now did not then.
	defer func() { _ = recover() }()
	playback := played.Play()
	return playback.Seek(played.Ticks) == nil && playback.Sim.Over() && playback.Sim.Checksum() == played.Checksum
}
