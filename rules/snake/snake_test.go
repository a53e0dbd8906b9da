package snake

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
	"github.com/botarena/botarena/rules/rulestest"
)

type options = map[string]any

// failer is what testing.TB and rapid.T have in common.
type failer interface {
	Helper()
	Fatal(args ...any)
}

func configure(t failer, preset string, players int, options options) *rules.Variant {
	t.Helper()
	variant, err := Game.Configure(rules.Settings{Preset: preset, Players: players, Options: options})
	if err != nil {
		t.Fatal(err)
	}
	return variant
}

// look returns the public view, as it comes over the wire.
func look(t failer, sim rules.Sim) *View {
	t.Helper()
	view := new(View)
	if err := rules.Proto.Decode(sim.AppendView(nil, rules.Public, rules.Proto), view); err != nil {
		t.Fatal(err)
	}
	return view
}

// seatAll starts a match in which the named bot has every seat, and appends their acts.
func seatAll(variant *rules.Variant, bot string, seed uint64, acts []func()) (rules.Sim, []func()) {
	sim := variant.New(seed, rules.FirstSeats(variant.Players))
	for seat := range variant.Players {
		acts = append(acts, sim.Bind(seat, Game.Bots[bot], ^(seed*rules.MaxSeats+uint64(seat))))
	}
	return sim, acts
}

func askAll(sim rules.Sim, acts []func()) {
	for seat := range sim.Acting().All() {
		acts[seat]()
	}
}

func TestConformance(t *testing.T) {
	official := func(name string, options options) rulestest.Option {
		return rulestest.Variant(name, rules.Settings{Preset: "battlesnake", Players: 4, Options: options})
	}
	rulestest.Run(t, Game, rulestest.NoAllocs(),
		rulestest.Variant("wrap", rules.Settings{Options: options{"wrap": true, "width": 9, "height": 7}}),
		official("royale", options{"ruleset": royale, "shrink_every": 4}),
		official("wrapped_constrictor", options{"ruleset": wrappedConstrictor, "minimum_food": 1, "food_spawn_chance": 15}),
		official("solo", options{"ruleset": solo, "map": empty, "width": 7}),
		official("obstacles", options{"obstacles": 15, "hazard_damage": 40}),
		rulestest.Variant("walls", rules.Settings{Options: options{"obstacles": 15, "width": 11, "height": 11}}),
	)
}

func TestClassicObstaclesAreWallsThatBotsAndFoodAvoid(t *testing.T) {
	variant := configure(t, "classic", 2, options{"obstacles": 20, "respawn": true, "max_ticks": 60})
	for _, bot := range []string{"", "random", "greedy", "strong"} {
		crashes := 0
		for seed := range uint64(5) {
			sim, acts := seatAll(variant, cmp.Or(bot, "random"), seed, nil)
			for !sim.Over() {
				// With no bot, the snakes go straight on.
				if bot != "" {
					askAll(sim, acts)
				}
				sim.Step()
				view := look(t, sim)
				onWall := func(p grid.Point) bool { return slices.Contains(view.Hazards, p) }
				for _, snake := range view.Snakes {
					if snake.DiedOn == view.Tick && !snake.Alive && onWall(snake.Body[0]) {
						crashes++
					} else if snake.Alive && slices.ContainsFunc(snake.Body, onWall) || slices.ContainsFunc(view.Food, onWall) {
						t.Fatalf("%q, seed %d: something is in a wall:\n%s", bot, seed, sim.Draw(rules.Public))
					}
				}
			}
		}
		if bot == "" && crashes < 10 || bot != "" && crashes > 4 {
			t.Errorf("%q crashed into %d walls", bot, crashes)
		}
	}
}

func TestViewsSurviveTheWire(t *testing.T) {
	want := &View{
		You: rules.Public, Food: []grid.Point{{}, {X: 1}, {}}, Hazards: []grid.Point{{}},
		Snakes: []Snake{{Body: []grid.Point{}}, {Body: []grid.Point{{X: -1}, {}, {Y: -1}, {}}, Heading: grid.Left}},
	}
	for _, encoding := range []rules.Encoding{rules.JSON, rules.Proto} {
		got := new(View)
		if err := encoding.Decode(encoding.Append(nil, want), got); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("encoding %d: got %v, %v; want %v", encoding, got, err, want)
		}
	}
}

func TestConstrictorHasNoFoodUnlessAsked(t *testing.T) {
	hasFood := func(options options) bool {
		sim, acts := seatAll(configure(t, "battlesnake", 2, options), "greedy", 1, nil)
		for ; !sim.Over() && len(look(t, sim).Food) == 0; sim.Step() {
			askAll(sim, acts)
		}
		return len(look(t, sim).Food) > 0
	}
	for _, ruleset := range []string{constrictor, wrappedConstrictor} {
		if hasFood(options{"ruleset": ruleset}) || !hasFood(options{"ruleset": ruleset, "minimum_food": 1}) {
			t.Errorf("%s has food by default, or none when it is asked for", ruleset)
		}
	}
}

func TestPartySeatsFillEmptyAndRespawn(t *testing.T) {
	const delay = 4
	sim := configure(t, "party", 3, options{"respawn_delay": delay}).New(1, rules.FirstSeats(1))
	sim.SetStatus(2, rules.Joined)
	if sim.Step(); sim.Acting() != 0b101 {
		t.Fatalf("after a join, %b act", sim.Acting())
	}
	sim.SetStatus(2, rules.Left)
	wantEqual(t, "events", sim.Step(), []rules.Event{{Kind: eventForfeit, Seat: 2, By: rules.Nobody}})
	for sim.Acting() != 0 {
		sim.Step()
	}
	died := sim.Tick()
	for !sim.Over() && sim.Acting() == 0 {
		sim.Step()
	}
	if sim.Acting() != 0b001 || sim.Tick() != died+delay {
		t.Errorf("%b came back after %d ticks", sim.Acting(), sim.Tick()-died)
	}
}

func anyVariant(t *rapid.T) *rules.Variant {
	side := rapid.OneOf(rapid.IntRange(minSide, 13), rapid.IntRange(minSide, maxSide))
	options := options{"width": side.Draw(t, "width"), "max_ticks": 25}
	if options["height"] = options["width"]; rapid.Bool().Draw(t, "oblong") {
		options["height"] = side.Draw(t, "height")
	}
	preset := rapid.SampledFrom(Game.Info().Presets).Draw(t, "preset")
	if preset == "battlesnake" {
		options["ruleset"] = rapid.SampledFrom([]string{standard, solo, wrapped, constrictor, wrappedConstrictor}).Draw(t, "ruleset")
		if rapid.Bool().Draw(t, "royale") {
			options["map"], options["shrink_every"] = royale, 2
		}
	} else {
		options["wrap"], options["food"] = rapid.Bool().Draw(t, "wrap"), rapid.IntRange(0, maxFood).Draw(t, "food")
	}
	spec := configure(t, preset, 0, options).Spec
	return configure(t, preset, rapid.IntRange(spec.MinSeats, spec.MaxSeats).Draw(t, "players"), options)
}

func TestNothingOverlapsUnderAnyRulesAndBots(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bot := rapid.SampledFrom([]string{"random", "greedy", "strong"}).Draw(t, "bot")
		sim, acts := seatAll(anyVariant(t), bot, rapid.Uint64().Draw(t, "seed"), nil)
		for ; !sim.Over(); sim.Step() {
			view := look(t, sim)
			cells := view.Food
			for _, snake := range view.Snakes {
				if snake.Alive {
					cells = append(cells, slices.Compact(snake.Body)...)
				}
			}
			taken := map[grid.Point]bool{}
			for _, p := range cells {
				if taken[p] || !view.Board().Contains(p) {
					t.Fatalf("%v is taken twice or off the board:\n%s", p, sim.Draw(rules.Public))
				}
				taken[p] = true
			}
			askAll(sim, acts)
		}
	})
}

func TestLongMatchesAllocateNothing(t *testing.T) {
	for _, bot := range []string{"random", "greedy", "strong"} {
		variant := configure(t, "party", 2, options{"food": maxFood, "max_ticks": 401})
		sim, acts := seatAll(variant, bot, 1, nil)
		// AllocsPerRun plays the first half as its warm-up.
		if allocations := testing.AllocsPerRun(1, func() {
			for range 200 {
				askAll(sim, acts)
				sim.Step()
			}
		}); allocations > 0 {
			t.Errorf("%s: %v allocations", bot, allocations)
		}
	}
}

func TestNoSeatIsFavoured(t *testing.T) {
	if testing.Short() {
		t.Skip("plays thousands of matches")
	}
	for preset, options := range map[string]options{
		"classic":     {"width": 11, "height": 11},
		"party":       {"width": 11, "height": 11, "max_ticks": 100},
		"battlesnake": nil,
	} {
		for seat, score := range rulestest.SeatScores(configure(t, preset, 5, options), Game.Bots["random"], 4000) {
			// Nearly four standard errors.
			if math.Abs(score-0.5) > 0.02 {
				t.Errorf("%s: seat %d scores %.3f", preset, seat, score)
			}
		}
	}
}

func TestEachBotBeatsTheOneBelow(t *testing.T) {
	if testing.Short() {
		t.Skip("plays hundreds of long matches")
	}
	for _, c := range []struct {
		preset  string
		matches int
		least   float64
	}{{"classic", 100, 0.7}, {"battlesnake", 60, 0.7}, {"party", 40, 0.6}} {
		for _, pair := range [][2]string{{"greedy", "random"}, {"strong", "greedy"}} {
			score := rulestest.Score(configure(t, c.preset, 2, nil), Game.Bots[pair[0]], Game.Bots[pair[1]], c.matches)
			t.Logf("%s: %s scores %.3f against %s", c.preset, pair[0], score, pair[1])
			if score < c.least {
				t.Errorf("that is below %.2f", c.least)
			}
		}
	}
}

func TestGreedyOutlastsRandomWhileStrongHuntsBoth(t *testing.T) {
	if testing.Short() {
		t.Skip("plays long matches")
	}
	const matches = 24
	variant, ahead := configure(t, "classic", 3, nil), 0
	for seed := range uint64(matches) {
		outcome := rulestest.Play(variant, seed, Game.Bots["greedy"], Game.Bots["random"], Game.Bots["strong"]).Outcome()
		if outcome[0].Rank < outcome[1].Rank {
			ahead++
		}
	}
	if ahead < matches*2/3 {
		t.Errorf("greedy finished ahead in %d of %d matches", ahead, matches)
	}
}
