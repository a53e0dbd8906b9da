package rules_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/snake"
	"github.com/botarena/botarena/rules/tron"
)

// doubles is a game whose teams are fixed, so it has no option for them.
func doubles() rules.Ruleset {
	return &rules.Game[struct{}, testgame.View, testgame.Action]{
		Name: "doubles",
		Resolve: func(*struct{}) (rules.Spec, error) {
			return rules.Spec{MinSeats: 4, MaxSeats: 4, MaxTicks: 1, Teams: 2}, nil
		},
	}
}

func TestTeamsMustFitTheGame(t *testing.T) {
	for _, c := range []struct {
		game           rules.Ruleset
		players, teams int
		seats          int
		problem        string
	}{
		{game: tron.Game, teams: 2, seats: 4},
		{game: tron.Game, teams: 3, seats: 6},
		{game: tron.Game, teams: 5, seats: 5},
		{game: tron.Game, teams: 2, players: 5, problem: "players: 5 players cannot form 2 equal teams; use one of [2 4 6 8]"},
		{game: tron.Game, teams: 1, problem: "teams: must be from 2"},
		{game: tron.Game, teams: 9, problem: "cannot form 9 equal teams"},
		{game: snake.Game, teams: 2, problem: "teams: snake has no team play"},
		{game: doubles(), teams: 2, seats: 4},
		{game: doubles(), teams: 4, problem: "teams: doubles is played by 2 teams, not 4"},
	} {
		variant, err := c.game.Configure(rules.Settings{Players: c.players, Options: map[string]any{"teams": c.teams}})
		if err != nil && (c.problem == "" || !strings.Contains(err.Error(), c.problem)) || err == nil && (variant.Players != c.seats || variant.Sides() != c.teams) {
			t.Errorf("%s with %d teams and %d players: %+v, %v", c.game.Info().Name, c.teams, c.players, variant, err)
		}
	}
}

func TestATeamStandsAsItsBestSeatUnlessOneHasLeft(t *testing.T) {
	for leaver, want := range map[int][]int{rules.Nobody: {2, 1, 3}, 1: {1, 3, 2}} {
		sim := testgame.Variant(6, map[string]any{"teams": 3}).New(0, rules.FirstSeats(6))
		for seat, number := range []int{5, 0, 3, 5, 7, 4} {
			sim.Bind(seat, testgame.Always(number), 0)()
		}
		if leaver != rules.Nobody {
			sim.SetStatus(leaver, rules.Left)
		}
		sim.Step()
		side := []rules.Standing{{Rank: want[0], Score: 5}, {Rank: want[1], Score: 7}, {Rank: want[2], Score: 4}}
		if got := sim.Outcome(); !slices.Equal(got, slices.Repeat(side, 2)) {
			t.Errorf("with leaver %d: %v", leaver, got)
		}
	}
}

func TestStepNeverSeesAnIllegalAction(t *testing.T) {
	sim := testgame.Variant(1, map[string]any{"highest": 2}).New(0, 1)
	sim.Bind(0, testgame.Always(3), 0)()
	log := sim.AppendInputs(nil)
	sim.Step()
	if _, err := sim.LoadInputs(log); err != nil {
		t.Fatal(err)
	}
	sim.Step()
	if score := sim.Outcome()[0].Score; score != 0 {
		t.Errorf("illegal moves scored %d", score)
	}
}
