package browsertest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/botarena/botarena/internal/testbrowser"
	"github.com/botarena/botarena/internal/testenv"
)

// code is what the editor's box shows.
const code = `document.querySelector("#code").shadowRoot.querySelector(".cm-content").innerText`

// paste replaces the code as a visitor would.
func paste(tab *testbrowser.Tab, text string) {
	tab.Await(code)
	tab.Await(fmt.Sprintf(`[document.querySelector("#code").shadowRoot.querySelector(".cm-content")].every((box) => {
		const clipboardData = new DataTransfer();
		clipboardData.setData("text/plain", %q);
		box.dispatchEvent(new KeyboardEvent("keydown", { key: "a", ctrlKey: true }));
		box.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
		return true;
	})`, text))
}

// runCode puts a program in the editor, after the line that imports the arena, and runs it.
func runCode(tab *testbrowser.Tab, program string) {
	paste(tab, "import { play, mark } from \"./arena.mjs\";\n"+program)
	tab.Click("#run", "")
}

func writeABot(t *testing.T, s *site) {
	tab := s.open(t, s.url)
	tab.Click("main a", "Write a bot")
	tab.Await(code + `.includes("A tron bot")`)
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
	runCode(tab, "for (;;);")
	tab.AwaitText("#notes", "endless loop")
	tab.Await(`!document.querySelector("iframe")`)

	tab.Do(chromedp.Reload())
	tab.Await(code + `.endsWith("for (;;);")`)
}

func readSyntaxErrors(t *testing.T, s *site) {
	tab := s.open(t, s.url+"editor")
	for program, want := range map[string]string{
		"function choose(view) {\n  if (view) {\n    return {};\n}\nplay(choose);": "Line 3: SyntaxError: the { on this line is never closed",
		"play(() => {\n":                     "Line 2: SyntaxError: the { on this line is never closed",
		"\n\nlet x = ;":                      "Line 4: SyntaxError: Unexpected token",
		"});\n(() => {":                      "Line 2: SyntaxError: Unexpected token",
		"\n\n\nimport fs from 'node:fs';":    "Line 5: SyntaxError: A bot in the editor can import only",
		"import { ply } from './arena.mjs';": "Line 2: SyntaxError: ./arena.mjs has only { play, mark, metric }",
		"import {\n  mark as draw,\n} from './arena.mjs';\nimport * as all from './arena.mjs';\nexport const same = all.mark === draw;\nthrow new Error(same);": "Line 7: Error: true",
	} {
		runCode(tab, program)
		tab.AwaitText("#notes", want)
	}
}

func keepCodeSafe(t *testing.T, s *site) {
	first := s.browser.Open(t, s.url+"editor?game=snake", chromedp.EmulateViewport(667, 320))
	first.Await(code + ` && document.querySelector("#code").offsetHeight > 150`)
	second := first.Sibling(s.url + "editor?game=snake")
	second.Await(code)
	paste(first, "// my work")
	second.Await(code + ` === "// my work"`)

	first.Allow("404")
	first.Do(chromedp.Navigate(s.url + "editor?game=snake&room=gone"))
	first.AwaitText("#notes", "That room has closed")
	first.Await(code + ` === "// my work"`)
	first.AwaitText("#against", "against")

	folder := t.TempDir()
	first.DownloadTo(folder)
	first.Click("#download", "")
	testenv.Await(t, "the download", func() bool {
		saved, _ := os.ReadFile(filepath.Join(folder, "bot.mjs"))
		return string(saved) == "// my work"
	})
}

func blameTheRightParty(t *testing.T, s *site) {
	line := newLine(t, s, 0)
	tab := s.open(t, line.url+"editor")
	runCode(tab, `play(() => new Promise((resolve) => setTimeout(resolve, 400, {})));`)
	tab.AwaitText("#notes", "it was too slow. A tick lasts 100 ms")
	tab.Allow("WebSocket")
	tab.Allow("Failed to load")
	line.cut()
	tab.AwaitText("#notes", "The connection to the server was lost")
	tab.Click("#run", "Run")
	tab.AwaitText("#refusal", "The server cannot be reached")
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

func followTurnsFromTheEditor(t *testing.T, s *site) {
	room := newRoom(t, s, `{"game":"drop"}`)
	join(s.open(t, s.url+room), "Ada").AwaitText("#seats", "you")
	tab := s.open(t, s.url+"editor?room="+path.Base(room))
	tab.Click("#run", "Run")
	tab.AwaitText("#whose", "to move")
	tab.AwaitText("#clock", ":")
	tab.Click("#stop", "")
	tab.Await(`!document.querySelector("#whose").textContent && !document.querySelector("#clock").textContent`)

	// One game's caption does not stay under the next game's board.
	tab.Do(chromedp.Navigate(s.url + "editor?game=cards"))
	tab.Click("#run", "Run")
	tab.AwaitText("#caption", "points")
	tab.Click("#stop", "")
	set(tab, "#game", "tron")
	tab.Click("#run", "Run")
	tab.Await(`!document.querySelector("#caption").textContent`)
}

func keepABotInItsSandbox(t *testing.T, s *site) {
	var requests atomic.Int32
	outside := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer outside.Close()
	tab := s.open(t, s.url+"editor")
	tab.Allow("Content Security Policy")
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
