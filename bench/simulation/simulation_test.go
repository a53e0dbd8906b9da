package main

import (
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
