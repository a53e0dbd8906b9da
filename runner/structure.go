package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/config"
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

func outline(planner *format.Planner, kind string) (leaderboard.Outline, error) {
	structure := planner.Structure(kind)
	ranks := map[string]int{}
	for _, place := range structure.Places {
		ranks[place.Bot] = place.Rank
	}
	encoded, err := json.Marshal(structure)
	return leaderboard.Outline{Planned: planner.Matches(), Structure: encoded, Ranks: ranks}, err
}

// replan takes a format through the stored results, and makes sure that it plans the
// matches that were stored. A format that has no use for results is checked from the
// last settled match on.
func replan(ctx context.Context, ledger *leaderboard.Ledger, plan *config.Plan, t *leaderboard.Tournament, settled int64) (*format.Planner, error) {
	schedule, err := plan.NewFormat(formatSeed(t.Seed))
	if err != nil {
		return nil, err
	}
	planner := format.NewPlanner(schedule)
	planner.Skip(settled - 1)
	for match, err := range ledger.Matches(ctx, t, leaderboard.Filter{After: planner.Recorded()}) {
		if err != nil {
			return nil, err
		}
		planner.Reseat(match.Number, entrantsOf(&match))
		if pairing, ok := planner.Pairing(match.Number); !ok || !isPairing(&match, pairing) {
			return nil, fmt.Errorf("%s cannot go on: its match %d is not the one that this botarena plans. "+
				"Resume it with the version that began it, or use --fresh to start a new run", t.Ref(), match.Number)
		}
		if match.Number <= settled {
			record(planner, &match)
		}
	}
	return planner, nil
}

func isPairing(match *leaderboard.Match, pairing format.Pairing) bool {
	return match.SeedSharedUntil == pairing.Last &&
		slices.EqualFunc(match.Seats, pairing.Seats, func(seat leaderboard.Seat, entrant int) bool { return seat.Entrant == entrant })
}

func entrantsOf(match *leaderboard.Match) []int {
	entrants := make([]int, len(match.Seats))
	for i := range entrants {
		entrants[i] = match.Seats[i].Entrant
	}
	return entrants
}

func record(planner *format.Planner, match *leaderboard.Match) {
	var ranks []int
	if match.Void == "" {
		ranks = make([]int, len(match.Seats))
		for i := range ranks {
			ranks[i] = match.Seats[i].Rank
		}
	}
	planner.Record(ranks, match.Repeat)
}
