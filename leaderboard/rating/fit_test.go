package rating_test

import (
	"encoding/csv"
	"math"
	"os"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/leaderboard/rating"
)

func readReference(t *testing.T, name string) [][]string {
	t.Helper()
	file, err := os.Open(testenv.Shared(t, "ratings/"+name))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows[1:]
}

func number(t *testing.T, text string) float64 {
	t.Helper()
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestPlainFitMatchesOrdo(t *testing.T) {
	for _, set := range []string{"roundrobin", "gauntlet", "chain", "draws", "sparse50"} {
		t.Run(set, func(t *testing.T) {
			want, index := readReference(t, set+".ratings.csv"), map[string]int{}
			for i, row := range want {
				index[row[0]] = i
			}
			var pairs []rating.Pair
			for _, row := range readReference(t, set+".results.csv") {
				pairs = append(pairs, rating.Pair{A: index[row[0]], B: index[row[1]],
					Wins: int64(number(t, row[2])), Draws: int64(number(t, row[3])), Losses: int64(number(t, row[4]))})
			}
			for i, got := range rating.Fit(len(want), pairs, rating.Options{Plain: true}).Bots {
				if !(math.Abs(got.Elo-rating.Mean-number(t, want[i][1])) <= 0.01) {
					t.Errorf("%s: got %.4f, want %s", want[i][0], got.Elo-rating.Mean, want[i][1])
				}
			}
		})
	}
}

func TestIntervalOfALongDuelIsTheTextbookOne(t *testing.T) {
	fit := rating.Fit(2, []rating.Pair{{A: 0, B: 1, Wins: 6000, Losses: 4000}}, rating.Options{})
	gap, gapError := 400*math.Log10(1.5), 400/math.Ln10/math.Sqrt(10000*0.6*0.4)
	got := fit.Bots[0]
	if math.Abs(got.Elo-(rating.Mean+gap/2)) > 0.01 || math.Abs(width(got)-1.96*gapError) > 0.01 {
		t.Errorf("got %+v, want a gap of %.2f ± %.2f", got, gap, 1.96*gapError)
	}
	c := fit.Covariances()
	variance := c.At(0, 0) + c.At(1, 1) - 2*c.At(0, 1)
	if math.Abs(math.Sqrt(variance)-gapError) > 0.01 {
		t.Errorf("the covariance gives the gap an error of %.3f, want %.3f", math.Sqrt(variance), gapError)
	}
}

func TestAnyResultsGiveFiniteRatingsInAnyOrder(t *testing.T) {
	count := rapid.SampledFrom([]int64{0, 0, 0, 1, 2, 7, 100, 1e6, 1e9})
	rapid.Check(t, func(t *rapid.T) {
		bots := rapid.IntRange(1, 9).Draw(t, "bots")
		bot := rapid.IntRange(0, bots-1)
		pairs := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) rating.Pair {
			return rating.Pair{A: bot.Draw(t, "a"), B: bot.Draw(t, "b"), Wins: count.Draw(t, "wins"),
				Draws: count.Draw(t, "draws"), Losses: count.Draw(t, "losses"), Repeats: float64(count.Draw(t, "repeats"))}
		}), 0, 60).Draw(t, "pairs")
		options := rating.Options{Seats: rapid.SampledFrom([]int{0, 2, 4, 64}).Draw(t, "seats"),
			FirstSeatIsA: rapid.Bool().Draw(t, "seated"), Plain: rapid.Bool().Draw(t, "plain")}

		fit := rating.Fit(bots, pairs, options)
		var mean float64
		for _, r := range fit.Bots {
			if !(r.Low < r.Elo && r.Elo < r.High && width(r) < 1e7 && math.Abs(r.Elo) < 1e5) {
				t.Fatalf("got %+v", r)
			}
			mean += r.Elo / float64(bots)
		}
		if math.Abs(mean-rating.Mean) > 1e-3 {
			t.Fatalf("the mean is %v", mean)
		}
		shuffled := rating.Fit(bots, rapid.Permutation(pairs).Draw(t, "shuffled"), options)
		if !reflect.DeepEqual(fit.Bots, shuffled.Bots) {
			t.Fatalf("the order changed\n%v to\n%v", fit.Bots, shuffled.Bots)
		}
	})
}

func TestNumberingTheBotsDifferentlyChangesNothing(t *testing.T) {
	w := newWorld(3, 12, 300)
	w.firstSeat, w.draws = 80, 0.3
	w.addCycles(100)
	w.roundRobin(40)
	before, renamed := w.fit(2), w.Perm(12)
	for i, p := range w.pairs {
		w.pairs[i].A, w.pairs[i].B = renamed[p.A], renamed[p.B]
	}
	after := w.fit(2)
	for i, r := range before.Bots {
		if other := after.Bots[renamed[i]]; math.Abs(r.Elo-other.Elo)+math.Abs(r.Low-other.Low) > 1e-3 {
			t.Errorf("%+v became %+v", r, other)
		}
	}
}

func TestRunningElo(t *testing.T) {
	for _, c := range []struct {
		elo   []float64
		ranks []int
		want  []float64
	}{
		{[]float64{1500, 1500}, []int{1, 2}, []float64{16, -16}},
		{[]float64{1900, 1500}, []int{2, 1}, []float64{-320.0 / 11, 320.0 / 11}},
		{[]float64{1900, 1500}, []int{1, 1}, []float64{16 - 320.0/11, 320.0/11 - 16}},
		{[]float64{1500, 1500, 1500, 1500}, []int{2, 1, 4, 2}, []float64{0, 16, -16, 0}},
		{[]float64{1500}, []int{1}, []float64{0}},
	} {
		got := rating.Changes(c.elo, c.ranks)
		if !slices.EqualFunc(got, c.want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
			t.Errorf("%v ranked %v: got %v, want %v", c.elo, c.ranks, got, c.want)
		}
	}
}
