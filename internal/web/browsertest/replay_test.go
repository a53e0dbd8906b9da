package browsertest

import (
	"encoding/binary"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/battlesnake"
	"github.com/botarena/botarena/internal/testbrowser"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/brawl"
	"github.com/botarena/botarena/rules/snake"
	"github.com/botarena/botarena/rules/tron"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/web/viewer"
)

// painted holds once the canvas has more colours than an empty board could.
const painted = `new Set(` + testbrowser.Pixels + `).size > 100`

func cup(game rules.Ruleset, first, second string) config.Tournament {
	return config.Tournament{
		Name: "cup", Seed: new(int64(1)), Game: config.Game{Rules: game}, Format: format.Config{Games: 2},
		Bots: []config.Bot{{Name: hostile, Builtin: first}, {Name: second, Builtin: second}},
	}
}

func (s *site) run(t *testing.T, tournament config.Tournament) {
	t.Helper()
	if _, err := runner.Run(t.Context(), tournament, s.runOptions()); err != nil {
		t.Fatal(err)
	}
}

func walkToAReplay(t *testing.T, s *site) {
	s.run(t, cup(tron.Game, "random", "greedy"))
	tab := s.open(t, s.url+"leaderboards")
	tab.Click(`main a[href*="tournaments/"]`, "cup")
	tab.Click(`main a[href*="/bots/"]`, hostile)
	tab.AwaitText("h1", hostile)
	tab.Click(`main a[href$="/matches/1"]`, "")
	spy(tab)
	tab.AwaitText("#verdict", "greedy wins")
	tab.AwaitText("#events", hostile+" crashed into")

	set(tab, "#scrubber", "7")
	tab.Await(`shown.to.tick === 7 && location.hash === "#t=7" && ` + painted)
	tab.AwaitText("#seats", `{"dir":`)
	tab.Do(chromedp.KeyEvent(kb.ArrowLeft), chromedp.KeyEvent(kb.ArrowLeft))
	tab.Await(`shown.to.tick === 5 && location.hash === "#t=5"`)
	tab.Do(chromedp.Reload())
	tab.AwaitText("#tick", "5 / ")

	// The board may still be finding its size, so the mouse keeps to its middle.
	repeatUntil(t, func(count int) {
		at := pointOnBoard(tab, 0.5, 0.5)
		tab.Do(chromedp.MouseEvent("mouseMoved", at[0]+float64(count%2), at[1]))
	}, tab, `document.querySelector(".coordinates:not([hidden])")?.innerText === "12, 12"`)
	tab.Do(chromedp.KeyEvent("]"))
	tab.AwaitText("#seats .outcome", "crashed into")
	tab.Do(chromedp.KeyEvent(kb.ArrowRight))
	tab.AwaitText("#seats .out", "crashed into")
}

func playBeforeTheRules(t *testing.T, s *site) {
	long := cup(snake.Game, "greedy", "strong")
	long.Game.Preset, long.Game.Options, long.Bots[1].Builtin = "party", map[string]any{"max_ticks": 3000}, "greedy"
	s.run(t, long)
	arrived := make(chan struct{})
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".wasm.gz") {
			<-arrived
		}
		s.server.Config.Handler.ServeHTTP(w, r)
	}))
	t.Cleanup(slow.Close)
	arrive := sync.OnceFunc(func() { close(arrived) })
	defer arrive()

	tab := s.open(t, strings.Replace(s.url, s.server.URL, slow.URL, 1)+"tournaments/cup/matches/1")
	spy(tab)
	tab.Await(`shown.to.tick > 2 && document.querySelector("#loading").hidden`)
	set(tab, "#scrubber", "2900")
	tab.Await(`!document.querySelector("#loading").hidden && shown.to.tick < 2900`)
	arrive()
	tab.Await(`document.querySelector("#loading").hidden && shown.to.tick === 2900 && location.hash === "#t=2900"`)
}

func showWhyABotLost(t *testing.T, s *site) {
	match, err := runner.Play(t.Context(), cup(tron.Game, "random", "greedy"), runner.Options{})
	if err != nil {
		t.Fatal(err)
	}
	fatal := match.Ticks - 1
	match.Records[0].Log = []arena.LogEntry{{Tick: fatal, Source: arena.FromStderr, Text: "looks safe"}}
	tab := s.open(t, export(t, match, "")+"#t=0")
	tab.Click("#events button", "crashed into")
	tab.Await(fmt.Sprintf(`location.hash === "#t=%d" && ["{}", "looks safe", "crashed into"].every((text) => document.querySelector("#seats li").innerText.includes(text))`, fatal))
	tab.Do(chromedp.KeyEvent(kb.End))
	tab.Await(fmt.Sprintf(`location.hash === "#t=%d"`, match.Ticks))
	// A replay that runs out by itself is not linked to its end.
	tab.Do(chromedp.KeyEvent(kb.ArrowLeft))
	tab.Click("#toggle", "")
	tab.Await(`location.hash === "" && document.querySelector("[data-mode=paused]")`)

	short := cup(snake.Game, "greedy", "strong")
	short.Game.Options = map[string]any{"max_ticks": 40}
	match, err = runner.Play(t.Context(), short, runner.Options{})
	if err != nil {
		t.Fatal(err)
	}
	tab.Do(chromedp.Navigate(export(t, match, "")))
	tab.AwaitText("#verdict", "wins at the tick limit")
	tab.Click("#events button", "was behind at the tick limit (length ")
	tab.AwaitText("#seats .outcome", "was behind at the tick limit")
}

func openAnExport(t *testing.T, s *site) {
	match, err := runner.Play(t.Context(), cup(snake.Game, "strong", "greedy"), runner.Options{})
	if err != nil {
		t.Fatal(err)
	}
	const log = "</script>" + hostile
	match.Records[0].Log = []arena.LogEntry{{Tick: 9, Source: arena.FromStderr, Text: log}}
	match.Records[1].Faults = []arena.Fault{{Tick: 9, Kind: arena.Timeout, Reason: "took too long"}}
	s.server.Close()

	tab := s.open(t, export(t, match, "")+"#t=9")
	tab.AwaitText("#seats pre", log)
	tab.AwaitText("#seats", "timeout: took too long")
	tab.Await(painted + ` && document.querySelector("#marks .fault")`)
	tab.Do(chromedp.KeyEvent(" "))
	tab.Await(`document.querySelector("#scrubber").value > 10`)
	tab.Do(chromedp.KeyEvent(kb.End))
	tab.AwaitText("#tick", fmt.Sprintf("%d / %[1]d", match.Ticks))
}

// export saves a replay as a page, and returns its URL.
func export(t *testing.T, match *replay.Replay, drawing string) string {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "match.html"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := viewer.WriteHTML(file, match, drawing); err != nil {
		t.Fatal(err)
	}
	return "file://" + file.Name()
}

func showAnEmbeddersGame(t *testing.T, plain *site) {
	sums := cup(testgame.Game, "one", "two")
	plain.run(t, sums)
	const match = "tournaments/cup/matches/1#t=3"
	tab := plain.open(t, plain.url+match)
	tab.AwaitText(".as-data", `"tick": 3`)
	tab.AwaitText("#seats", `{"add":2}`)

	const drawing = `export default {
		bounds: () => ({ x: 0, y: 0, width: 4, height: 3 }),
		draw({ to }) { window.drawn = to.tick; },
	};`
	drawn := newSite(t, plain.browser, map[string]string{"sums": drawing})
	drawn.run(t, sums)
	tab.Do(chromedp.Navigate(drawn.url + match))
	tab.Await("drawn === 3")

	played, err := runner.Play(t.Context(), sums, runner.Options{})
	if err != nil {
		t.Fatal(err)
	}
	tab.Do(chromedp.Navigate(export(t, played, drawing) + "#t=4"))
	tab.Await("drawn === 4")
}

// hasColour holds while the canvas has a patch of a colour.
func hasColour(red, green, blue byte) string {
	return fmt.Sprintf("(%s.filter((dot) => dot === %d).length > 20)", testbrowser.Pixels, binary.NativeEndian.Uint32([]byte{red, green, blue, 255}))
}

func showMarksAndColours(t *testing.T, s *site) {
	match, err := runner.Play(t.Context(), cup(snake.Game, "greedy", "strong"), runner.Options{})
	if err != nil {
		t.Fatal(err)
	}
	match.Records[0].Colour = "#12ab34"
	match.Records[0].Log = []arena.LogEntry{
		{Tick: 4, Source: battlesnake.FromShout, Text: hostile},
		{Tick: 4, Source: arena.FromMarks, Text: `{"kind":"line","x":1,"y":1,"to_x":9,"to_y":1,"colour":"#ff00ff"}` + "\n"},
	}
	tab := s.open(t, export(t, match, "")+"#t=4")
	marked := hasColour(255, 0, 255)
	tab.Await(marked + " && " + hasColour(0x12, 0xab, 0x34))
	tab.AwaitText("#seats q", hostile)
	tab.Click("#show-marks input", "")
	tab.Await("!" + marked)
	tab.Click("#show-marks input", "")
	tab.Await(marked)
	tab.Do(chromedp.KeyEvent(kb.ArrowRight))
	tab.Await("!" + marked)
}

// There are twelve colours, which five teams do not divide.
func colourManyTeams(t *testing.T, s *site) {
	variant, err := brawl.Game.Configure(rules.Settings{Players: 15, Options: map[string]any{"teams": 5, "max_players": 15, "max_ticks": 2}})
	if err != nil {
		t.Fatal(err)
	}
	match := arena.Match{Variant: variant, Players: make([]arena.Player, 15), BotSeeds: make([]uint64, 15)}
	for seat := range match.Players {
		match.Players[seat] = arena.Inline(brawl.Game.Bots["random"])
	}
	result, err := arena.Run(t.Context(), match)
	if err != nil {
		t.Fatal(err)
	}
	tab := s.open(t, export(t, replay.New(match, slices.Repeat([]string{"random"}, 15), result), ""))
	tab.AwaitText("#seats", "life")
	colours := testbrowser.Eval[[]string](tab, `[...document.querySelectorAll("#seats .swatch")].map((swatch) => getComputedStyle(swatch).backgroundColor)`)
	if teams := colours[:5]; !slices.Equal(colours, slices.Repeat(teams, 3)) || len(slices.Compact(slices.Sorted(slices.Values(teams)))) != 5 {
		t.Errorf("the seats have the colours %q", colours)
	}
}
