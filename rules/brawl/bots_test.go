package brawl

import (
	"math"
	"testing"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/rulestest"
)

func slow(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("plays hundreds of matches")
	}
}

func TestEachBotBeatsTheOneBelow(t *testing.T) {
	slow(t)
	for name, changes := range map[string]options{"classic": nil, "walls": {"walls": walled["walls"]}} {
		for better, worse := range map[string]string{"greedy": "random", "strong": "greedy"} {
			score := rulestest.Score(variant(t, 2, changes), Game.Bots[better], Game.Bots[worse], 400)
			t.Logf("%s: %s scores %.3f against %s", name, better, score, worse)
			if score < 0.7 {
				t.Fail()
			}
		}
	}
}

func TestEqualBotsSeldomDraw(t *testing.T) {
	slow(t)
	const matches = 100
	for name, bot := range Game.Bots {
		draws := 0
		for seed := range uint64(matches) {
			if outcome := rulestest.Play(variant(t, 2, nil), seed, bot, bot).Outcome(); outcome[0].Rank == outcome[1].Rank {
				draws++
			}
		}
		t.Logf("%s drew %d of %d against itself", name, draws, matches)
		if draws > matches/5 {
			t.Fail()
		}
	}
}

func TestNoSeatIsFavoured(t *testing.T) {
	slow(t)
	for players, matches := range map[int]int{2: 2000, 6: 900} {
		// Three and a half standard errors.
		for seat, score := range rulestest.SeatScores(variant(t, players, nil), Game.Bots["greedy"], matches) {
			if math.Abs(score-0.5) > 0.04 {
				t.Errorf("seat %d of %d scores %.3f", seat, players, score)
			}
		}
	}
}

// seated lets a bot play seat 0 of a bout, and returns the function that plays a tick.
func (b *bout) seated(bot func(rules.Seating[Config]) func(*View, *Action), seed uint64) func() []rules.Event {
	act := bot(rules.Seating[Config]{Config: b.config, Players: len(b.Players), Seed: seed})
	return func() []rules.Event {
		var view View
		var action Action
		b.Observe(0, &view)
		act(&view, &action)
		return b.step(acts(action))
	}
}

func TestRandomDoesNotThrowAtANearWall(t *testing.T) {
	throws := 0
	for seed := range uint64(100) {
		b := alone(Player{X: 14 * One})
		b.seated(newRandom, seed)()
		for _, f := range b.Fireballs {
			throws++
			if polar(f.Aim, 1000).x > 100 {
				t.Errorf("seed %d: it threw at %v degrees", seed, f.Aim)
			}
		}
	}
	if throws < 25 {
		t.Errorf("it threw only %d times", throws)
	}
}

func TestAimAllowsForDriftAndLeadsATarget(t *testing.T) {
	b := newBout(classic(), []Player{{X: -5 * One, VY: -5 * One, MoveY: -One}, {X: 5 * One, Y: -5 * One, VY: 5 * One, MoveY: One}})
	bot, enemy := newFighter(rules.Seating[Config]{Config: b.config, Players: 2}), &b.Players[1]
	b.step(acts(Action{MoveY: -One, Aim: bot.aimAt(&b.Players[0], enemy.position(), enemy.velocity()), Fire: true}))
	b.wait(35)
	equal(t, "the target's life", enemy.Life, 20)
}

func TestStrongDodges(t *testing.T) {
	for seed := range uint64(20) {
		// It cannot throw, and the fireball is coming straight at it.
		b := newBout(classic(), []Player{{Cooldown: 100}, {X: 14 * One}}, Fireball{Owner: 1, X: 9 * One, VX: -10 * One, Bounced: true})
		play := b.seated(newStrong, seed)
		for range 40 {
			same(t, "the events", play())
		}
	}
}
