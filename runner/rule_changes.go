package runner

import (
	"context"
	"fmt"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/config"
)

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
		if played, err := replays.Of(match); err == nil && !endsAsRecorded(played) {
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

// endsAsRecorded compares the final position alone. Verify also compares the stored ranks, which may differ for other reasons.
func endsAsRecorded(played *replay.Replay) (same bool) {
	// A panic counts as another ending.
	defer func() { _ = recover() }()
	playback := played.Play()
	return playback.Seek(played.Ticks) == nil && playback.Sim.Over() && playback.Sim.Checksum() == played.Checksum
}
