package runner

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

// replan returns a planner that has had a tournament's stored results. It first removes the
// void matches, so that they are played again, and takes them off t's counts.
func replan(ctx context.Context, ledger *leaderboard.Ledger, plan *config.Plan, t *leaderboard.Tournament, recorder *leaderboard.Recorder) (*format.Planner, error) {
	if t.Void > 0 {
		if err := recorder.RemoveVoid(ctx); err != nil {
			return nil, err
		}
		t.Played, t.Void, t.Settled = t.Played-t.Void, 0, recorder.Settled()
	}
	settled := recorder.Settled()
	planner, mismatch, err := feedStored(ctx, ledger, plan, t, settled)
	if err == nil && mismatch != noMismatch {
		// An older botarena drew a knockout without regard to groups.
		plain := *plan
		plain.Format = plan.Format.WithPlainDraw()
		other, later, err := feedStored(ctx, ledger, &plain, t, settled)
		if err != nil {
			return nil, err
		}
		if later > mismatch {
			planner, mismatch = other, later
		}
	}
	if err == nil && mismatch <= settled {
		err = fmt.Errorf("%s cannot go on: its match %d is not the one that this botarena plans. "+
			"Resume it with the version that began it, or use --fresh to start a new run", t.Ref(), mismatch)
	}
	return planner, err
}

// noMismatch is above the number of any match.
const noMismatch = math.MaxInt64

// feedStored gives a new planner the stored matches, up to the first that it did not plan
// like that, and returns that one's number.
func feedStored(ctx context.Context, ledger *leaderboard.Ledger, plan *config.Plan, t *leaderboard.Tournament, settled int64) (*format.Planner, int64, error) {
	unplayed, err := plan.NewFormat(formatSeed(t.Seed))
	if err != nil {
		return nil, 0, err
	}
	planner := format.NewPlanner(unplayed)
	// The last settled match is read in any case, as a check.
	planner.Skip(settled - 1)
	for match, err := range ledger.Matches(ctx, t, leaderboard.Filter{After: planner.Recorded()}) {
		if err != nil {
			return nil, 0, err
		}
		if !feed(planner, &match) {
			return planner, match.Number, nil
		}
	}
	return planner, noMismatch, nil
}

// feed gives a planner a stored match. It returns false if other bots are planned for that number.
func feed(planner *format.Planner, match *leaderboard.Match) bool {
	pairing, planned := planner.Pairing(match.Number)
	switch {
	case !planned:
		return true
	case isPairing(match, pairing):
	case pairing.Flexible && match.SeedSharedUntil == pairing.Last:
		planner.Reseat(match.Number, bySeat(match, func(seat leaderboard.Seat) int { return seat.Entrant }))
	default:
		return false
	}
	if match.Number == planner.Recorded()+1 {
		planner.Record(outcomeOf(match))
	} else {
		planner.Preview(match.Number, outcomeOf(match))
	}
	return true
}

func isPairing(match *leaderboard.Match, pairing format.Pairing) bool {
	return match.SeedSharedUntil == pairing.Last &&
		slices.EqualFunc(match.Seats, pairing.Seats, func(seat leaderboard.Seat, entrant int) bool { return seat.Entrant == entrant })
}

func outcomeOf(match *leaderboard.Match) format.Outcome {
	if match.Void != "" {
		return format.Outcome{}
	}
	outcome := format.Outcome{Ranks: bySeat(match, func(seat leaderboard.Seat) int { return seat.Rank }), Repeat: match.Repeat, Fingerprint: match.Fingerprint}
	if slices.ContainsFunc(match.Seats, func(seat leaderboard.Seat) bool { return seat.Fault != "" }) {
		outcome.Faults = bySeat(match, func(seat leaderboard.Seat) string { return seat.Fault })
	}
	if match.Fingerprint == 0 || len(match.Seats) == 1 {
		outcome.Scores = bySeat(match, func(seat leaderboard.Seat) int64 { return seat.Score })
	}
	return outcome
}

func bySeat[T any](match *leaderboard.Match, value func(leaderboard.Seat) T) []T {
	values := make([]T, len(match.Seats))
	for i, seat := range match.Seats {
		values[i] = value(seat)
	}
	return values
}
