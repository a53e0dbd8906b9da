package format_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/tuner"
	"github.com/botarena/botarena/runner/format"
)

// tuningField has a bot with one range and one fixed parameter, and then some others.
func tuningField(seats, others int, seed uint64) format.Field {
	field := format.Field{Names: []string{"mine", "a", "b"}[:1+others], Seats: seats, Seed: seed, Params: make([]map[string]any, 1+others)}
	field.Params[0] = map[string]any{"x": tuner.Range{Max: 1, Start: 0.8}, "style": "calm"}
	return field
}

// playTuning plays a search out, with Elo's odds between the strengths that elo gives to values of x.
// The field has 0. It returns the end, and each match's parameters.
func playTuning(t *testing.T, field format.Field, budget int, elo func(x float64) float64) (end format.Stage, played []string) {
	t.Helper()
	search, err := format.New(format.Config{Kind: "tune", Budget: budget}, field)
	if err != nil {
		t.Fatal(err)
	}
	planner := format.NewPlanner(search)
	for number := int64(1); !planner.Done(); number++ {
		pairing, _ := planner.Pairing(number)
		random := rand.New(rand.NewPCG(field.Seed, uint64(number)*0x9e3779b97f4a7c15))
		outcome, seats := format.Outcome{Fingerprint: uint64(number)}, ""
		for seat, entrant := range pairing.Seats {
			var strength float64
			var params struct {
				X     float64
				Style string
			}
			if text := pairing.Params(seat); entrant == 0 && json.Unmarshal(text, &params) == nil && params.Style == "calm" {
				strength, seats = elo(params.X), seats+string(text)
			} else if entrant == 0 || text != nil {
				t.Fatalf("match %d gives entrant %d the parameters %q", number, entrant, text)
			}
			outcome.Scores = append(outcome.Scores, int64(1e6*(strength*math.Ln10/400-math.Log(random.ExpFloat64()))))
		}
		for _, score := range outcome.Scores {
			outcome.Ranks = append(outcome.Ranks, 1+len(slices.DeleteFunc(slices.Clone(outcome.Scores), func(other int64) bool { return other <= score })))
		}
		planner.Record(outcome)
		played = append(played, seats)
	}
	return planner.Structure("tune").Stages[0], played
}

// bowl has its peak at 0.3, which is 150 Elo above the start.
func bowl(x float64) float64 { return 75 - 600*(x-0.3)*(x-0.3) }

func TestTuningFindsThePeakAndItsGainAtEveryKindOfTable(t *testing.T) {
	for _, at := range [][2]int{{2, 0}, {3, 0}, {4, 0}, {1, 0}, {2, 1}, {2, 2}, {4, 2}} {
		end, played := playTuning(t, tuningField(at[0], at[1], 1), 10_001, bowl)
		found, test := end.Tuning.Params[0].Value, end.Tuning.Test
		if math.Abs(found-0.3) > 0.06 || test.Verdict != format.TunedStronger || math.Abs(test.Elo-150) > 60 || len(played) != 10_000 {
			t.Errorf("%d seats, %d others: found %v in %d matches: %s", at[0], at[1], found, len(played), end.Status)
		}
	}
}

func TestTheFinalTestSeldomFindsAGainWhereThereIsNone(t *testing.T) {
	for others := range 2 {
		wrong := 0
		for seed := range uint64(200) {
			end, _ := playTuning(t, tuningField(2, others, seed), 600, func(float64) float64 { return 0 })
			if end.Tuning.Test.Verdict != format.TunedUnclear {
				wrong++
			}
		}
		if wrong > 18 {
			t.Errorf("with %d others, %d of 200 tests told equals apart", others, wrong)
		}
	}
}

func TestAHigherBudgetKeepsEveryMatchThatWasPlayed(t *testing.T) {
	field := tuningField(2, 1, 3)
	_, short := playTuning(t, field, 400, bowl)
	for _, c := range []struct{ played, budget int }{{100, 402}, {359, 1000}, {360, 1000}, {400, 401}, {400, 402}, {400, 1000}} {
		field.EarlierBudgets = format.KeepFinalTest(nil, 400, int64(c.played))
		end, long := playTuning(t, field, c.budget, bowl)
		if !slices.Equal(long[:c.played], short[:c.played]) || end.Tuning.Test.Matches.Last != int64(c.budget/2*2) {
			t.Errorf("%+v: it ends with %+v", c, end.Tuning.Test)
		}
	}
}

func TestRepeatedMatchesProveNoGain(t *testing.T) {
	search, _ := format.New(format.Config{Kind: "tune", Budget: 2000}, tuningField(2, 0, 1))
	planner := format.NewPlanner(search)
	for number := 0; !planner.Done(); number++ {
		// The first candidate always wins, in the very same way.
		planner.Record(format.Outcome{Ranks: []int{1 + number%2, 2 - number%2}, Fingerprint: 7})
	}
	if status := planner.Status(); !strings.Contains(status, "cannot tell") || !strings.Contains(status, "Only 2 of them") {
		t.Error(status)
	}
}
