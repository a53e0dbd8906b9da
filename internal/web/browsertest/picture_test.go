package browsertest

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/botarena/botarena/internal/testbrowser"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/runner"
)

// awaitTurn waits until a tab offers the picture of a tick to its player.
func awaitTurn(tab *testbrowser.Tab, tick int) {
	tab.Await(fmt.Sprintf(`document.querySelector("#tick").textContent === "tick %d" && document.querySelector(".turn.yours #clock").textContent`, tick))
}

// clickAt clicks with the real mouse, so far across the middle of the canvas.
func clickAt(tab *testbrowser.Tab, across float64) {
	at := testbrowser.Eval[[]float64](tab, fmt.Sprintf(`[document.querySelector("canvas").getBoundingClientRect()].flatMap(
		({ x, y, width, height }) => [x + width / 2 + (%v - 0.5) * Math.min(width, height), y + height / 2])`, across))
	tab.Do(chromedp.MouseClickXY(at[0], at[1]))
}

func takeTurnsOnAPicture(t *testing.T, s *site) {
	url := s.url + newRoom(t, s, `{"game":"drop"}`)
	ada := join(s.open(t, url), "Ada")
	ada.AwaitText("#seats", "you")
	players := []*testbrowser.Tab{ada, join(s.open(t, url), hostile)}
	players[1].AwaitText("#whose", "Ada to move")
	for tick := range 6 {
		awaitTurn(players[tick%2], tick)
		// A click on the middle and the key 4 are the same column.
		if tick < 3 {
			clickAt(players[tick%2], 0.5)
		} else {
			players[tick%2].Do(chromedp.KeyEvent("4"))
		}
	}
	awaitTurn(ada, 6)
	ada.Do(chromedp.KeyEvent("4"))
	ada.AwaitText("#illegal", testgame.FullColumn)

	ada.Do(chromedp.Reload())
	awaitTurn(ada, 6)
	ada.Do(chromedp.KeyEvent(kb.ArrowRight + kb.Enter))
	for tick := 7; tick <= 12; tick++ {
		awaitTurn(players[tick%2], tick)
		players[tick%2].Do(chromedp.KeyEvent(fmt.Sprint(1 + tick%2)))
	}
	ada.AwaitText("#seats li:first-child", "1 win")
}

func playCardsByButton(t *testing.T, s *site) {
	tab := s.open(t, s.url)
	tab.Await(`document.querySelector(".game:has([data-game=cards]) canvas")`)
	tab.Click("button", "Play cards")
	spy(tab)
	awaitTurn(tab, 0)
	tab.Click("#choices button", "Play the first <b>")
	awaitTurn(tab, 2)
	// Our four and the two that are played have faces, and the bot's four have none.
	tab.Await(`shown.to.shapes.filter((shape) => shape.kind === "card").map((card) => Number(Boolean(card.text))).join("") === "0000111111"`)
	tab.AwaitText("#caption", "points to")
}

func replayAPictureOffline(t *testing.T, s *site) {
	tournament := cup(testgame.Drop, "left", "left")
	tournament.Bots[1].Name = "twin"
	match, err := runner.Play(t.Context(), tournament, runner.Options{})
	if err != nil {
		t.Fatal(err)
	}
	tab := s.open(t, export(t, match, ""))
	// It plays at a speed to follow, and does not jump to its end.
	tab.Await(`/^[1-9] \/ 42$/.test(document.querySelector("#tick").textContent)`)
	tab.Await(`document.querySelector(".as-data").hidden && (` + hasColour(0x1c, 0x2c, 0x75) + " || " + hasColour(0x22, 0x37, 0x8a) + ")")
}
