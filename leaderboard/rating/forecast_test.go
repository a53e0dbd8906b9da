package rating_test

import (
	"math"
	"testing"

	"github.com/botarena/botarena/leaderboard/rating"
)

func TestCovariancesAgreeOnEveryGap(t *testing.T) {
	w := newWorld(1, 6, 200)
	w.draws, w.firstSeat = 0.4, 150
	w.roundRobin(40)
	fit := w.fit(2)
	gap := func(at func(a, b int) float64, a, b int) float64 { return at(a, a) - 2*at(a, b) + at(b, b) }
	for b := range 6 {
		for a := range b {
			if one, all := gap(fit.Covariance, a, b), gap(fit.Covariances().At, a, b); math.Abs(one-all) > 1e-6*one {
				t.Errorf("the gap of %d and %d has variance %v, and %v in the matrix", a, b, one, all)
			}
		}
	}
}

func TestAFitFromNearbyIsClose(t *testing.T) {
	for seed := range uint64(20) {
		w := newWorld(seed, 16, 300)
		w.roundRobin(8)
		before := w.fit(2)
		w.roundRobin(2)
		full, quick := w.fit(2), rating.Fit(16, w.pairs, rating.Options{FirstSeatIsA: true, Near: before})
		for i, want := range full.Bots {
			if got := quick.Bots[i]; math.Abs(got.Elo-want.Elo) > width(want)/20 {
				t.Errorf("seed %d: got %+v, want %+v", seed, got, want)
			}
		}
	}
}
