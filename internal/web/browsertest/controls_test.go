package browsertest

import (
	"context"
	_ "embed"
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/botarena/botarena/internal/testbrowser"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/rules/tron"
)

//go:embed testdata/slow-line.js
var slowLine string

func predictOnASlowLine(t *testing.T, s *site) {
	tab := s.open(t, s.url)
	for _, game := range builtin.Games() {
		variant, err := game.Configure(rules.Settings{})
		if err != nil {
			t.Fatal(err)
		}
		view := variant.New(1, rules.FirstSeats(2)).AppendView(nil, rules.Public, rules.JSON)
		trials := fmt.Sprintf("slowLine(%q, %s, %s, %d)", variant.Game, variant.Config, view, variant.Spec.Tick.Milliseconds())
		if wrong := testbrowser.Eval[[]string](tab, slowLine+trials); len(wrong) > 0 {
			t.Errorf("%s: %q", variant.Game, wrong)
		}
	}
}

//go:embed testdata/slow-bots.js
var slowBots string

func waitForSlowBots(t *testing.T, s *site) {
	variant, err := tron.Game.Configure(rules.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	view := variant.New(1, rules.FirstSeats(2)).AppendView(nil, rules.Public, rules.JSON)
	if ahead := testbrowser.Eval[int](s.open(t, s.url), slowBots+fmt.Sprintf("slowBots(%s, %s)", variant.Config, view)); ahead > 1 {
		t.Errorf("the bike was drawn %d cells ahead of the match", ahead)
	}
}

// pointOnBoard returns the x and y of the window that are at shares of the board's width and height.
func pointOnBoard(tab *testbrowser.Tab, across, down float64) []float64 {
	return testbrowser.Eval[[]float64](tab, fmt.Sprintf(
		`[document.querySelector("canvas").getBoundingClientRect()].flatMap((box) => [box.x + box.width * %v, box.y + box.height * %v])`, across, down))
}

// drag puts a finger on the board, and moves it by some pixels.
func drag(tab *testbrowser.Tab, across, down, dx, dy float64) (lift func()) {
	at := pointOnBoard(tab, across, down)
	touch := func(kind input.DispatchTouchEventType, points ...*input.TouchPoint) {
		tab.Do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
			_, err := chromedp.Call(ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: append([]*input.TouchPoint{}, points...)})
			return err
		}))
	}
	touch("touchStart", &input.TouchPoint{X: at[0], Y: at[1]})
	touch("touchMove", &input.TouchPoint{X: at[0] + dx, Y: at[1] + dy})
	return func() { touch("touchEnd") }
}

// alone starts a round that one person can play for as long as they like.
func alone(t *testing.T, s *site, game, preset string) *testbrowser.Tab {
	t.Helper()
	tab := s.browser.Open(t, s.url, chromedp.EmulateViewport(360, 640, chromedp.EmulateTouch))
	tab.Click("#new-room", "")
	set(tab, "[name=game]", game)
	set(tab, "[name=preset]", preset)
	tab.Click("dialog button", "Create")
	tab.Click("#overlay button", "Start")
	spy(tab)
	tab.Await("window.shown?.to.tick > 0")
	return tab
}

func playByTouch(t *testing.T, s *site) {
	tab := alone(t, s, "brawl", "classic")
	lift := drag(tab, 0.25, 0.5, 60, 0)
	tab.Await("shown.to.players[0].move_x === 1")
	lift()
	tab.Await(`shown.to.players[0].move_x === 0 && !document.querySelector(".stick")`)
	drag(tab, 0.75, 0.5, 0, 60)
	tab.Await("shown.to.fireballs.some((ball) => ball.aim === 90)")

	// A snake starts along a row, so only a swipe sends it down.
	tab = alone(t, s, "snake", "party")
	repeatUntil(t, func(int) { drag(tab, 0.5, 0.3, 0, 60)() }, tab, `shown.to.snakes[0].heading === "down"`)
}
