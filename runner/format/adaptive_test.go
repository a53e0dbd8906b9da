package format_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/botarena/botarena/runner/format"
)

func adaptiveWith(keys format.AdaptiveConfig, budget int) format.Config {
	return format.Config{Kind: "adaptive", AdaptiveConfig: keys, Budget: budget}
}

func TestAdaptiveKeepsItsBudgetBalancesSeatsAndRepeatsItself(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		c := ratedField{elo: rapid.SliceOfN(rapid.Float64Range(-900, 900), 2, 8).Draw(r, "elo"), voidEvery: rapid.IntRange(0, 9).Draw(r, "void")}
		c.seats = rapid.IntRange(2, len(c.elo)).Draw(r, "seats")
		config := adaptiveWith(format.AdaptiveConfig{Goal: rapid.SampledFrom([]string{"ranking", "champion"}).Draw(r, "goal")}, rapid.IntRange(30, 120).Draw(r, "budget"))
		_, played := c.play(t, config)
		if _, again := c.play(t, config); len(played) > config.Budget || !reflect.DeepEqual(played, again) {
			r.Fatalf("%d matches, and then %d", len(played), len(again))
		}
		for bot := range c.elo {
			sat := make([]int, c.seats)
			for _, match := range played {
				if seat := slices.Index(match.Seats, bot); seat >= 0 {
					sat[seat]++
				}
			}
			if slices.Min(sat) != slices.Max(sat) {
				r.Fatalf("bot %d sat %v times in each seat", bot, sat)
			}
		}
	})
}

func TestAdaptiveSaysWhyItStopped(t *testing.T) {
	spread := ratedField{elo: []float64{0, 60, 120, 400, 180}, seats: 2}
	repeating := spread
	repeating.repeatsFrom = 10
	for _, c := range []struct {
		ratedField
		keys format.AdaptiveConfig
		most int
		want string
	}{
		{spread, format.AdaptiveConfig{}, 3000, "the ranking is 99."},
		{spread, format.AdaptiveConfig{Goal: "champion"}, 300, "3 as champion is 9"},
		{spread, format.AdaptiveConfig{Confidence: 1}, 5000, "the budget is spent"},
		{ratedField{elo: []float64{0, 9000, 18000, 27000}, seats: 2}, format.AdaptiveConfig{}, 150, "the ranking is 99."},
		{ratedField{elo: []float64{0, 9000, 18000, 27000}, seats: 3}, format.AdaptiveConfig{}, 150, "the ranking is 99."},
		{repeating, format.AdaptiveConfig{}, 200, "the bots only repeat themselves"},
	} {
		if f, played := c.play(t, adaptiveWith(c.keys, 0)); len(played) > c.most || !strings.HasPrefix(f.Status(), c.want) {
			t.Errorf("%+v: after %d matches, %s", c.keys, len(played), f.Status())
		}
	}
}

// A referee's matches are never known to be repeats, so only the default budget ends these.
func TestAdaptiveEndsBetweenBotsThatItCannotOrder(t *testing.T) {
	plan, err := format.New(adaptiveWith(format.AdaptiveConfig{Margin: 0.001}, 0), lettered(3, 2))
	if err != nil {
		t.Fatal(err)
	}
	planner := format.NewPlanner(plan)
	for !planner.Done() && planner.Recorded() <= 3000 {
		planner.Record(format.Outcome{Ranks: []int{1, 1}})
	}
	same(t, planner.Recorded(), 3000)
}

func TestAdaptiveTakesUpMatchesThatAnotherProcessorChose(t *testing.T) {
	start := func(seed uint64) *format.Planner {
		field := lettered(7, 3)
		field.Seed = seed
		plan, err := format.New(adaptiveWith(format.AdaptiveConfig{Confidence: 1}, 0), field)
		if err != nil {
			t.Fatal(err)
		}
		return format.NewPlanner(plan)
	}
	there, here := start(1), start(2)
	for range 10 {
		first := there.Recorded() + 1
		// One match of a rotation, whichever it is, settles the others.
		stored, _ := there.Pairing(first + first/3%3)
		here.Reseat(first+first/3%3, stored.Seats)
		for number := first; number < first+3; number++ {
			want, _ := there.Pairing(number)
			if got, _ := here.Pairing(number); !reflect.DeepEqual(got, want) {
				t.Fatalf("match %d is %+v, not %+v", number, got, want)
			}
			there.Record(format.Outcome{Ranks: want.Seats})
			here.Record(format.Outcome{Ranks: want.Seats})
		}
	}
	same(t, here.Status(), there.Status())
}

// BenchmarkAdaptive plays to the default certainty. Its time includes the imaginary matches.
func BenchmarkAdaptive(b *testing.B) {
	for _, size := range [][2]int{{4, 2}, {16, 2}, {16, 4}, {64, 2}, {64, 4}} {
		c, random := ratedField{seats: size[1]}, rand.New(rand.NewPCG(1, 1))
		for range size[0] {
			c.elo = append(c.elo, 200*random.NormFloat64())
		}
		b.Run(fmt.Sprintf("%d bots, %d seats", size[0], size[1]), func(b *testing.B) {
			matches := 0
			for b.Loop() {
				_, played := c.play(b, adaptiveWith(format.AdaptiveConfig{}, 0))
				matches += len(played)
			}
			b.ReportMetric(b.Elapsed().Seconds()*1e6/float64(matches), "µs/match")
		})
	}
}
