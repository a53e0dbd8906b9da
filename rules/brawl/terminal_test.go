//go:build !wasm

package brawl

import (
	"image"
	"testing"
	"time"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/tui"
)

// TestBrawlWithoutKeyUps plays by the real rules, a tick at a time.
func TestBrawlWithoutKeyUps(t *testing.T) {
	variant, err := Game.Configure(rules.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	sim, g := variant.New(1, rules.FirstSeats(2)), &terminal{}
	send := func(action any) {
		if status, _ := sim.Input(0); action != nil && (status != rules.Idle || sim.SetAction(0, rules.JSON.Append(nil, action), rules.JSON) != nil) {
			t.Fatalf("tick %d: a second or a bad action", sim.Tick())
		}
	}
	play := func(ticks int, keys ...rune) {
		for _, key := range keys {
			send(g.Press(key, time.Unix(1, 0).Add(time.Duration(sim.Tick())*variant.Spec.Tick)))
		}
		for range ticks {
			sim.Step()
			action, _ := g.See(sim.AppendView(nil, rules.Public, rules.JSON), true)
			send(action)
		}
	}
	moves := func(when string, x, y int) {
		t.Helper()
		if own := g.own(); int(own.MoveX/700) != x || int(own.MoveY/700) != y {
			t.Errorf("%s: moves by (%v, %v)", when, own.MoveX, own.MoveY)
		}
	}
	play(10, tui.KeyUp, tui.KeyRight)
	moves("two keys at once", 1, -1)
	play(5, tui.KeyRight)
	moves("the second repeats", 1, -1)
	play(5, tui.KeyLeft)
	moves("another key", -1, 0)
	play(30, 'x')
	moves("stopped", 0, 0)

	// The second throw is asked for during the cooldown, and waits for it.
	play(3, ' ')
	play(150, ' ')
	if enemy := g.view.Players[1]; enemy.Alive || g.own().Damage != 60 {
		t.Errorf("two throws at a standing enemy left it %d life, for %d damage", enemy.Life, g.own().Damage)
	}
}

func TestAClickThrowsAtItsPlace(t *testing.T) {
	g := &terminal{view: View{HalfSize: 10 * One, Players: []Player{{Alive: true}}}}
	below := g.Paint(image.Pt(54, 46)).Focus.Add(image.Pt(0, 15))
	if action := g.Point(below, true).(*Action); !action.Fire || action.Aim < 85*One || action.Aim > 95*One {
		t.Errorf("got %+v", action)
	}
}

func TestSpaceThrowsAtAnEnemyAndNotAtANearerPartner(t *testing.T) {
	g := &terminal{view: View{Teams: 2, Players: []Player{{Alive: true}, {Alive: true, Y: 9 * One}, {Alive: true, X: 3 * One}}}}
	if action := g.Press(' ', time.Time{}).(*Action); action.Aim < 85*One || action.Aim > 95*One {
		t.Errorf("got %+v", action)
	}
}
