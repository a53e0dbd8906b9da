package sprt_test

import (
	"encoding/csv"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/leaderboard/sprt"
)

func TestSPRTReference(t *testing.T) {
	for _, name := range []string{"sprt.csv", "sprt_fastchess.csv"} {
		text, err := os.ReadFile(testenv.Shared(t, "ratings/"+name))
		if err != nil {
			t.Fatal(err)
		}
		rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
		if err != nil || len(rows) < 2 {
			t.Fatalf("%s has %d rows: %v", name, len(rows), err)
		}
		for _, row := range rows[1:] {
			checkReference(t, rows[0], row)
		}
	}
}

func checkReference(t *testing.T, header, row []string) {
	want := map[string]float64{}
	var counts sprt.Counts
	for i, title := range header {
		if value, err := strconv.ParseFloat(row[i], 64); err == nil {
			if want[title] = value; title[0] == 'n' {
				counts = append(counts, value)
			}
		}
	}
	check := func(title string, got, tolerance float64) {
		if value, given := want[title]; !given || !(math.Abs(got-value) <= tolerance) {
			t.Errorf("%v: %s is %f, want %f", row[:9], title, got, value)
		}
	}
	model := sprt.Model(row[slices.Index(header, "model")])
	llr, estimate := counts.LLR(model, want["elo0"], want["elo1"]), counts.Estimate()
	check("llr", llr, 0.0001)
	check("los", estimate.LOS, 0.0001)
	check("elo", estimate.Elo, 0.001)
	check("elo_low", estimate.Low, 0.001)
	check("elo_high", estimate.High, 0.001)
	check("elo95", (estimate.High-estimate.Low)/2, 0.001)
	if slices.Contains(header, "fastchess_llr") {
		check("fastchess_llr", llr, max(0.01, math.Abs(llr)/1000))
	}
}

func TestLLRIsFiniteAndMirrors(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var counts sprt.Counts
		for _, count := range rapid.SliceOfN(rapid.IntRange(0, 1e6), 5, 5).Draw(t, "counts") {
			counts = append(counts, float64(count))
		}
		model := rapid.SampledFrom([]sprt.Model{sprt.Logistic, sprt.Normalized}).Draw(t, "model")
		elo0, elo1 := float64(rapid.IntRange(-200, 0).Draw(t, "elo0")), float64(rapid.IntRange(1, 200).Draw(t, "elo1"))
		llr := counts.LLR(model, elo0, elo1)
		slices.Reverse(counts)
		if mirrored := counts.LLR(model, -elo0, -elo1); !(math.Abs(llr-mirrored) <= 1e-3*(1+math.Abs(llr))) {
			t.Fatalf("%v from one side and %v from the other", llr, mirrored)
		}
	})
}

func usual() sprt.Bounds {
	return sprt.Bounds{Model: sprt.Logistic, Elo1: 50, Alpha: 0.05, Beta: 0.05, TwoSided: true}
}

// run feeds a test from a function of the pair's number until it ends.
func run(bounds sprt.Bounds, budget int64, pair func(n int) (halfPoints, repeats int)) sprt.Status {
	test := sprt.New(bounds, budget)
	for n := 0; test.Verdict() == ""; n++ {
		test.Add(pair(n))
	}
	return test.Status()
}

func cycle(halfPoints ...int) func(int) (int, int) {
	return func(n int) (int, int) { return halfPoints[n%len(halfPoints)], 0 }
}

func TestPeekingFindsFalseWinnersButTheTestDoesNot(t *testing.T) {
	const trials = 400
	random := rand.New(rand.NewPCG(1, 1))
	var byPeeking, byTest int
	for range trials {
		counts, fooled := make(sprt.Counts, 5), false
		status := run(usual(), 1e6, func(n int) (int, int) {
			halfPoints := 2 * (random.IntN(2) + random.IntN(2))
			counts[halfPoints]++
			estimate := counts.Estimate()
			fooled = fooled || n >= 5 && (estimate.Low > 0 || estimate.High < 0)
			return halfPoints, 0
		})
		if fooled {
			byPeeking++
		}
		if status.Verdict != sprt.Rejected {
			byTest++
		}
	}
	if byPeeking < trials/4 || byTest > trials*7/100 {
		t.Errorf("of %d tests of equal bots, peeking found a winner in %d and the test in %d", trials, byPeeking, byTest)
	}
}

func TestRepeatsCannotDecide(t *testing.T) {
	status := run(usual(), 1e9, func(n int) (int, int) { return 4, 2 * min(n/5, 1) })
	if status.Verdict != sprt.Repetitive || status.Distinct != 10 || status.Pairs > 100 {
		t.Errorf("ten matches over and over gave %+v", status)
	}
}

func TestLosingTheSameWayOftenStillCounts(t *testing.T) {
	// The candidate wins every new match, but loses three pairs in four by one blunder.
	status := run(usual(), 1e6, func(n int) (int, int) {
		if n%4 == 3 {
			return 4, 0
		}
		return 0, 2 * min(n, 1)
	})
	if status.Verdict != sprt.Reversed {
		t.Errorf("got %q", status.Verdict)
	}
}

func TestAVerdictMustHoldWithoutFaults(t *testing.T) {
	const candidate, baseline = 0, 1
	for _, c := range []struct {
		name string
		// Each every-th pair has a crash of bot's and the score faulted. The others take the clean scores in turn.
		bot, every, faulted int
		clean               []int
		want                sprt.Verdict
	}{
		{"OLD always crashes", baseline, 1, 4, nil, sprt.Faulty},
		{"NEW always crashes", candidate, 1, 0, nil, sprt.Faulty},
		{"equal but for OLD's crashes", baseline, 3, 4, []int{0, 2, 4}, sprt.Faulty},
		{"NEW crashes whenever it is losing", candidate, 2, 0, []int{4}, sprt.Faulty},
		{"NEW is stronger anyway", baseline, 5, 4, []int{4, 2, 4}, sprt.Accepted},
		{"NEW wins despite its faults", candidate, 1, 4, nil, sprt.Accepted},
		{"equal, with harmless faults", baseline, 10, 2, []int{0, 2, 4}, sprt.Rejected},
	} {
		test, clean := sprt.New(usual(), 1e5), 0
		for n := 0; test.Verdict() == ""; n++ {
			if n%c.every == 0 {
				test.Add(c.faulted, 0, sprt.Fault{Bot: c.bot, Kind: "crash"})
			} else {
				test.Add(c.clean[clean%len(c.clean)], 0)
				clean++
			}
		}
		sentence := test.Status().Sentence("new", "old")
		if test.Verdict() != c.want || !strings.Contains(sentence, []string{"new", "old"}[c.bot]+" had a fault in") {
			t.Errorf("%s: %s: %s", c.name, test.Verdict(), sentence)
		}
	}
}

func TestSwappingTheBotsGivesTheSameSentence(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		scores := rapid.SliceOfN(rapid.IntRange(0, 4), 1, 9).Draw(t, "half points")
		mirrored := make([]int, len(scores))
		for i, score := range scores {
			mirrored[i] = 4 - score
		}
		one, other := run(usual(), 300, cycle(scores...)), run(usual(), 300, cycle(mirrored...))
		if a, b := one.Sentence("a", "b"), other.Sentence("b", "a"); a != b && math.Abs(one.Elo) > 1e-6 {
			t.Fatalf("%s\n%s", a, b)
		}
	})
}

func TestSentencesClaimOnlyWhatWasShown(t *testing.T) {
	oneSided := func(elo0, elo1 float64) sprt.Bounds {
		return sprt.Bounds{Model: sprt.Logistic, Elo0: elo0, Elo1: elo1, Alpha: 0.05, Beta: 0.1}
	}
	for _, c := range []struct {
		status sprt.Status
		want   string
	}{
		{run(usual(), 1e6, cycle(4, 2)), "new is stronger than old by about 191 Elo ("},
		{run(usual(), 1e6, cycle(0)), "old is stronger than new by at least "},
		{run(usual(), 1e6, cycle(2)), "is stronger by as much as 50 Elo, with 95% confidence"},
		{run(usual(), 3, cycle(4)), "Cannot tell whether new or old is stronger within the budget: after 6 matches new has won every match."},
		{run(oneSided(0, 20), 1e6, cycle(0, 2)), "new is not stronger than old by as much as 20 Elo, with 90% confidence"},
		{run(oneSided(-20, 0), 1e6, cycle(1, 3)), "new is not 20 Elo weaker than old, with 95% confidence"},
		{run(oneSided(-20, 0), 1e6, cycle(0, 2)), "new is weaker than old"},
	} {
		if got := c.status.Sentence("new", "old"); !strings.Contains(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestPathIsBoundedAndEndsWithTheLatest(t *testing.T) {
	bounds := usual()
	bounds.Elo1 = 0.01
	for _, pairs := range []int64{1, sprt.MaxPath - 1, sprt.MaxPath, 10_001} {
		status := run(bounds, pairs, cycle(0, 4))
		if n := len(status.Path); n > sprt.MaxPath || int64(n) < min(pairs, sprt.MaxPath/2) || status.Path[n-1] != status.Point {
			t.Errorf("after %d pairs the path has %d points and ends at %+v", pairs, n, status.Path[n-1])
		}
	}
}

func BenchmarkPair(b *testing.B) {
	for _, model := range []sprt.Model{sprt.Logistic, sprt.Normalized} {
		b.Run(string(model), func(b *testing.B) {
			bounds := usual()
			bounds.Model, bounds.Elo1 = model, 0.001
			test := sprt.New(bounds, math.MaxInt64)
			for n := 0; b.Loop(); n++ {
				test.Add(n%5, 0)
			}
		})
	}
}
