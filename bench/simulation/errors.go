package main

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/botarena/botarena/leaderboard/rating"
	"github.com/botarena/botarena/leaderboard/sprt"
	"github.com/botarena/botarena/runner/format"
)

// coverage prints how often a 95% interval holds the true strength at the end of a tournament.
func (s study) coverage() {
	fmt.Println("bots seats spread round-robin adaptive champion")
	for _, at := range []setting{{16, 2, 200}, {16, 2, 400}, {64, 2, 400}, {12, 4, 200}, {12, 4, 400}, {12, 10, 200}, {12, 10, 400}} {
		// Adaptive pairing gets as many matches as the round robin.
		tables := combin.Binomial(at.bots, at.seats)
		games := at.seats * max(400/tables, 1)
		fmt.Printf("%4d %5d %6.0f %10.1f%% %7.1f%% %7.1f%%\n", at.bots, at.seats, at.spread,
			100*s.playOut(at, format.Config{Games: games}).covered,
			100*s.playOut(at, adaptive(format.AdaptiveConfig{Confidence: 1}, tables*games)).covered,
			100*s.playOut(at, adaptive(format.AdaptiveConfig{Goal: "champion", Confidence: 1}, tables*games)).covered)
	}
}

// outcome holds means over whole tournaments.
type outcome struct{ covered, misordered, wrongChampion, games float64 }

func (s study) playOut(at setting, config format.Config) (mean outcome) {
	margin, worlds := config.WithDefaults(at.bots, at.seats).Margin, s.worlds(4800/at.bots)
	for number := range worlds {
		w := s.world(at, number)
		play, _ := w.follow(config)
		play(math.MaxInt64)
		fit := w.fit()
		mean.covered += w.covered(fit) / float64(worlds)
		mean.misordered += w.misordered(fit, margin) / float64(worlds)
		mean.wrongChampion += w.wrongChampion(fit, margin) / float64(worlds)
		mean.games += float64(w.played) / float64(worlds)
	}
	return mean
}

// stopping prints how right adaptive pairing is when it stops by its defaults.
func (s study) stopping() {
	fmt.Println("bots seats spread  ranking: right covered games  champion: right covered games")
	for _, at := range []setting{{4, 2, 100}, {4, 2, 800}, {16, 2, 200}, {16, 4, 200}} {
		ranking := s.playOut(at, adaptive(format.AdaptiveConfig{}, 0))
		champion := s.playOut(at, adaptive(format.AdaptiveConfig{Goal: "champion"}, 0))
		fmt.Printf("%4d %5d %6.0f %14.1f%% %6.1f%% %5.0f %15.1f%% %6.1f%% %5.0f\n", at.bots, at.seats, at.spread,
			100*(1-ranking.misordered), 100*ranking.covered, ranking.games,
			100*(1-champion.wrongChampion), 100*champion.covered, champion.games)
	}
}

// testCase is a sequential test, and the worlds in which it is tried.
type testCase struct {
	name   string
	keys   format.SPRTConfig
	seats  int
	draws  float64
	worlds int
}

// errorRates prints how often a test errs when the truth is at each of its bounds.
func (s study) errorRates() {
	fmt.Println("test                          alpha  games   beta  games (5% asked for)")
	for _, c := range []testCase{
		{"two-sided, 0 to 20", format.SPRTConfig{Elo1: 20}, 2, 0, 4000},
		{"one-sided, 0 to 50", format.SPRTConfig{Elo1: 50, OneSided: true}, 2, 0, 16000},
		{"one-sided, -30 to 0, draws", format.SPRTConfig{Elo0: -30}, 2, 0.6, 16000},
		{"normalized, 0 to 50, draws", format.SPRTConfig{Model: "normalized", Elo1: 50}, 2, 0.6, 16000},
		{"four seats, 0 to 50", format.SPRTConfig{Elo1: 50}, 4, 0, 16000},
	} {
		alpha, nullGames := s.errorRate(c, c.keys.Elo0, func(v sprt.Verdict) bool { return v == sprt.Accepted || v == sprt.Reversed })
		beta, games := s.errorRate(c, c.keys.Elo1, func(v sprt.Verdict) bool { return v != sprt.Accepted })
		fmt.Printf("%-28s %5.1f%% %6.0f %5.1f%% %6.0f\n", c.name, 100*alpha, nullGames, 100*beta, games)
	}
}

func (s study) errorRate(c testCase, lead float64, wrong func(sprt.Verdict) bool) (rate, games float64) {
	c.keys.Candidate, c.keys.Baseline = "0", "1"
	worlds := s.worlds(c.worlds)
	for number := range worlds {
		w := s.world(setting{c.seats, c.seats, 200}, number)
		w.elo[0], w.draws = w.elo[1]+c.decisiveLead(lead), c.draws
		w.setElo(w.elo)
		play, test := w.follow(format.Config{Kind: "sprt", SPRTConfig: c.keys})
		play(math.MaxInt64)
		if wrong(sprt.Verdict(test.Describe(nil)[0].Test.Verdict)) {
			rate += 1 / float64(worlds)
		}
		games += float64(w.played) / float64(worlds)
	}
	return rate, games
}

// decisiveLead returns the Elo lead in matches that are not drawn which makes the given lead overall.
func (c testCase) decisiveLead(lead float64) float64 {
	decisive, excess := 1-c.draws, rating.Expected(lead)-0.5
	if c.keys.Model == "normalized" {
		deviations := lead * math.Ln10 / 800
		excess = deviations * math.Sqrt(decisive/4/(1+deviations*deviations))
	}
	return -400 * math.Log10(1/(0.5+excess/decisive)-1)
}
