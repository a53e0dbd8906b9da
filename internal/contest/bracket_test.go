package contest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/botarena/botarena/runner/format"
)

func playAtRandom(t *testing.T, config format.Config, bots int, random *rand.Rand) *format.Structure {
	field := format.Field{Seats: 2}
	for i := range bots {
		field.Names = append(field.Names, fmt.Sprint("bot ", i))
	}
	plan, err := format.New(config.WithDefaults(bots, 2), field)
	if err != nil {
		t.Fatal(err)
	}
	planner := format.NewPlanner(plan)
	for planner.Fill(); !planner.Done(); planner.Fill() {
		winner := random.IntN(2)
		planner.Record(format.Outcome{Ranks: []int{1 + winner, 2 - winner}})
	}
	return planner.Structure(config.Kind)
}

// Two playoffs whose revealed ties are the same must look the same in everything else.
func TestABracketDependsOnlyOnItsRevealedTies(t *testing.T) {
	knockout := format.Config{Kind: "knockout", BestOf: 2, TieBreaks: new(0)}
	third, double := knockout, knockout
	third.ThirdPlace, double.Elimination = true, "double"
	for name, config := range map[string]format.Config{
		"knockout": knockout, "third place": third, "double": double, "swiss": {Kind: "swiss", Rounds: 2, Games: 2},
		"stages": {Kind: "stages", Stages: []format.Config{{Kind: "groups", Groups: 2, Games: 2, Advance: 2}, knockout}},
	} {
		for bots := 4; bots <= 6; bots++ {
			random, seen, compared := rand.New(rand.NewPCG(1, 2)), map[string]string{}, 0
			for range 100 {
				result := playAtRandom(t, config, bots, random)
				var revealed []*Tie
				for ties := 0; ; ties++ {
					bracket := reveal(result, ties)
					revealed = append(revealed, bracket.Latest)
					key, _ := json.Marshal(revealed)
					shown, _ := json.Marshal([]any{bracket, bracket.Next, bracket.complete})
					if earlier, ok := seen[string(key)]; ok && earlier != string(shown) {
						t.Fatalf("%s of %d, after %d ties:\n%s\n%s", name, bots, ties, earlier, shown)
					} else if ok && ties > 0 {
						compared++
					}
					seen[string(key)] = string(shown)
					if bracket.complete {
						break
					}
				}
			}
			if compared == 0 {
				t.Errorf("%s of %d: nothing was compared", name, bots)
			}
		}
	}
}
