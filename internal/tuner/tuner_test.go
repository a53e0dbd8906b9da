package tuner_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/botarena/botarena/internal/tuner"
)

// search plays trials, each of which lead decides from its two candidates.
func search(ranges []tuner.Range, seed uint64, trials int64, lead func(a, b []float64) float64) []float64 {
	t := tuner.New(ranges, seed)
	for trial := range trials {
		round := t.Round(trial)
		var candidates [2][]float64
		for side := range candidates {
			for i, level := range round.Candidate(trial, side) {
				candidates[side] = append(candidates[side], round.Levels[i][level])
			}
		}
		t.Record(lead(candidates[0], candidates[1]))
	}
	return t.Best()
}

func TestItFindsThePeakOfEveryKindOfParameter(t *testing.T) {
	ranges := []tuner.Range{
		{Min: -1, Max: 1}, {Min: 0, Max: 5000, Start: 4900}, {Min: 1, Max: 9, Start: 2, Whole: true},
		{Max: 1, Whole: true}, {Max: 1, Start: 0.5}, {Max: 1, Start: 0.5},
	}
	// The parameters are steep, far off, whole, a switch, best at an end, and useless.
	loss := func(v []float64) float64 {
		a, b, c := v[0]-0.13, (v[1]-1000)/5000, v[2]-6
		return 2000*a*a + 300*b*b + 15*c*c + 40*(1-v[3]) + 100*v[4]
	}
	for seed := range uint64(5) {
		random := rand.New(rand.NewPCG(seed, 1))
		best := search(ranges, seed, 4000, func(a, b []float64) float64 {
			chance := 1 / (1 + math.Pow(10, (loss(a)-loss(b))/400))
			return (math.Copysign(1, chance-random.Float64()) + math.Copysign(1, chance-random.Float64())) / 2
		})
		if loss(best) > 6 {
			t.Errorf("seed %d: %v loses %.1f Elo of the start's 546", seed, best, loss(best))
		}
	}
}

func TestEveryValueIsOneThatItsRangeAllows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := tuner.Range{Whole: rapid.Bool().Draw(t, "whole")}
		unit := 1.0
		if !r.Whole {
			unit = rapid.SampledFrom([]float64{1e-12, 0.001, 0.37, 1, 1e9}).Draw(t, "unit")
		}
		low, size := rapid.IntRange(-100_000, 100_000).Draw(t, "low"), rapid.IntRange(1, 100_000).Draw(t, "size")
		r.Min, r.Max, r.Start = unit*float64(low), unit*float64(low+size), unit*float64(low+rapid.IntRange(0, size).Draw(t, "start"))
		check := func(value float64) {
			if !(r.Min <= value && value <= r.Max) || r.Whole && value != math.Round(value) {
				t.Fatalf("%v is not in %+v", value, r)
			}
		}
		// Results are at their harshest if the peak decides every trial, or if all are drawn.
		lead := rapid.SampledFrom([]float64{1, 0}).Draw(t, "lead")
		peak := r.Min + (r.Max-r.Min)*rapid.Float64Range(-1, 2).Draw(t, "peak")
		check(search([]tuner.Range{r}, 1, 300, func(a, b []float64) float64 {
			check(a[0])
			check(b[0])
			if a[0] == b[0] {
				t.Fatalf("both candidates have %v", a)
			}
			return math.Copysign(lead, math.Abs(b[0]-peak)-math.Abs(a[0]-peak))
		})[0])
	})
}

func TestTheSameResultsLeadToTheSameValuesUntilVersionIsRaised(t *testing.T) {
	ranges := []tuner.Range{{Min: -1, Max: 1}, {Min: 1, Max: 900, Start: 2, Whole: true}}
	random := rand.New(rand.NewPCG(1, 1))
	best := search(ranges, 1, 2000, func(a, b []float64) float64 {
		gap := math.Abs(b[0]-0.4) - math.Abs(a[0]-0.4) + (math.Abs(b[1]-300)-math.Abs(a[1]-300))/900
		return math.Copysign(1, gap+random.Float64()-0.5)
	})
	if got := fmt.Sprint(tuner.Version, best); got != "1 [0.411 312]" {
		t.Errorf("got %s", got)
	}
}
