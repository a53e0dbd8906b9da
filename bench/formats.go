package main

import (
	"fmt"
	"strconv"
	"time"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/format"
)

// swissPairing times the slowest round of a large Swiss tournament with random results.
func (b *bench) swissPairing() ([]figure, error) {
	const entrants, rounds = 1000, 30
	var figures []figure
	for _, seats := range []int{2, 4} {
		field := format.Field{Seats: seats}
		for i := range entrants {
			field.Names = append(field.Names, strconv.Itoa(i))
		}
		swiss, err := format.New(format.Config{Kind: "swiss", Rounds: rounds, Games: 1}, field)
		if err != nil {
			return nil, err
		}
		planner, random, ranks := format.NewPlanner(swiss), rules.NewRand(1), make([]int, seats)
		var slowest time.Duration
		for !planner.Done() {
			for seat := range ranks {
				ranks[seat] = random.IntN(seats)
			}
			// A round's last result brings on the pairing of the next.
			began := time.Now()
			planner.Record(format.Outcome{Ranks: ranks})
			slowest = max(slowest, time.Since(began))
		}
		figures = append(figures, figure{fmt.Sprintf("%d entrants, tables of %d, slowest of %d rounds, ms", entrants, seats, rounds), 1000 * slowest.Seconds()})
	}
	return figures, nil
}

// formatCost plays instant matches, where waiting for results and pairing cost the most.
func (b *bench) formatCost() ([]figure, error) {
	var figures []figure
	for _, f := range []struct{ name, keys string }{
		{"round robin", fmt.Sprintf("games = %d", b.size(400))},
		{"Swiss", fmt.Sprintf("kind = 'swiss'\nrounds = 6\ngames = %d", b.size(1000))},
		{"knockout", fmt.Sprintf("kind = 'knockout'\nbest_of = %d", b.size(3200))},
		{"adaptive", fmt.Sprintf("kind = 'adaptive'\nconfidence = 1\nbudget = %d", b.size(48_000))},
	} {
		ours, err := b.tournament("[game]\nname = 'tron'\n[format]\n" + f.keys + "\n" + bots(16, "builtin = 'random'"))
		if err != nil {
			return nil, err
		}
		figures = append(figures, figure{f.name + ", 16 random tron bots, games/s", float64(ours.Matches) / ours.seconds})
	}
	return figures, nil
}
