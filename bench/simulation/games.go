package main

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/botarena/botarena/leaderboard/rating"
	"github.com/botarena/botarena/runner/format"
)

// step is the least ratio between the numbers of games at which worlds are judged.
const step = 1.4

// mistake measures how wrong a fit is, from 0 to 1.
type mistake func(w *world, fit *rating.Ratings, margin float64) float64

// ranking finds the games at which Kendall's tau averages 0.95.
func (s study) ranking() { s.compare("ranking", (*world).misordered, 0.025, 3200) }

// champion finds the games at which the leader is the strongest bot in 95% of worlds.
func (s study) champion() { s.compare("champion", (*world).wrongChampion, 0.05, 16000) }

// compare prints the games that each schedule needs. A setting has as many worlds as hold so many bots.
func (s study) compare(goal string, wrong mistake, allowed float64, allBots int) {
	fmt.Println("bots seats spread worlds round-robin adaptive  share")
	var shares []float64
	for _, bots := range []int{16, 64} {
		for _, seats := range []int{2, 4} {
			worlds := s.worlds(allBots / bots)
			for _, spread := range []float64{200, 400} {
				even, chosen := s.race(setting{bots, seats, spread}, worlds, goal, wrong, allowed)
				shares = append(shares, chosen/even)
				fmt.Printf("%4d %5d %6.0f %6d %11.0f %8.0f %6.3f\n", bots, seats, spread, worlds, even, chosen, chosen/even)
			}
		}
	}
	fmt.Printf("geometric mean %.3f\n", stat.GeometricMean(shares, nil))
}

// race returns the games that a round robin needs, and those that adaptive pairing does.
func (s study) race(at setting, worlds int, goal string, wrong mistake, allowed float64) (even, chosen float64) {
	tables := s.everyTable(at)
	even = s.gamesNeeded(at, worlds, wrong, allowed, func(w *world) schedule { return w.cycle(tables) })
	chosen = s.gamesNeeded(at, worlds, wrong, allowed, func(w *world) schedule {
		play, _ := w.follow(adaptive(format.AdaptiveConfig{Goal: goal, Confidence: 1}, format.MaxMatches))
		return play
	})
	return even, chosen
}

// gamesNeeded plays all worlds side by side until their mean mistake falls to what is
// allowed, and interpolates between the last two looks.
func (s study) gamesNeeded(at setting, count int, wrong mistake, allowed float64, start func(*world) schedule) float64 {
	worlds, schedules := make([]*world, count), make([]schedule, count)
	for i := range worlds {
		worlds[i] = s.world(at, i)
		schedules[i] = start(worlds[i])
	}
	before, stride := 1.0, step
	for games := float64(4 * at.bots); ; games *= stride {
		var mean float64
		for i, w := range worlds {
			schedules[i](int64(games))
			mean += wrong(w, w.fit(), 0) / float64(count)
		}
		if mean <= allowed {
			return games / math.Pow(stride, (allowed-mean)/(before-mean))
		}
		// A fit is dear, so looks are sparse while the target is far.
		before, stride = mean, min(max(mean/allowed, step), 3)
	}
}
