package rating_test

import (
	"fmt"
	"strings"
	"testing"
)

func TestIntervalsCoverTheTruth(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	const ratingsPerCase = 3200
	for _, c := range []struct {
		name        string
		bots, seats int
		spread      float64
		play        func(*world)
	}{
		{"two bots", 2, 2, 100, func(w *world) { w.roundRobin(100) }},
		{"three bots", 3, 2, 200, func(w *world) { w.roundRobin(20) }},
		{"three bots far apart", 3, 2, 800, func(w *world) { w.roundRobin(10) }},
		{"too many bots to invert", 400, 2, 200, func(w *world) { w.melee(2, 4000) }},
		{"six games each", 100, 2, 300, func(w *world) { w.melee(2, 300) }},
		{"duels", 16, 2, 200, func(w *world) { w.roundRobin(10) }},
		{"few duels, wide spread", 64, 2, 400, func(w *world) { w.roundRobin(2) }},
		{"four seats", 16, 4, 200, func(w *world) { w.melee(4, 300) }},
		{"ten seats", 16, 10, 200, func(w *world) { w.melee(10, 60) }},
		{"cycles of 100 Elo", 16, 2, 200, func(w *world) { w.addCycles(100); w.roundRobin(100) }},
		{"mostly draws", 16, 2, 30, func(w *world) { w.draws = 0.85; w.roundRobin(20) }},
		{"a seat worth 100 Elo", 8, 2, 200, func(w *world) { w.firstSeat = 100; w.roundRobin(100) }},
		{"a chain of 12 versions", 12, 2, 0, func(w *world) { w.chain(50, 100) }},
		{"a chain of 40 versions, with few games", 40, 2, 0, func(w *world) { w.chain(30, 20) }},
		{"a chain of 40 versions, with ten games a link", 40, 2, 0, func(w *world) { w.chain(30, 10) }},
		{"a chain of 40 versions, with four games a link", 40, 2, 0, func(w *world) { w.chain(30, 4) }},
		{"a steep chain of 12 versions, with four games a link", 12, 2, 0, func(w *world) { w.chain(100, 4) }},
		{"a chain of level versions", 20, 2, 0, func(w *world) { w.chain(0, 40) }},
		{"gauntlet", 10, 2, 200, func(w *world) {
			for b := 1; b < 10; b++ {
				w.duel(0, b, 20)
				w.duel(b, 0, 20)
			}
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			var covered, all float64
			for seed := uint64(0); all < ratingsPerCase; seed++ {
				w := newWorld(seed, c.bots, c.spread)
				c.play(w)
				for i, r := range w.fit(c.seats).Bots {
					if all++; r.Low <= w.elo[i] && w.elo[i] <= r.High {
						covered++
					}
				}
			}
			t.Logf("covered %.1f%%", 100*covered/all)
			// Cycles draw every score towards a half, and so the ratings a little towards the mean.
			least, most := 0.93, 0.98
			if strings.HasPrefix(c.name, "cycles") {
				least = 0.91
			}
			// After so few games, intervals err on the wide side.
			if strings.HasSuffix(c.name, "four games a link") {
				most = 0.995
			}
			if share := covered / all; share < least || share > most {
				t.Errorf("want %.0f to %.1f%%", 100*least, 100*most)
			}
		})
	}
}

func BenchmarkFit(b *testing.B) {
	for _, size := range [][2]int{{100, 20}, {1000, 20}, {10_000, 20}, {100, 99}, {1000, 999}} {
		bots, opponents := size[0], size[1]
		b.Run(fmt.Sprintf("%d bots, %d opponents", bots, opponents), func(b *testing.B) {
			w := newWorld(1, bots, 300)
			w.draws = 0.2
			w.meetSome(opponents, 4)
			for b.Loop() {
				w.fit(2)
			}
		})
	}
}

// BenchmarkFitOfFewPairs times the schedules on which the solver is slowest.
func BenchmarkFitOfFewPairs(b *testing.B) {
	const bots = 2000
	chain, knockout := newWorld(1, bots, 0), newWorld(1, bots, 300)
	chain.chain(30, 20)
	for bot := 1; bot < bots; bot++ {
		knockout.duel(bot, bot&(bot-1), 6)
	}
	for name, w := range map[string]*world{"chain": chain, "knockout": knockout} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				w.fit(2)
			}
		})
	}
}
