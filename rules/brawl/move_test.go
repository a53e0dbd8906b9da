package brawl

import (
	"math"
	"testing"

	"github.com/botarena/botarena/rules"
)

func TestMoveIsCutToLengthOne(t *testing.T) {
	for move, want := range map[vec]vec{
		{300, -400}:                    {300, -400},
		{3000, -4000}:                  {600, -800},
		{math.MaxInt32, 0}:             {1000, 0},
		{math.MinInt32, math.MinInt32}: {-707, -707},
	} {
		b := alone(Player{})
		b.step(acts(Action{MoveX: Fixed(move.x), MoveY: Fixed(move.y)}))
		equal(t, "the held move", vecOf(b.Players[0].MoveX, b.Players[0].MoveY), want)
	}
}

func TestWithNoActionMoveAndAimStayAndNothingIsThrown(t *testing.T) {
	b := alone(Player{})
	b.step(acts(Action{MoveY: One, Aim: -450 * One, Fire: true}))
	b.wait(20)
	p := b.Players[0]
	same(t, "the move and aim", []Fixed{p.MoveX, p.MoveY, p.Aim}, 0, One, 270*One)
	equal(t, "the count of fireballs", len(b.Fireballs), 1)
}

func TestPlayerAcceleratesByMoveOverMass(t *testing.T) {
	for mass, want := range map[Fixed]vec{One: {480, -640}, 4 * One: {120, -160}} {
		b := alone(Player{Mass: mass, MoveX: 600, MoveY: -800})
		b.step()
		equal(t, "the velocity", b.Players[0].velocity(), want)
		equal(t, "the position", b.Players[0].position(), want.scaled(40, 1000))
	}
}

func TestPlayerHoldsTopSpeedAndCanStillTurn(t *testing.T) {
	b := alone(Player{MoveX: One})
	b.wait(20)
	equal(t, "the velocity", b.Players[0].velocity(), vec{5000, 0})
	b.step(acts(Action{MoveY: One}))
	equal(t, "the velocity in a turn", b.Players[0].velocity(), vec{4936, 789})
}

func TestPlayerSlowsWithNoMoveOrAboveTopSpeed(t *testing.T) {
	for p, want := range map[Player]vec{
		{VX: 3 * One, VY: -One}:     {2700, -900},
		{VX: -30 * One, MoveY: One}: {-27_000, 0},
		{VX: 12}:                    {10, 0},
		{VX: 11}:                    {},
		{VX: -9, VY: 9}:             {-8, 8}, // It is the speed that stops, not each axis.
	} {
		b := alone(p)
		b.step()
		equal(t, "the velocity", b.Players[0].velocity(), want)
	}
}

func TestFireballStartsAtItsThrowerWithItsVelocity(t *testing.T) {
	b := alone(Player{X: One, VX: 5 * One})
	b.Tick = 7
	b.step(acts(Action{MoveX: One, Aim: 90 * One, Fire: true}))
	// The thrower has moved 0.2 first, and the fireball moves on the tick of its throw.
	same(t, "the fireballs", b.Fireballs, Fireball{ID: 7, X: 1400, Y: 48, VX: 5 * One, VY: 1200, Aim: 90 * One, Age: 1})
}

func TestFireballAcceleratesUpToTopSpeed(t *testing.T) {
	b := alone(Player{})
	b.step(acts(Action{Aim: 180 * One, Fire: true}))
	for tick := Fixed(1); tick < 20; tick++ {
		equal(t, "vx", b.Fireballs[0].VX, -min(1200*tick, 10*One))
		b.step()
	}
}

func TestFireballKeepsAFasterThrowersSpeed(t *testing.T) {
	b := alone(Player{VX: 20 * One})
	b.step(acts(Action{Fire: true}))
	b.wait(3)
	equal(t, "the velocity", b.Fireballs[0].velocity(), vec{18_000, 0})
}

func TestOneFireballEveryThirteenTicks(t *testing.T) {
	b := alone(Player{})
	var ids []int32
	for range 30 {
		b.step(acts(Action{Fire: true}))
	}
	for _, f := range b.Fireballs {
		ids = append(ids, f.ID)
	}
	same(t, "the ticks of the throws", ids, 0, 13, 26)
}

func TestFireballPassesThroughItsThrowerForThirteenTicks(t *testing.T) {
	b := newBout(classic(), []Player{{}}, drifting(0, One, 0))
	b.wait(13)
	equal(t, "the life after 13 ticks", b.Players[0].Life, 50)
	same(t, "the events of the 14th", b.step(), rules.Event{Kind: eventHit, Seat: 0, By: 0})
	equal(t, "the damage dealt", b.Players[0].Damage, 0)
}

func TestFireballBurnsOutAtTwiceItsLife(t *testing.T) {
	b := newBout(classic(), []Player{{}}, drifting(0, 9*One, 0))
	b.wait(249)
	equal(t, "the count after 249 ticks", len(b.Fireballs), 1)
	b.step()
	equal(t, "the count after 250 ticks", len(b.Fireballs)+len(b.Explosions), 0)
}
