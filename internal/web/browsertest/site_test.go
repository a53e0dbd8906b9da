// Package browsertest tries the whole site in Chromium, as its visitors use it.
package browsertest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/botarena/botarena/internal/testbrowser"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/room"
	"github.com/botarena/botarena/runner/web"
)

// hostile would throw an error, which fails the test, if it were ever taken for markup.
const hostile = `<img src=x onerror=x()>`

// site is served under a sub-path, and nothing is served outside that.
type site struct {
	*web.Site
	browser *testbrowser.Browser
	server  *httptest.Server
	// url ends in a slash.
	url      string
	database string
}

func newSite(t testing.TB, browser *testbrowser.Browser, drawings map[string]string) *site {
	t.Helper()
	database := filepath.Join(t.TempDir(), "site.db")
	ledger, err := leaderboard.Open(t.Context(), database)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ledger.Close() })
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	url := server.URL + "/some/arena/"
	handler, err := web.New(web.Options{Ledger: ledger, Drawings: drawings, Options: room.Options{
		Games: append(builtin.Games(), testgame.Game, testgame.Drop, testgame.Cards), URL: url,
		Timing: room.Timing{Countdown: 200 * time.Millisecond, Pause: 200 * time.Millisecond, Away: time.Hour, Stuck: time.Hour},
	}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(handler.Stop)
	mux.Handle("/some/arena/", http.StripPrefix("/some/arena", handler))
	return &site{handler, browser, server, url, database}
}

// open opens a page in a small window, which is cheap to draw.
func (s *site) open(t testing.TB, url string) *testbrowser.Tab {
	t.Helper()
	return s.browser.Open(t, url, chromedp.EmulateViewport(640, 360))
}

func (s *site) runOptions() runner.Options { return runner.Options{Database: s.database} }

// spy keeps the last moment that a tab has drawn in window.shown.
func spy(tab *testbrowser.Tab) {
	tab.Await(`document.querySelector(".player[data-mode]")`)
	testbrowser.Eval[bool](tab, `import(new URL(document.documentElement.dataset.root + "viewer/board-canvas.js", location)).then(({ BoardCanvas }) => {
		const draw = BoardCanvas.prototype.draw;
		BoardCanvas.prototype.draw = function (drawing, moment) { draw.call(this, drawing, moment); window.shown = moment; };
		return true;
	})`)
}

// set gives a field a value as a visitor would.
func set(tab *testbrowser.Tab, selector, value string) {
	tab.Await(fmt.Sprintf(`[document.querySelector(%q)].some((field) => {
		field.value = %q;
		return ["input", "change"].every((type) => field.dispatchEvent(new Event(type)));
	})`, selector, value))
}

func TestSite(t *testing.T) {
	browser := testbrowser.Start(t)
	for _, test := range []struct {
		name string
		run  func(*testing.T, *site)
	}{
		{"play by keyboard while watched", playByKeyboard},
		{"make a room, reload and reconnect", keepASeat},
		{"predict on a slow line", predictOnASlowLine},
		{"wait for slow bots", waitForSlowBots},
		{"play by touch", playByTouch},
		{"play in a tournament", playInATournament},
		{"walk to a replay and scrub it", walkToAReplay},
		{"play a replay before its rules come", playBeforeTheRules},
		{"show why a bot lost", showWhyABotLost},
		{"open an export offline", openAnExport},
		{"show an embedder's game", showAnEmbeddersGame},
		{"take turns on a picture", takeTurnsOnAPicture},
		{"play cards by button", playCardsByButton},
		{"replay a picture offline", replayAPictureOffline},
		{"show marks and colours", showMarksAndColours},
		{"colour many teams", colourManyTeams},
		{"hear of a forfeit", hearOfAForfeit},
		{"come back from a stall", comeBackFromAStall},
		{"keep a place in the queue", keepAPlaceInTheQueue},
		{"sit out a round that one left", sitOutARoundThatOneLeft},
		{"see the board and controls on a phone", seeTheBoardOnAPhone},
		{"write a bot", writeABot},
		{"read syntax errors", readSyntaxErrors},
		{"keep code safe", keepCodeSafe},
		{"blame the right party", blameTheRightParty},
		{"send a bot into a room", sendABotIntoARoom},
		{"follow turns from the editor", followTurnsFromTheEditor},
		{"keep a bot in its sandbox", keepABotInItsSandbox},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(t, newSite(t, browser, nil)) })
	}
}
