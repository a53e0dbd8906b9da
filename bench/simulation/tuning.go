package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/botarena/botarena/internal/tuner"
)

// tuning prints the Elo that the tuner still loses, beside what SPSA does with fishtest's defaults
// and with the best of nine settings, chosen afterwards.
func (s study) tuning(terrains []terrain) {
	fmt.Println("terrain  parameters matches  SPSA default  tune, 1/4 of the matches  SPSA best    tune  ratio")
	for _, t := range terrains {
		for _, at := range []struct{ parameters, matches, worlds int }{{2, 4000, 160}, {4, 16000, 40}, {12, 4000, 40}, {30, 16000, 12}} {
			mean := func(search func(*landscape, *rand.Rand) float64) (loss float64) {
				worlds := s.worlds(at.worlds)
				for number := range worlds {
					loss += search(s.landscape(t, at.parameters, number), rand.New(rand.NewPCG(s.seed, uint64(number)))) / float64(worlds)
				}
				return loss
			}
			var losses []float64
			for _, c := range []float64{0.05, 0.1, 0.2} {
				for _, r := range []float64{0.002, 0.008, 0.03} {
					steps := spsa{c, r}.steps(at.matches)
					losses = append(losses, mean(func(l *landscape, random *rand.Rand) float64 { return l.spsa(random, steps) }))
				}
			}
			quarter := mean(func(l *landscape, random *rand.Rand) float64 { return l.tune(random, at.matches/4) })
			full := mean(func(l *landscape, random *rand.Rand) float64 { return l.tune(random, at.matches) })
			fmt.Printf("%-9s %9d %7d %13.2f %25.2f %10.2f %7.2f %6.2f\n",
				t.name, at.parameters, at.matches, losses[0], quarter, slices.Min(losses), full, full/slices.Min(losses))
		}
	}
}

// tune returns the loss of what the tuner finds with a budget, of which the final test takes a tenth.
func (l *landscape) tune(random *rand.Rand, budget int) float64 {
	search := tuner.New(l.ranges, random.Uint64())
	candidates := [2][]float64{l.start(), l.start()}
	for trial := range int64(budget * 9 / 20) {
		round := search.Round(trial)
		for side, values := range candidates {
			for i, level := range round.Candidate(trial, side) {
				values[i] = round.Levels[i][level]
			}
		}
		search.Record(l.playPair(random, candidates) / 2)
	}
	return l.loss(search.Best())
}

// spsa holds the final perturbation, as a share of the range, and the final learning rate.
type spsa struct{ c, r float64 }

// steps returns the perturbation and the rate of each step, on fishtest's schedule.
func (s spsa) steps(matches int) []spsa {
	const alpha, gamma = 0.602, 0.101
	steps, last := make([]spsa, matches/2), float64(matches/2)
	for i := range steps {
		k := float64(i + 1)
		c := s.c * math.Pow(last/k, gamma)
		steps[i] = spsa{c, s.r * s.c * s.c * math.Pow(1.1*last/(0.1*last+k), alpha) / (c * c)}
	}
	return steps
}

// spsa returns the loss of what SPSA finds. Whole numbers are rounded at random, as in fishtest.
func (l *landscape) spsa(random *rand.Rand, steps []spsa) float64 {
	values, shifts, candidates := l.start(), l.start(), [2][]float64{l.start(), l.start()}
	for _, step := range steps {
		signs := random.Uint64()
		for i, r := range l.ranges {
			shifts[i] = step.c * r.Max * float64(int(signs>>i&1)*2-1)
			for side, sign := range [2]float64{1, -1} {
				candidates[side][i] = min(max(values[i]+sign*shifts[i], 0), r.Max)
				if r.Whole {
					candidates[side][i] = math.Floor(candidates[side][i] + random.Float64())
				}
			}
		}
		lead := l.playPair(random, candidates)
		for i, r := range l.ranges {
			values[i] = min(max(values[i]+step.r*lead*shifts[i], 0), r.Max)
		}
	}
	for i, r := range l.ranges {
		if r.Whole {
			values[i] = math.Round(values[i])
		}
	}
	return l.loss(values)
}
