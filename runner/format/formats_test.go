package format_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/format"
)

// lettered returns a field named "A", "B" and so on.
func lettered(entrants, seats int) format.Field {
	field := format.Field{Seats: seats}
	for i := range entrants {
		field.Names = append(field.Names, string(rune('A'+i)))
	}
	return field
}

// referee gives the ranks of a match's seats.
type referee func(seats []int) []int

func byLetter(seats []int) []int { return seats }
func allDrawn(seats []int) []int { return make([]int, len(seats)) }

func byChance(seed uint64) referee {
	random := rules.NewRand(seed)
	return func(seats []int) (ranks []int) {
		for range seats {
			ranks = append(ranks, random.IntN(4))
		}
		return ranks
	}
}

type contest struct {
	*format.Structure
	matches []format.Pairing
	// expected is the total that was expected at the start.
	expected int64
}

// hold plays a tournament to its end, and checks what every format promises.
func hold(t rapid.TB, config format.Config, field format.Field, judge referee) contest {
	t.Helper()
	plan, err := format.New(config, field)
	if err != nil {
		t.Fatal(err)
	}
	planner := format.NewPlanner(plan)
	c := contest{expected: planner.Matches()}
	for number := int64(1); !planner.Done(); number++ {
		pairing, ok := planner.Pairing(number)
		if !ok || len(slices.Compact(slices.Sorted(slices.Values(pairing.Seats)))) != field.Seats || number < pairing.First || number > pairing.Last {
			t.Fatalf("match %d is %+v", number, pairing)
		}
		if number > pairing.First {
			before := c.matches[number-2]
			if before.First != pairing.First || !slices.Equal(pairing.Seats[1:], before.Seats[:field.Seats-1]) {
				t.Fatalf("match %d is %+v, which does not rotate %+v", number, pairing, before)
			}
		}
		c.matches = append(c.matches, pairing)
		planner.Record(format.Outcome{Ranks: judge(pairing.Seats)})
	}
	if last := c.matches[len(c.matches)-1].Last; last != planner.Matches() {
		t.Fatalf("%d matches end within a rotation up to %d", planner.Matches(), last)
	}
	c.Structure = planner.Structure(config.WithDefaults(len(field.Names), field.Seats).Kind)
	return c
}

// inOrder seeds a field by its letters.
func inOrder(t rapid.TB, config format.Config, entrants int, judge referee) contest {
	t.Helper()
	field := lettered(entrants, 2)
	config.Seeding = field.Names
	return hold(t, config, field, judge)
}

func (c contest) ranking() string {
	var places []string
	for _, place := range c.Places {
		places = append(places, fmt.Sprint(place.Rank, place.Bot))
	}
	return strings.Join(places, " ")
}

// tables draws a stage as, for instance, "AD BC | AB".
func tables(stage format.Stage) string {
	var rounds []string
	for _, round := range stage.Rounds {
		var all []string
		for _, table := range round.Tables {
			all = append(all, strings.Join(table.Bots, ""))
		}
		rounds = append(rounds, strings.Join(append(all, round.Byes...), " "))
	}
	return strings.Join(rounds, " | ")
}

func same[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestChallengersMeetEveryGroupOfTheOthers(t *testing.T) {
	c := hold(t, format.Config{Kind: "gauntlet", Challengers: []string{"D", "B"}, Games: 3}, lettered(5, 3), byLetter)
	met := map[string]int{}
	for _, pairing := range c.matches {
		met[group(pairing)]++
	}
	same(t, fmt.Sprint(met), "map[[0 1 2]:3 [0 1 4]:3 [0 2 3]:3 [0 3 4]:3 [1 2 4]:3 [2 3 4]:3]")
	same(t, size{entrants: 5, seats: 3}.seatSpread(c.matches), 0)

	first := 0
	for _, pairing := range hold(t, format.Config{Kind: "gauntlet", Challengers: []string{"C"}, Games: 1}, lettered(9, 2), byLetter).matches {
		first += slices.Index(pairing.Seats, 2)
	}
	same(t, first, 4)
}

func TestSwissByHand(t *testing.T) {
	c := inOrder(t, format.Config{Kind: "swiss", Rounds: 2, Games: 2}, 5, byLetter)
	same(t, tables(c.Stages[0]), "AC BD E | EA BC D")
	var lines []string
	for _, p := range c.Places {
		lines = append(lines, fmt.Sprint(p.Rank, p.Bot, " ", p.Points, p.Buchholz, p.SonnebornBerger, p.Byes))
	}
	same(t, strings.Join(lines, ", "), "1A 2 1 1 0, 1B 2 1 1 0, 3D 1 3 1 1, 3E 1 3 1 1, 5C 0 4 0 0")
}

func TestSwissIsFair(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seats := rapid.IntRange(2, 4).Draw(t, "seats")
		entrants := rapid.IntRange(seats, 16).Draw(t, "entrants")
		config := format.Config{Kind: "swiss", Rounds: rapid.IntRange(1, entrants-1).Draw(t, "rounds"), Games: seats}
		c := hold(t, config, lettered(entrants, seats), byChance(rapid.Uint64().Draw(t, "seed")))
		var byes []int
		for _, place := range c.Places {
			byes = append(byes, place.Byes)
		}
		spread := size{entrants: entrants, seats: seats}.seatSpread(c.matches)
		if spread != 0 || slices.Max(byes)-slices.Min(byes) > 1 || c.expected != int64(len(c.matches)) {
			t.Fatalf("seats differ by %d, byes are %v, and %d of %d matches were played", spread, byes, len(c.matches), c.expected)
		}
	})
}

func TestALargeSwissOfSingleMatchesHasNoRematchAndEvenSeats(t *testing.T) {
	c := hold(t, format.Config{Kind: "swiss", Rounds: 12, Games: 1}, lettered(1001, 2), byChance(1))
	met := map[string]bool{}
	for _, pairing := range c.matches {
		met[group(pairing)] = true
	}
	same(t, len(met), 12*500)
	if spread := (size{entrants: 1001, seats: 2}).seatSpread(c.matches); spread > 4 {
		t.Errorf("seats differ by %d", spread)
	}
}

func TestKnockoutByHand(t *testing.T) {
	c := inOrder(t, format.Config{Kind: "knockout", BestOf: 10, ThirdPlace: true}, 6, byLetter)
	same(t, tables(c.Stages[0]), "A DE B CF | AD BC | DC | AB")
	same(t, c.ranking(), "1A 2B 3C 4D 5E 5F")
	same(t, c.expected, 6*10)
	same(t, len(c.matches), 6*6)

	c = inOrder(t, format.Config{Kind: "knockout", Elimination: "double", BestOf: 1}, 4, byLetter)
	same(t, tables(c.Stages[0]), "AD BC | AB | DC | BC | AB")
	same(t, c.ranking(), "1A 2B 3C 4D")
}

func TestALevelTieEndsWithTheHigherSeed(t *testing.T) {
	c := hold(t, format.Config{Kind: "knockout", BestOf: 3, TieBreaks: new(2), Seeding: []string{"B"}}, lettered(2, 2), allDrawn)
	same(t, c.ranking(), "1B 2A")
	same(t, len(c.matches), 3+2*2)
	same(t, c.Stages[0].Rounds[0].Tables[0].BySeed, true)
}

func seeded(t *testing.T, config format.Config, entrants int) *format.Planner {
	field := lettered(entrants, 2)
	config.Seeding = field.Names
	plan, err := format.New(config, field)
	if err != nil {
		t.Fatal(err)
	}
	return format.NewPlanner(plan)
}

func TestAFormatThatRanksByResultsWaitsForAVoidMatch(t *testing.T) {
	for _, config := range []format.Config{
		{Kind: "knockout", BestOf: 1}, {Kind: "swiss", Games: 1}, {Kind: "groups", Games: 1},
		{Stages: []format.Config{{Games: 1, Advance: 2}, {Kind: "knockout"}}},
	} {
		planner := seeded(t, config, 2)
		planner.Record(format.Outcome{})
		if places := planner.Structure(config.Kind).Places; planner.Done() || planner.Recorded() != 0 || places[0].Points != 0 || places[0].Note != "" {
			t.Errorf("%s: %+v", config.Kind, places)
		}
	}
}

func TestResultsShowWhileAnEarlierMatchIsPlayed(t *testing.T) {
	after := func(config format.Config, first, last int64) contest {
		planner := seeded(t, config, 4)
		for number := first; number <= last; number++ {
			pairing, _ := planner.Pairing(number)
			planner.Preview(number, format.Outcome{Ranks: pairing.Seats})
		}
		c := contest{Structure: planner.Structure(config.Kind)}
		for !planner.Done() {
			pairing, _ := planner.Pairing(planner.Recorded() + 1)
			planner.Record(format.Outcome{Ranks: pairing.Seats})
		}
		if got, want := planner.Structure(config.Kind), inOrder(t, config, 4, byLetter).Structure; !reflect.DeepEqual(got, want) {
			t.Errorf("a preview changed the end from %+v to %+v", want, got)
		}
		return c
	}
	c := after(format.Config{Kind: "knockout", BestOf: 7}, 4, 8)
	ties := c.Stages[0].Rounds[0].Tables
	same(t, fmt.Sprint(ties[1].Points, ties[1].Done, ties[0].Points, ties[0].Winner), "[1 0] false [4 0]A")
	same(t, tables(c.Stages[0]), "AD BC | A")
	same(t, c.ranking(), "1A 1B 1C 4D")
	same(t, after(format.Config{Kind: "swiss", Games: 2}, 2, 4).ranking(), "1B 2D 3A 3C")
	same(t, after(format.Config{Kind: "groups", Games: 1}, 2, 6).Places[0].Points, 2)
}

func TestVoidMatchesSpendNoBudgetOfALadderAndDoNotGoOnForEver(t *testing.T) {
	plan, err := format.New(format.Config{Kind: "ladder", Budget: 4}, format.Field{Seats: 2})
	if err != nil {
		t.Fatal(err)
	}
	ladder, planner := plan.(*format.Ladder), format.NewPlanner(plan)
	ladder.Set([]format.Member{{Entrant: 0, Name: "A"}, {Entrant: 1, Name: "B"}, {Entrant: 2, Name: "C"}}, nil, false)
	ladder.End(format.WhenSettled)
	results := 0
	for !planner.Done() && planner.Recorded() < 1000 {
		pairing, _ := planner.Pairing(planner.Recorded() + 1)
		var outcome format.Outcome
		if planner.Recorded() >= 20 && !slices.Contains(pairing.Seats, 2) {
			outcome.Ranks, results = pairing.Seats, results+1
		}
		planner.Record(outcome)
	}
	if !planner.Done() || results < 4 {
		t.Errorf("%d results in %d matches: %s", results, planner.Recorded(), planner.Status())
	}
}

func TestAKnockoutPutsEachBotOutAfterItsLastLife(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		entrants, lives := rapid.IntRange(2, 20).Draw(t, "entrants"), rapid.IntRange(1, 2).Draw(t, "lives")
		config := format.Config{Kind: "knockout", Elimination: []string{"single", "double"}[lives-1], BestOf: rapid.IntRange(1, 7).Draw(t, "best of")}
		c := hold(t, config, lettered(entrants, 2), byChance(rapid.Uint64().Draw(t, "seed")))
		lost := map[string]int{}
		for _, round := range c.Stages[0].Rounds {
			for _, tie := range round.Tables {
				won := slices.Index(tie.Bots, tie.Winner)
				if !tie.Done || !tie.Bye && !tie.BySeed && tie.Points[won] <= tie.Points[1-won] {
					t.Fatalf("%+v", tie)
				}
				if !tie.Bye {
					lost[tie.Bots[1-won]]++
				}
			}
		}
		for i, place := range c.Places {
			if champion := lost[place.Bot] < lives; champion != (i == 0) || champion != (place.Rank == 1) || lost[place.Bot] > lives {
				t.Fatalf("%+v lost %d ties", place, lost[place.Bot])
			}
		}
		if spread := (size{entrants: entrants, seats: 2}).seatSpread(c.matches); config.BestOf%2 == 0 && spread > 0 {
			t.Fatalf("seats differ by %d", spread)
		}
	})
}

func TestStagesByHand(t *testing.T) {
	c := inOrder(t, format.Config{Stages: []format.Config{
		{Kind: "swiss", Rounds: 1, Games: 2, Advance: 6},
		{Kind: "groups", Groups: 2, Games: 2, Advance: 4},
		{Kind: "knockout", BestOf: 2},
	}}, 12, byLetter)
	same(t, tables(c.Stages[2]), "AC BD | AB")
	same(t, c.ranking(), "1A 2B 3D 3C 5E 5F 7G 7H 7I 7J 7K 7L")
	same(t, c.Stages[2].Rounds[1].Tables[0].Matches[0], format.Span{First: 29, Last: 30})
	same(t, c.expected, 30)
}

func TestUnseededBotsAreDrawnByLot(t *testing.T) {
	champions := map[string]bool{}
	field := lettered(3, 2)
	for field.Seed = range 30 {
		champions[hold(t, format.Config{Kind: "knockout"}, field, allDrawn).Places[0].Bot] = true
	}
	same(t, len(champions), 3)
}

func TestFormatsThatCannotWorkAreRefused(t *testing.T) {
	knockout := format.Config{Kind: "knockout"}
	then := func(first format.Config) format.Config {
		return format.Config{Stages: []format.Config{first, knockout}}
	}
	for _, c := range []struct {
		config format.Config
		seats  int
		key    string
	}{
		{format.Config{Rounds: 2}, 2, "rounds"},
		{format.Config{Kind: "swiss", Advance: 2}, 2, "advance"},
		{format.Config{Kind: "swiss", Rounds: 6}, 2, "rounds"},
		{format.Config{Kind: "swiss"}, 1, "kind"},
		{format.Config{Kind: "swiss", Seeding: []string{"Z"}}, 2, "seeding"},
		{format.Config{Kind: "swiss", Seeding: []string{"A", "A"}}, 2, "seeding"},
		{format.Config{Kind: "gauntlet"}, 2, "challengers"},
		{format.Config{Kind: "gauntlet", Challengers: []string{"A", "B"}}, 6, "challengers"},
		{format.Config{Kind: "groups", Groups: 4}, 2, "groups"},
		{knockout, 3, "kind"},
		{format.Config{Kind: "knockout", Elimination: "triple"}, 2, "elimination"},
		{format.Config{Kind: "knockout", Elimination: "double", ThirdPlace: true}, 2, "third_place"},
		{format.Config{Kind: "knockout", TieBreaks: new(-1)}, 2, "tie_breaks"},
		{format.Config{Kind: "stages"}, 2, "stage"},
		{then(format.Config{}), 2, "stage[1].advance"},
		{then(format.Config{Advance: 7}), 2, "stage[1].advance"},
		{then(format.Config{Kind: "groups", Groups: 2, Advance: 3}), 2, "stage[1].advance"},
		{then(format.Config{Kind: "gauntlet", Advance: 2}), 2, "stage[1].kind"},
		{format.Config{Stages: []format.Config{{Advance: 3}, {Kind: "swiss", Rounds: 3}}}, 2, "stage[2].rounds"},
	} {
		_, err := format.New(c.config, lettered(6, c.seats))
		if option, ok := errors.AsType[*rules.OptionError](err); !ok || option.Key != c.key {
			t.Errorf("want an error about %s, got %v", c.key, err)
		}
	}
}

func TestAShrunkConfigSuitsAnySmallerField(t *testing.T) {
	const planned = 16
	final := format.Config{Kind: "knockout", BestOf: 2, ThirdPlace: true}
	for seats, configs := range map[int][]format.Config{
		2: {final, {Kind: "swiss", Rounds: 9, Games: 2}, {Stages: []format.Config{{Kind: "groups", Games: 2, Advance: 8}, final}}},
		3: {{Stages: []format.Config{{Kind: "groups", Groups: 5, Games: 3, Advance: 5}, {Kind: "swiss", Rounds: 4, Games: 3}}}},
	} {
		for _, config := range configs {
			if whole := config.Shrunk(planned, seats); !reflect.DeepEqual(whole, config.WithDefaults(planned, seats)) {
				t.Errorf("the whole field changed %+v to %+v", config, whole)
			}
			for entrants := seats; entrants <= planned; entrants++ {
				same(t, hold(t, config.Shrunk(entrants, seats), lettered(entrants, seats), byLetter).Places[0].Rank, 1)
			}
		}
	}
}
