package room_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/brawl"
	"github.com/botarena/botarena/rules/rulestest"
	"github.com/botarena/botarena/runner/room"
	"github.com/botarena/botarena/runner/room/wire"
)

// newcomerBrawl plays a model of a first game. The player looks for the keys for 2 s. Then, once a
// second, they walk in a random direction and throw at where the enemy was 0.4 s ago, up to 10° off.
func newcomerBrawl(t *testing.T, opponent string, seed uint64) (won bool, lasted time.Duration) {
	variant, err := brawl.Game.Configure(rules.Settings{Players: 2})
	if err != nil {
		t.Fatal(err)
	}
	dice, second := rand.New(rand.NewPCG(seed, 0)), int(time.Second/variant.Spec.Tick)
	var seen []brawl.Player
	var walk float64
	fixed := func(x float64) brawl.Fixed { return brawl.Fixed(x * float64(brawl.One)) }
	newcomer := rules.BotFunc(func(view *brawl.View, action *brawl.Action) {
		me, tick := view.Players[0], len(seen)
		seen = append(seen, view.Players[1])
		if tick < 2*second {
			return
		}
		if tick%second == 0 {
			enemy := seen[tick-second*2/5]
			degrees := math.Atan2(float64(enemy.Y-me.Y), float64(enemy.X-me.X))*180/math.Pi + 20*dice.Float64() - 10
			walk, action.Aim, action.Fire = float64(dice.IntN(8))*math.Pi/4, fixed(math.Mod(degrees+360, 360)), true
		}
		action.MoveX, action.MoveY = fixed(math.Cos(walk)), fixed(math.Sin(walk))
	})
	sim := rulestest.Play(variant, seed, newcomer, brawl.Game.Bots[opponent])
	return sim.Outcome()[1].Rank > 1, time.Duration(sim.Tick()) * variant.Spec.Tick
}

func TestANewcomerCanWinTheirFirstBrawl(t *testing.T) {
	const matches = 200
	games := newSite(t, room.Options{}).Lobby().Games
	offered := games[slices.IndexFunc(games, func(game wire.Game) bool { return game.Name == "brawl" })].Bots
	for i, opponent := range offered[:2] {
		wins, lengths := 0, []time.Duration{}
		for seed := range uint64(matches) {
			won, lasted := newcomerBrawl(t, opponent, seed)
			lengths = append(lengths, lasted)
			if won {
				wins++
			}
		}
		slices.Sort(lengths)
		t.Logf("against %s: %d of %d won, and the median match lasts %v", opponent, wins, matches, lengths[matches/2])
		if i == 0 && (wins < matches/3 || lengths[matches/2] < 6*time.Second) {
			t.Errorf("%s is too hard to be offered first", opponent)
		}
	}
}
