package browsertest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/botarena/botarena/internal/testbrowser"
)

// runCode puts a program in the editor, after the line that imports the arena, and runs it.
func runCode(tab *testbrowser.Tab, code string) {
	set(tab, "#code", "import { play, mark } from \"./arena.mjs\";\n"+code)
	tab.Click("#run", "")
}

func writeABot(t *testing.T, s *site) {
	tab := s.open(t, s.url)
	tab.Click("main a", "Write a bot")
	tab.Await(`document.querySelector("#code").value.includes("A tron bot")`)
	tab.Click("#run", "Run")
	tab.Await(`document.querySelector("#scrubber").value > 3`)
	if notes := tab.Text("#notes"); strings.Contains(notes, "Error") {
		t.Errorf("the starter says %s", notes)
	}
	spy(tab)

	// New code takes over the seat.
	runCode(tab, `play((view) => {
		console.log("`+hostile+`", { width: view.width });
		mark({ kind: "cell", x: 1, y: 2 });
		return { turn: "left" };
	});`)
	tab.AwaitText("#notes", hostile+` {"width":`)
	tab.Await(`shown.marks.flat()[0].y === 2`)
	tab.AwaitText("#notes", "The round is over")

	runCode(tab, "\nplay(() => nothing);")
	tab.AwaitText("#notes", "Line 3: ReferenceError")
	tab.Allow("SyntaxError")
	runCode(tab, "let 1;")
	tab.AwaitText("#notes", "Line 2: SyntaxError")
	runCode(tab, "for (;;);")
	tab.AwaitText("#notes", "endless loop")
	tab.Await(`!document.querySelector("iframe")`)

	tab.Do(chromedp.Reload())
	tab.Await(`document.querySelector("#code").value.endsWith("for (;;);")`)
}

func sendABotIntoARoom(t *testing.T, s *site) {
	host := s.open(t, s.url)
	host.Click("#new-room", "")
	host.Click("#creation button", "Create room")
	host.Await(`document.querySelector("#share a").search`)
	host.AwaitText("#seats", "1 free seat") // of a duel's two
	author := s.open(t, testbrowser.Eval[string](host, `document.querySelector("#share a").href`))
	author.Click("#run", "Run")
	host.AwaitText("#seats", "My bot")
	author.Click("#stop", "")
	host.Await(`!document.querySelector("#seats").innerText.includes("My bot")`)
}

func keepABotInItsSandbox(t *testing.T, s *site) {
	var requests atomic.Int32
	outside := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer outside.Close()
	tab := s.open(t, s.url+"editor")
	tab.Allow("Content Security Policy")
	tab.Await(`document.querySelector("#code").value`)
	runCode(tab, fmt.Sprintf(`const [site, outside] = [%q, %q];
		const attempts = [
			() => fetch(site + "api/rooms", { mode: "no-cors" }),
			() => fetch(outside, { mode: "no-cors" }),
			() => import(outside),
			() => importScripts(outside),
			() => new Promise((onopen, onerror) => Object.assign(new WebSocket(outside.replace("http", "ws")), { onopen, onerror })),
			() => indexedDB.open("any"),
			() => document.cookie,
		];
		const outcomes = await Promise.allSettled(attempts.map(async (attempt) => attempt()));
		console.log(origin, outcomes.filter(({ status }) => status === "rejected").length, "refused");`, s.url, outside.URL))
	tab.AwaitText("#notes", "refused")
	if notes := tab.Text("#notes"); !strings.Contains(notes, "null 7 refused") || requests.Load() > 0 {
		t.Errorf("%d requests got out, and the bot says %s", requests.Load(), notes)
	}
}
