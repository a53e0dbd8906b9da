package tron

import (
	"slices"
	"testing"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
	"github.com/botarena/botarena/rules/rulestest"
)

func TestBotsChoose(t *testing.T) {
	type seater = func(rules.Seating[Config]) func(*View, *Action)
	for _, c := range []struct {
		name    string
		bot     seater
		options options
		board   string
		want    grid.Dir
	}{
		{"random takes the only way out", seatRandom, nil, `
			aA#.
			....
			....
			..Bb`, grid.Down},
		{"greedy takes the larger room", seatGreedy, nil, `
			..a...
			..A...
			######
			....Bb`, grid.Right},
		{"greedy keeps clear of a head-on crash", seatGreedy, nil, `
			aA.Bb
			.....
			.....
			.....`, grid.Down},
		{"strong sees that the larger room is all dead ends", seatStrong, nil, `
			#.#.#a##...
			.....A.....
			#.#.#######
			#.#.#.....B`, grid.Right},
		{"strong shuts the door in turn", seatStrong, options{"moves": InTurn}, `
			.....#..
			......Bb
			..aaA#..
			.....###`, grid.Up},
	} {
		s, view := setUp(t, c.board, c.options)
		for seed := range uint64(10) {
			var action Action
			if c.bot(rules.Seating[Config]{Config: s.config, Players: 2, Seed: seed})(view, &action); action.Dir != c.want {
				t.Errorf("%s: went %s, not %s", c.name, action.Dir, c.want)
			}
		}
	}
}

func TestStrongFillsARoomAlone(t *testing.T) {
	variant := configure(t, "duel", 1, options{"width": 12, "height": 12, "play_out": true})
	for seed := range uint64(10) {
		if sim := rulestest.Play(variant, seed, Game.Bots["strong"]); sim.Outcome()[0].Score < 140 {
			t.Errorf("seed %d:\n%s", seed, sim.Draw(0))
		}
	}
}

func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("plays for seconds")
	}
}

func TestEachBotBeatsTheOneBelow(t *testing.T) {
	skipIfShort(t)
	for preset, matches := range map[string]int{"duel": 400, "codingame": 40, "google2010": 40, "classic": 2} {
		for _, pair := range [][2]string{{"greedy", "random"}, {"strong", "greedy"}} {
			score := rulestest.Score(configure(t, preset, 2), Game.Bots[pair[0]], Game.Bots[pair[1]], matches)
			t.Logf("%s: %s scores %.3f against %s in %d matches", preset, pair[0], score, pair[1], matches)
			if score < 0.7 {
				t.Errorf("%s: %s scores under 0.7 against %s", preset, pair[0], pair[1])
			}
		}
	}
}

func TestStrongLeadsACrowd(t *testing.T) {
	skipIfShort(t)
	const matches = 16
	variant, ranks := configure(t, "duel", maxBikes), 0
	for match := range matches {
		bots, seat := slices.Repeat([]rules.Bot{Game.Bots["greedy"]}, maxBikes), match%maxBikes
		bots[seat] = Game.Bots["strong"]
		ranks += rulestest.Play(variant, uint64(match), bots...).Outcome()[seat].Rank
	}
	if mean := float64(ranks) / matches; mean > 3 {
		t.Errorf("its mean rank among seven greedy bots is %.2f", mean)
	}
}

func TestStrongWinsOnTheLargestBoard(t *testing.T) {
	skipIfShort(t)
	variant := configure(t, "duel", 3, options{"width": maxSide, "height": maxSide, "wrap": true})
	sim := rulestest.Play(variant, 1, Game.Bots["strong"], Game.Bots["random"], Game.Bots["random"])
	if standings := sim.Outcome(); standings[0].Rank != 1 {
		t.Errorf("the standings are %v", standings)
	}
}
