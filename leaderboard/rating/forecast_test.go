package rating_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/botarena/botarena/leaderboard/rating"
)

func TestCovariancesAgreeWithTheIntervals(t *testing.T) {
	w := newWorld(1, 6, 200)
	w.draws, w.firstSeat = 0.4, 150
	w.roundRobin(400)
	fit := w.fit(2)
	c := fit.Covariances()
	for bot, r := range fit.Bots {
		// Measuring from the mean takes out the doubt about where the whole pool lies.
		variance := c.At(bot, bot) - mat.Sum(c.RowView(bot))/6
		if want := 2 * 1.96 * math.Sqrt(variance); math.Abs(width(r)/want-1) > 0.02 {
			t.Errorf("%+v should be %.1f wide", r, want)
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
			if got := quick.Bots[i]; math.Abs(got.Elo-want.Elo)+math.Abs(width(got)-width(want)) > width(want)/20 {
				t.Errorf("seed %d: got %+v, want %+v", seed, got, want)
			}
		}
	}
}
