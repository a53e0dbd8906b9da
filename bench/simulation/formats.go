package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/botarena/botarena/runner/format"
)

// formatCase is a format, configured to give each bot about so many games.
type formatCase struct {
	name        string
	bots, seats int
	config      func(games int) format.Config
}

func formatCases() []formatCase {
	// Seats rotate, so a pairing of duels has an even number of games, or one.
	even := func(games int) int { return max(games/2*2, 1) }
	roundRobin := func(opponents int) func(int) format.Config {
		return func(games int) format.Config { return format.Config{Games: even((games + opponents - 1) / opponents)} }
	}
	swiss := func(seats int) func(int) format.Config {
		return func(games int) format.Config {
			return format.Config{Kind: "swiss", Rounds: max(games/seats, 1), Games: seats}
		}
	}
	knockout := func(elimination string, ties int) func(int) format.Config {
		return func(games int) format.Config {
			return format.Config{Kind: "knockout", Elimination: elimination, BestOf: max(games/ties, 1)}
		}
	}
	adaptiveFor := func(goal string, tables int) func(int) format.Config {
		return func(games int) format.Config {
			// It refuses a budget too small to link all bots.
			return adaptive(format.AdaptiveConfig{Goal: goal, Confidence: 1}, max(games*tables, 32))
		}
	}
	return []formatCase{
		{"round robin", 3, 2, roundRobin(2)},
		{"round robin", 6, 2, roundRobin(5)},
		{"gauntlet", 12, 2, func(games int) format.Config {
			return format.Config{Kind: "gauntlet", Challengers: []string{"0"}, Games: games}
		}},
		{"swiss", 32, 2, swiss(2)},
		{"swiss", 32, 4, swiss(4)},
		{"single knockout", 8, 2, knockout("single", 2)},
		{"single knockout", 64, 2, knockout("single", 2)},
		{"double knockout", 8, 2, knockout("double", 4)},
		{"double knockout", 64, 2, knockout("double", 4)},
		{"groups, then knockout", 32, 2, func(games int) format.Config {
			return format.Config{Kind: "stages", Stages: []format.Config{
				{Kind: "groups", Groups: 8, Games: even(games / 4), Advance: 16}, knockout("single", 4)(games),
			}}
		}},
		{"adaptive ranking", 16, 2, adaptiveFor("ranking", 8)},
		{"adaptive ranking", 16, 4, adaptiveFor("ranking", 4)},
		{"adaptive champion", 16, 2, adaptiveFor("champion", 8)},
		{"ladder", 16, 2, func(games int) format.Config { return format.Config{Kind: format.KindLadder, Budget: games} }},
		{"sprt", 2, 2, func(games int) format.Config {
			return format.Config{Kind: "sprt", Budget: games, SPRTConfig: format.SPRTConfig{Candidate: "0", Baseline: "1", Elo1: 200}}
		}},
	}
}

// formats prints how often a 95% interval holds the true strength after few games, in every format.
func (s study) formats() {
	spreads, games := []float64{0, 200, 400}, []int{2, 4, 8, 20}
	fmt.Printf("format                bots seats  covered %% at spreads of %v Elo, each with %v games a bot\n", spreads, games)
	least := math.Inf(1)
	for _, c := range formatCases() {
		fmt.Printf("%-21s %4d %5d", c.name, c.bots, c.seats)
		for _, spread := range spreads {
			var covered []float64
			for _, each := range games {
				covered = append(covered, 100*s.playOut(setting{c.bots, c.seats, spread}, c.config(each)).covered)
			}
			fmt.Printf("  %5.1f", covered)
			least = min(least, slices.Min(covered))
		}
		fmt.Println()
	}
	fmt.Printf("least %.1f%%\n", least)
}
