package format_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/botarena/botarena/runner/format"
)

// ratedField plays a format between bots of known Elo, which are named by their index.
type ratedField struct {
	elo   []float64
	seats int
	// repeatsFrom, if set, is the first match that is a repeat. Each voidEvery-th match is void.
	repeatsFrom, voidEvery int
}

func (c ratedField) start(config format.Config) (format.Format, error) {
	field := format.Field{Seats: c.seats, Seed: 1}
	for bot := range c.elo {
		field.Names = append(field.Names, strconv.Itoa(bot))
	}
	return format.New(config, field)
}

func (c ratedField) play(t testing.TB, config format.Config) (f format.Format, played []format.Pairing) {
	t.Helper()
	f, err := c.start(config)
	if err != nil {
		t.Fatal(err)
	}
	random, form := rand.New(rand.NewPCG(1, 2)), make([]float64, c.seats)
	for planner := format.NewPlanner(f); !planner.Done(); {
		next, ok := planner.Pairing(planner.Recorded() + 1)
		if played = append(played, next); !ok {
			t.Fatalf("match %d was never planned", len(played))
		}
		for seat, bot := range next.Seats {
			form[seat] = c.elo[bot] - 400*math.Log10(random.ExpFloat64())
		}
		ranks := slices.Repeat([]int{1}, c.seats)
		for i := range c.seats * c.seats {
			if form[i/c.seats] < form[i%c.seats] {
				ranks[i/c.seats]++
			}
		}
		if c.voidEvery > 0 && len(played)%c.voidEvery == 0 {
			ranks = nil
		}
		planner.Record(format.Outcome{Ranks: ranks, Repeat: c.repeatsFrom > 0 && len(played) >= c.repeatsFrom})
	}
	return f, played
}

func sequential(keys format.SPRTConfig, budget int) format.Config {
	return format.Config{Kind: "sprt", SPRTConfig: keys, Budget: budget}
}

func TestSPRTSwapsTheRivalsOnOneSeedAndVisitsEverySeat(t *testing.T) {
	c := ratedField{elo: make([]float64, 6), seats: 4}
	_, played := c.play(t, sequential(format.SPRTConfig{Candidate: "4", Baseline: "1", Elo1: 1}, 241))
	sat := make([]int, c.seats)
	for pair := range slices.Chunk(played, 2) {
		swapped := slices.Clone(pair[0].Seats)
		one, other := slices.Index(swapped, 4), slices.Index(swapped, 1)
		swapped[one], swapped[other] = 1, 4
		if !slices.Equal(swapped, pair[1].Seats) || pair[0].First != pair[1].First || pair[0].Last != pair[0].First+1 {
			t.Fatalf("got the pair %+v", pair)
		}
		sat[one]++
		sat[other]++
	}
	if !slices.Equal(sat, []int{60, 60, 60, 60}) {
		t.Errorf("the candidate sat %v times in each seat", sat)
	}
}

func TestSPRTVerdicts(t *testing.T) {
	duel := []float64{0, 150}
	for _, c := range []struct {
		ratedField
		candidate, baseline, verdict, sentence string
	}{
		{ratedField{elo: duel, seats: 2}, "1", "", "accepted", "1 is stronger than 0 by about"},
		{ratedField{elo: duel, seats: 2}, "", "", "reversed", "1 is stronger than 0 by about"},
		{ratedField{elo: duel, seats: 2, voidEvery: 5}, "", "0", "accepted", "1 is stronger than 0"},
		{ratedField{elo: duel, seats: 2, voidEvery: 2}, "", "", "out-of-budget", "Cannot tell"},
		{ratedField{elo: duel, seats: 2, repeatsFrom: 3}, "", "", "repetitive", "only 2 different matches in 102"},
		{ratedField{elo: []float64{400, 0, 150}, seats: 3}, "2", "1", "accepted", "2 is stronger than 1"},
	} {
		f, _ := c.play(t, sequential(format.SPRTConfig{Candidate: c.candidate, Baseline: c.baseline}, 2000))
		if got := f.Describe(nil)[0].Test.Verdict; got != c.verdict || !strings.Contains(f.Status(), c.sentence) {
			t.Errorf("%+v: got %s: %s", c, got, f.Status())
		}
	}
}

func TestSPRTGivesNoEloForASweep(t *testing.T) {
	plan, err := format.New(sequential(format.SPRTConfig{}, 100), lettered(2, 2))
	if err != nil {
		t.Fatal(err)
	}
	planner := format.NewPlanner(plan)
	for _, c := range []struct {
		judge referee
		want  string
	}{{byLetter, "A has won every match"}, {allDrawn, "A leads by 190 Elo, 67% sure"}} {
		for range 2 {
			next, _ := planner.Pairing(planner.Recorded() + 1)
			planner.Record(format.Outcome{Ranks: c.judge(next.Seats)})
		}
		lead, _, _ := strings.Cut(planner.Status(), ";")
		same(t, lead, c.want)
	}
}

func TestARefereesMatchesThatAllEndAlikeAreRepeats(t *testing.T) {
	for _, c := range []struct {
		name, verdict string
		warns         bool
		outcome       func(number int64, seats []int) format.Outcome
	}{
		{"a win and a draw", "repetitive", true, func(_ int64, seats []int) format.Outcome {
			return format.Outcome{Ranks: []int{0, seats[1]}, Scores: []int64{0, 0}}
		}},
		{"other scores", "accepted", false, func(number int64, seats []int) format.Outcome {
			return format.Outcome{Ranks: []int{0, seats[1]}, Scores: []int64{number, 0}}
		}},
		{"a sweep", "accepted", true, func(_ int64, seats []int) format.Outcome {
			return format.Outcome{Ranks: seats, Scores: []int64{0, 0}}
		}},
	} {
		plan, err := format.New(sequential(format.SPRTConfig{}, 0), lettered(2, 2))
		if err != nil {
			t.Fatal(err)
		}
		for planner := format.NewPlanner(plan); !planner.Done(); {
			next, _ := planner.Pairing(planner.Recorded() + 1)
			planner.Record(c.outcome(planner.Recorded(), next.Seats))
		}
		if got := plan.Describe(nil)[0].Test.Verdict; got != c.verdict || strings.Contains(plan.Status(), "uses its seed") != c.warns {
			t.Errorf("%s: %s: %s", c.name, got, plan.Status())
		}
	}
}

func TestAdaptivePairingIsNotMadeSureByARefereeThatRepeatsItself(t *testing.T) {
	plan, err := format.New(format.Config{Kind: "adaptive"}, lettered(2, 2))
	if err != nil {
		t.Fatal(err)
	}
	for planner := format.NewPlanner(plan); !planner.Done(); {
		next, _ := planner.Pairing(planner.Recorded() + 1)
		planner.Record(format.Outcome{Ranks: []int{0, next.Seats[1]}, Scores: []int64{0, 0}})
	}
	if !strings.HasPrefix(plan.Status(), "the bots only repeat themselves") {
		t.Error(plan.Status())
	}
}

func TestFormatsThatStopWhenSureRefuseBadKeys(t *testing.T) {
	for _, c := range []struct {
		config      format.Config
		bots, seats int
		want        string
	}{
		{sequential(format.SPRTConfig{Elo0: 10, Elo1: 5}, 0), 2, 2, "elo1: it must be above elo0"},
		{sequential(format.SPRTConfig{Elo1: math.NaN()}, 0), 2, 2, "elo1: it must be from"},
		{sequential(format.SPRTConfig{Alpha: 5}, 0), 2, 2, "alpha: "},
		{sequential(format.SPRTConfig{Model: "bayes"}, 0), 2, 2, "model: "},
		{sequential(format.SPRTConfig{}, 1), 2, 2, "budget: "},
		{sequential(format.SPRTConfig{}, 0), 3, 2, "3 bots do not suit 2 seats"},
		{sequential(format.SPRTConfig{}, 0), 3, 3, "candidate: it is missing"},
		{sequential(format.SPRTConfig{Elo0: -5}, 0), 2, 2, "candidate: it is missing"},
		{sequential(format.SPRTConfig{Candidate: "x"}, 0), 2, 2, `no bot "x"`},
		{sequential(format.SPRTConfig{Candidate: "1", Baseline: "1"}, 0), 2, 2, "baseline: it is the candidate"},
		{adaptiveWith(format.AdaptiveConfig{Goal: "best"}, 0), 4, 2, "goal: "},
		{adaptiveWith(format.AdaptiveConfig{Confidence: 95}, 0), 4, 2, "confidence: "},
		{adaptiveWith(format.AdaptiveConfig{}, 5), 4, 2, "budget: "},
		{adaptiveWith(format.AdaptiveConfig{}, 0), 3, 4, "kind: "},
	} {
		if _, err := (ratedField{elo: make([]float64, c.bots), seats: c.seats}).start(c.config); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}
