package terminal

import (
	"image"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/gdamore/tcell/v2"
	"pgregory.net/rapid"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/brawl"
	"github.com/botarena/botarena/runner/room/wire"
)

func TestTextStaysHarmlessAndInItsPane(t *testing.T) {
	screen := tcell.NewSimulationScreen("UTF-8")
	if err := screen.Init(); err != nil {
		t.Fatal(err)
	}
	defer screen.Fini()
	pieces := rapid.SampledFrom([]string{"a", " ", "\x1b[2J", "\n", "\r", "\t", "\u009b", "\u202e", "\u0301", "漢", "👩‍👩‍👧", "\xff", "\a"})
	rapid.Check(t, func(t *rapid.T) {
		screen.Clear()
		out := textBox{screen, 2, 1, 10, 2}
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "text"), "")
		out.line(plain, text)
		out.wrap(plain, text)
		for i := range 20 * 5 {
			at := image.Pt(i%20, i/20)
			glyph, _, width := screen.Get(at.X, at.Y)
			outside := glyph != " " && !image.Rect(at.X, at.Y, at.X+width, at.Y+1).In(image.Rect(2, 1, 12, 3))
			if outside || strings.ContainsFunc(glyph, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
				t.Fatalf("%q at %v", glyph, at)
			}
		}
	})
}

func TestAHeldKeySteersOnce(t *testing.T) {
	g := newGame("snake", 0)
	for i, step := range []struct {
		key   rune
		sends bool
	}{{keyUp, true}, {keyUp, false}, {keyLeft, true}, {'z', false}, {keyUp, true}} {
		if sent := g.press(step.key, time.Time{}) != nil; sent != step.sends {
			t.Errorf("key %d: sent is %v", i, sent)
		}
	}
}

// TestBrawlWithoutKeyUps plays by the real rules, a tick at a time.
func TestBrawlWithoutKeyUps(t *testing.T) {
	variant, err := brawl.Game.Configure(rules.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	sim, g := variant.New(1, rules.FirstSeats(2)), &brawlGame{}
	send := func(action any) {
		if status, _ := sim.Input(0); action != nil && (status != rules.Idle || sim.SetAction(0, rules.Proto.Append(nil, action), rules.Proto) != nil) {
			t.Fatalf("tick %d: a second or a bad action", sim.Tick())
		}
	}
	play := func(ticks int, keys ...rune) {
		for _, key := range keys {
			send(g.press(key, time.Unix(1, 0).Add(time.Duration(sim.Tick())*variant.Spec.Tick)))
		}
		for range ticks {
			sim.Step()
			action, _ := g.see(sim.AppendView(nil, rules.Public, rules.Proto), true)
			send(action)
		}
	}
	moves := func(when string, x, y int) {
		t.Helper()
		if own := g.own(); int(own.MoveX/700) != x || int(own.MoveY/700) != y {
			t.Errorf("%s: moves by (%v, %v)", when, own.MoveX, own.MoveY)
		}
	}
	play(10, keyUp, keyRight)
	moves("two keys at once", 1, -1)
	play(5, keyRight)
	moves("the second repeats", 1, -1)
	play(5, keyLeft)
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
	g := &brawlGame{view: brawl.View{HalfSize: 10 * brawl.One, Players: []brawl.Player{{Alive: true}}}}
	below := g.paint(image.Pt(54, 46)).focus.Add(image.Pt(0, 15))
	if action := g.point(below, true).(*brawl.Action); !action.Fire || action.Aim < 85*brawl.One || action.Aim > 95*brawl.One {
		t.Errorf("got %+v", action)
	}
}

func TestEventsAreToldInWords(t *testing.T) {
	seats := []wire.Seat{{Name: "ann"}, {Name: "bob"}}
	for event, want := range map[wire.Event]string{
		{Kind: "wall", By: rules.Nobody}:  "ann hit a wall",
		{Kind: "trail"}:                   "ann hit their own trail",
		{Kind: "fireball", By: 1}:         "ann was knocked out by bob's fireball",
		{Kind: "novel", By: rules.Nobody}: "ann (novel)",
	} {
		if got := describe(event, seats); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestATournamentIsOfferedToWatch(t *testing.T) {
	var l lobby
	l.list(wire.Lobby{Rooms: []wire.Info{{ID: "a", Kind: wire.KindLive, Game: "tron", Title: "cup"}}})
	if got := strings.Join(strings.Fields(l.offers[0].label), " "); got != "Watch tron tournament cup" {
		t.Errorf("got %q", got)
	}
}
