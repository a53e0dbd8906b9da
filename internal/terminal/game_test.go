package terminal

import (
	"image"
	"maps"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/gdamore/tcell/v2"
	"pgregory.net/rapid"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/rules/snake"
	"github.com/botarena/botarena/rules/tui"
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
	g := snake.Game.Assets.Terminal(0)
	for i, step := range []struct {
		key   rune
		sends bool
	}{{tui.KeyUp, true}, {tui.KeyUp, false}, {tui.KeyLeft, true}, {'z', false}, {tui.KeyUp, true}} {
		if sent := g.Press(step.key, time.Time{}) != nil; sent != step.sends {
			t.Errorf("key %d: sent is %v", i, sent)
		}
	}
}

func TestEventsAreToldInWords(t *testing.T) {
	phrases := map[string]string{}
	for _, game := range builtin.Games() {
		maps.Copy(phrases, game.Info().Assets.Events)
	}
	seats := []wire.Seat{{Name: "ann"}, {Name: "bob"}}
	for event, want := range map[wire.Event]string{
		{Kind: "wall", By: rules.Nobody}:  "ann hit a wall",
		{Kind: "trail"}:                   "ann hit their own trail",
		{Kind: "fireball", By: 1}:         "ann was knocked out by bob's fireball",
		{Kind: "novel", By: rules.Nobody}: "ann (novel)",
	} {
		if got := describe(event, seats, phrases); got != want {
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
