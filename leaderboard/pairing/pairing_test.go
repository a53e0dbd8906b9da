package pairing_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/botarena/botarena/leaderboard/pairing"
	"github.com/botarena/botarena/leaderboard/rating"
)

// played returns the expected results of a round robin.
func played(games int64, elo ...float64) (pairs []rating.Pair) {
	for b := range elo {
		for a := range b {
			wins := int64(float64(games)*rating.Expected(elo[a]-elo[b]) + 0.5)
			pairs = append(pairs, rating.Pair{A: a, B: b, Wins: wins, Losses: games - wins})
		}
	}
	return pairs
}

func outlook(bots int, pairs []rating.Pair, goal pairing.Goal) *pairing.Outlook {
	return pairing.New(rating.Fit(bots, pairs, rating.Options{}), goal)
}

func firstDuel(o *pairing.Outlook) []int {
	return slices.Sorted(slices.Values(o.Tables(pairing.Request{Tables: 1, Seats: 2, Matches: 2})[0]))
}

func TestTheGoalDecidesWhoPlays(t *testing.T) {
	pairs := played(100, 400, 340, 100, -200, -205)
	if got := firstDuel(outlook(5, pairs, pairing.Ranking)); !slices.Equal(got, []int{3, 4}) {
		t.Errorf("for the ranking, %v play", got)
	}
	if got := firstDuel(outlook(5, pairs, pairing.Champion)); !slices.Equal(got, []int{0, 1}) {
		t.Errorf("for the champion, %v play", got)
	}
}

func TestANewcomerPlaysFirst(t *testing.T) {
	for _, goal := range []pairing.Goal{pairing.Ranking, pairing.Champion} {
		if got := firstDuel(outlook(5, played(100, 100, 95, 0, -200), goal)); got[1] != 4 {
			t.Errorf("for the %s, %v play", goal, got)
		}
	}
}

func TestGroupsThatNeverMetAreJoined(t *testing.T) {
	o := outlook(4, []rating.Pair{{A: 0, B: 1, Wins: 600, Losses: 400}, {A: 2, B: 3, Wins: 900, Losses: 100}}, pairing.Ranking)
	if got := firstDuel(o); got[0] > 1 || got[1] < 2 || o.Certainty(10) > 0.8 {
		t.Errorf("%v play, at a certainty of %.2f", got, o.Certainty(10))
	}
}

func TestAPairThatRepeatsItselfIsLeftAlone(t *testing.T) {
	pairs := played(100, 0, 0, 100, 200)
	pairs[0].Repeats = 98
	if got := firstDuel(outlook(4, pairs, pairing.Ranking)); slices.Equal(got, []int{0, 1}) {
		t.Errorf("%v play again", got)
	}
}

func TestOnlyAMarginSettlesTwins(t *testing.T) {
	o := outlook(2, played(10_000, 0, 0), pairing.Champion)
	if strict, easy := o.Certainty(0), o.Certainty(10); strict > 0.51 || easy < 0.99 {
		t.Errorf("certainty is %.3f with no margin, and %.3f with one", strict, easy)
	}
}

func TestTablesAreWholeAndRepeatable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bots := rapid.IntRange(3, 12).Draw(t, "bots")
		bot, count := rapid.IntRange(0, bots-1), rapid.Int64Range(0, 1e6)
		pairs := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) rating.Pair {
			return rating.Pair{A: bot.Draw(t, "a"), B: bot.Draw(t, "b"), Wins: count.Draw(t, "wins"), Draws: count.Draw(t, "draws")}
		}), 0, 20).Draw(t, "pairs")
		goal := rapid.SampledFrom([]pairing.Goal{pairing.Ranking, pairing.Champion}).Draw(t, "goal")
		request := pairing.Request{
			Tables: rapid.IntRange(1, 50).Draw(t, "tables"), Seats: rapid.IntRange(2, bots-1).Draw(t, "seats"),
			Matches: 2, Absent: []int{bot.Draw(t, "absent")},
		}
		o := outlook(bots, pairs, goal)
		tables := o.Tables(request)
		if sure := o.Certainty(0); !(sure >= 0 && sure <= 1) || len(tables) != request.Tables || !slices.EqualFunc(tables, o.Tables(request), slices.Equal) {
			t.Fatalf("got %v at a certainty of %v", tables, sure)
		}
		for _, table := range tables {
			if len(slices.Compact(slices.Sorted(slices.Values(table)))) != request.Seats || slices.Contains(table, request.Absent[0]) {
				t.Fatalf("got the table %v", table)
			}
		}
	})
}

func BenchmarkRoundOf500Bots(b *testing.B) {
	random, elo := rand.New(rand.NewPCG(1, 1)), make([]float64, 500)
	for i := range elo {
		elo[i] = 300 * random.NormFloat64()
	}
	pairs := slices.DeleteFunc(played(10, elo...), func(rating.Pair) bool { return random.IntN(20) > 0 })
	fit := rating.Fit(len(elo), pairs, rating.Options{})
	for b.Loop() {
		pairing.New(fit, pairing.Ranking).Tables(pairing.Request{Tables: 250, Seats: 2, Matches: 2})
	}
}

func TestABotThatHasNotPlayedDoesNotLead(t *testing.T) {
	if leader := outlook(3, []rating.Pair{{A: 1, B: 2, Draws: 4}}, pairing.Champion).Leader(); leader != 1 {
		t.Errorf("bot %d leads", leader)
	}
}
