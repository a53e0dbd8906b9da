package rating

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestSampledIntervalsAreCloseToExactOnes(t *testing.T) {
	const bots = maxExact + 6
	random := rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct {
		name     string
		rounds   int
		opponent func(bot int) int
		// typical is the greatest root mean square error allowed in a width.
		typical float64
	}{
		{"20 opponents", 10, func(int) int { return random.IntN(bots) }, 0.01},
		{"gauntlet", 1, func(int) int { return 0 }, 0.05},
		{"knockout", 1, func(bot int) int { return bot & (bot - 1) }, 0.1},
		{"chain", 1, func(bot int) int { return max(bot-1, 0) }, 0.1},
		{"separate pairs", 1, func(bot int) int { return bot ^ 1 }, 0.05},
	} {
		var pairs []Pair
		for i := range bots * c.rounds {
			wins, draws := random.Int64N(9), random.Int64N(3)
			pairs = append(pairs, Pair{A: i % bots, B: c.opponent(i % bots), Wins: wins, Draws: draws, Losses: 8 - wins})
		}
		sampled := Fit(bots, pairs, Options{})
		exact := &Ratings{Bots: append([]Rating(nil), sampled.Bots...), model: sampled.model, posterior: sampled.model.posterior(sampled.model.invert())}
		exact.setIntervals()
		var typical, worst float64
		for bot, want := range exact.Bots {
			miss := math.Abs((sampled.Bots[bot].High-sampled.Bots[bot].Low)/(want.High-want.Low) - 1)
			typical, worst = math.Hypot(typical, miss/math.Sqrt(bots)), max(worst, miss)
		}
		decided := math.Abs(sampled.posterior.determined/exact.posterior.determined - 1)
		t.Logf("%s: widths are off by %.1f%%, at worst %.1f%%; the strengths that results decide by %.1f%%", c.name, 100*typical, 100*worst, 100*decided)
		if !(typical <= c.typical && decided <= 2*c.typical) {
			t.Errorf("%s: want no more than %.0f%%", c.name, 100*c.typical)
		}
	}
}
