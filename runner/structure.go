package runner

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/format"
)

// Structure returns a stored tournament's stages, brackets, Swiss rounds or sequential
// test. It reads one row, which a running tournament keeps a moment behind its results.
// It holds no seeds of matches.
func Structure(ctx context.Context, ledger *leaderboard.Ledger, t *leaderboard.Tournament) (*format.Structure, error) {
	structure := &format.Structure{Stages: []format.Stage{}}
	stored, err := ledger.Structure(ctx, t)
	if err != nil || stored == nil {
		return structure, err
	}
	if err := json.Unmarshal(stored, structure); err != nil {
		return nil, fmt.Errorf("the structure of %s is damaged: %w", t.Ref(), err)
	}
	return structure, nil
}

// outlineOf returns what the ledger keeps of a format.
func outlineOf(planner *format.Planner, kind string) (leaderboard.Outline, error) {
	structure := planner.Structure(kind)
	ranks := map[string]int{}
	for _, place := range structure.Places {
		ranks[place.Bot] = place.Rank
	}
	encoded, err := json.Marshal(structure)
	return leaderboard.Outline{Planned: planner.Matches(), Structure: encoded, Ranks: ranks}, err
}
