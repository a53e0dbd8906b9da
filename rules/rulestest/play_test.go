package rulestest

import (
	"math"
	"runtime"
	"testing"

	"github.com/botarena/botarena/internal/testgame/highcard"
	"github.com/botarena/botarena/rules"
)

func variantOf(t *testing.T, game *cardGame, players int) *rules.Variant {
	t.Helper()
	variant, err := game.Configure(rules.Settings{Preset: "long", Players: players})
	if err != nil {
		t.Fatal(err)
	}
	return variant
}

func TestPlay(t *testing.T) {
	variant, random := variantOf(t, highcard.Game, 2), highcard.Game.Bots["random"]
	sim := Play(variant, 1, random, random)
	if !sim.Over() || sim.Tick() != 2*13 {
		t.Errorf("stopped at tick %d, before all cards were laid", sim.Tick())
	}
	if Play(variant, 1, random, random).Checksum() != sim.Checksum() || Play(variant, 2, random, random).Checksum() == sim.Checksum() {
		t.Error("the match does not follow from its seed")
	}
	wantError(t, catch(func() error { Play(variant, 1, random); return nil }), "1 bots for 2 seats")
	wantError(t, catch(func() error { Play(variant, 1, random, rules.Bot{}); return nil }), "seat 1 is not a bot of highcard")
}

func TestScore(t *testing.T) {
	variant, greedy, random := variantOf(t, highcard.Game, 2), highcard.Game.Bots["greedy"], highcard.Game.Bots["random"]
	score := Score(variant, greedy, random, 200)
	if score < 0.6 {
		t.Errorf("greedy scores %v against random", score)
	}
	if reverse := Score(variant, random, greedy, 200); math.Abs(score+reverse-1) > 1e-9 {
		t.Errorf("the two sides score %v and %v", score, reverse)
	}
	if even := Score(variant, random, random, 50); even != 0.5 {
		t.Errorf("a bot scores %v against itself, so seeds are not shared", even)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(7))
	if again := Score(variant, greedy, random, 200); again != score {
		t.Errorf("%v with seven workers, but %v before", again, score)
	}
}

func TestSeatScores(t *testing.T) {
	rigged := fault{outcome: func(standings []rules.Standing) {
		copy(standings, []rules.Standing{{Rank: 2}, {Rank: 1}, {Rank: 2}})
	}}.game()
	got := SeatScores(variantOf(t, rigged, 3), rigged.Bots["random"], 5)
	if want := [3]float64{0.25, 1, 0.25}; [3]float64(got) != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
