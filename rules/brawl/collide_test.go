package brawl

import (
	"testing"

	"github.com/botarena/botarena/rules"
)

// drifting is a fireball that stands still.
func drifting(owner int32, x, y Fixed) Fireball {
	return Fireball{Owner: owner, X: x, Y: y, Bounced: true}
}

// bystander is a player out of the way.
var bystander = Player{X: -14 * One, Y: -14 * One}

func TestPlayersCollideElastically(t *testing.T) {
	type disc struct{ position, velocity vec }
	for name, test := range map[string]struct {
		a, b Player
		want [2]disc
	}{
		"equal masses trade only what lies along the line": {
			Player{VX: 4 * One, VY: One}, Player{X: 1600},
			[2]disc{{vec{-200, 0}, vec{0, 1000}}, {vec{1800, 0}, vec{4000, 0}}},
		},
		"a light one bounces off a heavy one": {
			Player{VX: 4 * One}, Player{X: 1600, Mass: 3 * One},
			[2]disc{{vec{-300, 0}, vec{-2000, 0}}, {vec{1700, 0}, vec{2000, 0}}},
		},
		"those who are parting keep their velocities": {
			Player{VX: -One}, Player{X: 1600},
			[2]disc{{vec{-200, 0}, vec{-1000, 0}}, {vec{1800, 0}, vec{}}},
		},
		"against a wall the other makes all the room": {
			Player{X: 13 * One}, Player{X: 14_500},
			[2]disc{{vec{12_500, 0}, vec{}}, {vec{14_500, 0}, vec{}}},
		},
		"on one spot each goes towards its aim": {
			Player{Aim: 90 * One}, Player{Aim: 270 * One},
			[2]disc{{vec{0, 1000}, vec{}}, {vec{0, -1000}, vec{}}},
		},
		"on one spot with one aim they part along it": {
			Player{}, Player{},
			[2]disc{{vec{-1000, 0}, vec{}}, {vec{1000, 0}, vec{}}},
		},
	} {
		b := newBout(classic(), []Player{test.a, test.b})
		b.collidePlayers()
		for seat, p := range b.Players {
			equal(t, name+": the disc", disc{p.position(), p.velocity()}, test.want[seat])
		}
	}
}

func TestWallTakesAPlayersNormalVelocity(t *testing.T) {
	c := classic()
	c.Walls = []Wall{{-One, -5 * One, One, 5 * One}}
	for p, want := range map[Player][2]vec{
		{X: 14_400, VX: 10 * One, VY: 10 * One}:              {{14_500, 360}, {0, 9000}},
		{X: -2100, VX: 10 * One, VY: -10 * One}:              {{-2000, -360}, {0, -9000}},
		{X: -14_400, Y: 14_300, VX: -10 * One, VY: 10 * One}: {{-14_500, 14_500}, {}},
	} {
		b := newBout(c, []Player{p})
		b.step()
		equal(t, "the position and velocity", [2]vec{b.Players[0].position(), b.Players[0].velocity()}, want)
	}
}

func TestFireballReflectsOffAWall(t *testing.T) {
	for velocity, want := range map[vec]vec{
		{6000, 8000}: {-6000, 8000},
		{600, 800}:   {-3000, 4000}, // At no less than half its top speed.
	} {
		ball := drifting(0, 14_490, 0)
		ball.VX, ball.VY = velocity.fixed()
		b := newBout(classic(), []Player{bystander}, ball)
		b.step()
		equal(t, "the velocity", b.Fireballs[0].velocity(), want)
		equal(t, "x", b.Fireballs[0].X, 14_500)
	}
}

func TestFireballStopsAcceleratingAtItsFirstWall(t *testing.T) {
	b := newBout(classic(), []Player{bystander}, Fireball{X: 14_490})
	b.wait(10)
	equal(t, "the velocity", b.Fireballs[0].velocity(), vec{-5000, 0})
}

func TestFireballLeavingAWallIsLeftAlone(t *testing.T) {
	c := classic()
	c.FireballRadius = 3 * One
	b := newBout(c, []Player{{X: 14_500}})
	b.step(acts(Action{Aim: 180 * One, Fire: true}))
	b.step()
	equal(t, "the velocity", b.Fireballs[0].velocity(), vec{-2400, 0})
}

func TestFireballExplodesOnAWallOnceItsLifeIsOver(t *testing.T) {
	b := newBout(classic(), []Player{bystander},
		Fireball{ID: 1, X: 14_490, Age: 124}, Fireball{ID: 2, X: 14_490, Y: 5 * One, Age: 125})
	b.step()
	same(t, "the explosions", b.Explosions, Explosion{ID: 2, X: 14_500, Y: 5 * One})
	equal(t, "the count of fireballs", len(b.Fireballs), 1)
	b.step()
	same(t, "the next tick's explosions", b.Explosions)
}

func TestFireballWoundsAndKnocksAPlayer(t *testing.T) {
	b := newBout(classic(), []Player{{Mass: 2 * One, VX: 10 * One, X: -360}, bystander}, drifting(1, 900, -1200))
	same(t, "the events", b.step(), rules.Event{Kind: eventHit, Seat: 0, By: 1})
	equal(t, "the velocity", b.Players[0].velocity(), vec{-9000, 12_000})
	same(t, "life and damage", []int32{b.Players[0].Life, b.Players[1].Damage}, 20, 30)
	same(t, "the explosions", b.Explosions, Explosion{Owner: 1, X: 900, Y: -1200})
	same(t, "the fireballs", b.Fireballs)
}

func TestFireballOnAPlayersCentreKnocksItAlongTheAim(t *testing.T) {
	ball := drifting(1, 0, 0)
	ball.Aim = 270 * One
	b := newBout(classic(), []Player{{}, bystander}, ball)
	b.step()
	equal(t, "the velocity", b.Players[0].velocity(), vec{0, -30_000})
}

func TestHitsOnOneTickAddUp(t *testing.T) {
	b := newBout(classic(), []Player{{Life: 100}, bystander}, drifting(1, One, 0), drifting(1, 0, One))
	b.step()
	equal(t, "the life", b.Players[0].Life, 40)
	equal(t, "the velocity", b.Players[0].velocity(), vec{-30_000, -30_000})
}

func TestTheNearestFireballTakesTheElimination(t *testing.T) {
	b := newBout(classic(), []Player{{}, bystander, {X: 9 * One}}, drifting(1, 1500, 0), drifting(2, -1400, 0))
	same(t, "the events", b.step(),
		rules.Event{Kind: eventHit, By: 1}, rules.Event{Kind: eventHit, By: 2}, rules.Event{Kind: eventFireball, By: 2})
	equal(t, "the loser", b.Players[0], Player{Mass: One, Out: 1})
}

func TestFireballHitsEveryoneItTouches(t *testing.T) {
	b := newBout(classic(), []Player{{X: -1500}, {X: 1500}, bystander}, drifting(2, 0, 0))
	b.step()
	same(t, "the lives", []int32{b.Players[0].Life, b.Players[1].Life}, 20, 20)
}

func TestFireballsThatMeetAllExplode(t *testing.T) {
	b := newBout(classic(), []Player{bystander},
		drifting(0, 0, 0), drifting(0, 1999, 0), drifting(0, -1999, 0), drifting(0, 0, 2000))
	b.step()
	equal(t, "the count of explosions", len(b.Explosions), 3)
	equal(t, "y of the one that only touched", b.Fireballs[0].Y, 2000)
}

func TestAPartnersFireballPassesThrough(t *testing.T) {
	b := newBout(twoTeams(), []Player{{X: -9 * One}, {X: 9 * One}, {}, {Y: 9 * One}}, drifting(0, 0, 0), drifting(0, 0, 9*One))
	b.step()
	if partner, enemy := b.Players[2], b.Players[3]; partner.Life != 50 || enemy.Life != 20 || len(b.Fireballs) != 1 {
		t.Errorf("%+v, with fireballs %+v", b.Players, b.Fireballs)
	}
}

func TestTeamsRankByTheSumOfTheirLives(t *testing.T) {
	b := newBout(twoTeams(), []Player{{X: -9 * One, Life: 30}, {X: 9 * One, Life: 50}, {Life: 30}, {Y: 9 * One, Life: 5}})
	if ranks := b.ranks(); ranks[0] != 1 || ranks[2] != 1 || ranks[1] == 1 || b.Over() {
		t.Errorf("the ranks are %v", ranks)
	}
	b.step(input{}, input{Status: rules.Left}, input{}, input{Status: rules.Left})
	if !b.Over() {
		t.Error("one team is left, and the match goes on")
	}
}
