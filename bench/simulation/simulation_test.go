package main

import (
	"math"
	"testing"

	"github.com/botarena/botarena/runner/format"
)

func TestAdaptivePairingSavesGamesAndKeepsItsCoverage(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	s, at := study{seed: 2, scale: 0.5}, setting{16, 2, 400}
	if covered := s.playOut(at, adaptive(format.AdaptiveConfig{Confidence: 1}, 720)).covered; covered < 0.93 || covered > 0.98 {
		t.Errorf("the intervals covered %.1f%%", 100*covered)
	}
	if even, chosen := s.race(at, 30, "ranking", (*world).misordered, 0.025); chosen > 0.6*even {
		t.Errorf("it took %.0f games, and a round robin %.0f", chosen, even)
	}
}

func TestIntervalsHoldWhereAdaptivePairingIsHardest(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	for at, config := range map[setting]format.Config{
		// It stops after a few clean sweeps.
		{4, 2, 800}: adaptive(format.AdaptiveConfig{Goal: "champion"}, 0),
		// Bots meet only their neighbours.
		{64, 2, 400}: adaptive(format.AdaptiveConfig{Confidence: 1}, 4032),
	} {
		if covered := (study{seed: 2, scale: 0.2}).playOut(at, config).covered; covered < 0.9 {
			t.Errorf("%+v: the intervals covered %.1f%%", at, 100*covered)
		}
	}
}

func TestIntervalsHoldInEveryFormatAfterFewGames(t *testing.T) {
	if testing.Short() {
		t.Skip("a long simulation")
	}
	s := study{seed: 2, scale: 0.25}
	for _, c := range formatCases() {
		// Twins are hardest to cover after many games, and bots far apart after few.
		for _, hard := range []struct {
			spread float64
			games  int
		}{{0, 8}, {0, 20}, {400, 2}} {
			if covered := s.playOut(setting{c.bots, c.seats, hard.spread}, c.config(hard.games)).covered; !(covered >= 0.92) {
				t.Errorf("%s of %d bots, %+v: the intervals covered %.1f%%", c.name, c.bots, hard, 100*covered)
			}
		}
	}
}

func TestTheLuckiestTwinInAKnockoutIsNotRatedFarAhead(t *testing.T) {
	for number := range 20 {
		w := study{seed: 2}.world(setting{64, 2, 0}, number)
		play, _ := w.follow(format.Config{Kind: "knockout", Elimination: "double", BestOf: 2})
		play(math.MaxInt64)
		for _, r := range w.fit().Bots {
			if r.Elo > 2000 || r.Low > 1750 {
				t.Errorf("one of 64 equal bots got %+v", r)
			}
		}
	}
}
