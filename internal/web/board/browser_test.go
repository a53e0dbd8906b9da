package board

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/botarena/botarena/internal/testbrowser"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/format"
)

func TestInABrowser(t *testing.T) {
	browser := testbrowser.Start(t)
	for name, test := range map[string]func(*testing.T, *testbrowser.Browser, *site){
		"an open page follows the run":    followTheRun,
		"a page says when it is not live": sayWhenStale,
		"an update keeps the focus":       keepTheFocus,
		"a long list can be crossed":      crossAList,
		"a phone shows all that matters":  fitAPhone,
	} {
		t.Run(name, func(t *testing.T) { test(t, browser, newSite(t, rooms{"cup@1": "hall"})) })
	}
}

func followTheRun(t *testing.T, browser *testbrowser.Browser, s *site) {
	tab := browser.Open(t, s.url+"/leaderboards")
	tab.AwaitText("h2", "No tournaments yet")
	c := s.start("cup", "ann", "..")
	tab.Click(".name a", "cup")
	tab.Click(".name a", "..")
	tab.AwaitText("h2", "No such matches")

	tab.Await(`document.querySelector("[name=result]").value = "loss"`)
	c.store(c.next(0, 1), c.next(1, 0))
	tab.AwaitText(".stats", "1–0–1")
	tab.AwaitText(".matches", "win")
	// The choice made before the update is still there to be sent.
	tab.Click("button", "Filter")
	tab.Await(`location.search.includes("result=loss") && document.querySelectorAll(".matches tbody tr").length == 1`)

	const background = `getComputedStyle(document.body).backgroundColor`
	before := testbrowser.Eval[string](tab, background)
	tab.Click(".theme-toggle", "")
	tab.Click(".crumbs a", "cup")
	tab.AwaitText("h1", "cup")
	if after := testbrowser.Eval[string](tab, background); after == before {
		t.Errorf("the theme did not change, or was not kept: the background is still %s", after)
	}
	check(c.Finish(t.Context()))
	tab.AwaitText(".badge", "Finished")
}

func sayWhenStale(t *testing.T, browser *testbrowser.Browser, s *site) {
	const live = `document.querySelector(".badge.live").checkVisibility()`
	c := s.start("cup", "ann", "bob")
	tab := browser.Open(t, s.url+"/tournaments/cup")
	tab.Await(live + ` && !void getSelection().selectAllChildren(document.querySelector("h1"))`)
	c.store(c.next(0, 1))
	tab.AwaitText(".stale", "while text is selected")
	tab.Await("!" + live + ` && !void getSelection().removeAllRanges()`)
	tab.Await(live + ` && document.querySelector("#match-1")`)

	tab.Allow("Failed to load resource")
	s.server.Close()
	tab.AwaitText(".stale", "not answering")
	tab.Await("!" + live)
}

func keepTheFocus(t *testing.T, browser *testbrowser.Browser, s *site) {
	c := s.start("cup", "ann", "bob")
	c.store(c.next(0, 1), c.next(0, 1))
	tab := browser.Open(t, s.url+"/tournaments/cup")
	// The standings and every other match have a link with the same address.
	const link = `document.querySelector("#match-1 a")`
	tab.Await(`!void ` + link + `.focus()`)
	c.store(c.next(0, 1))
	tab.Await(`document.querySelector("#match-3") && document.activeElement === ` + link)
	for range recentMatches {
		c.store(c.next(0, 1))
	}
	tab.Await(`!` + link + ` && document.activeElement.id === "latest"`)
}

func crossAList(t *testing.T, browser *testbrowser.Browser, s *site) {
	c := s.start("cup", "ann", "bob")
	var matches []leaderboard.Match
	for range 90 {
		matches = append(matches, c.next(0, 1))
	}
	c.store(matches...)
	tab := browser.Open(t, s.url+"/tournaments/cup/matches")
	tab.AwaitText("#total", "90 matches")
	for _, step := range []struct {
		link  string
		first int
	}{{"Oldest", 25}, {"Newer", 50}, {"Older", 25}, {"Newest", 90}, {"Older", 65}} {
		tab.Click("a", step.link)
		tab.Await(fmt.Sprintf(`document.querySelector(".matches tbody tr").id === "match-%d"`, step.first))
	}
	tab.Await(`document.querySelector("[name=to]").value = "40"`)
	tab.Click("button", "Filter")
	tab.Await(`document.querySelector(".matches tbody tr").id === "match-40"`)
}

func fitAPhone(t *testing.T, browser *testbrowser.Browser, s *site) {
	var names []string
	for depth := range 8 {
		names = append(names, fmt.Sprint("minimax-alpha-beta-depth-", depth))
	}
	s.playFormat("final", format.Config{Kind: "knockout", BestOf: 2}, names, 1<<20)
	tab := browser.Open(t, s.url+"/tournaments/final", chromedp.EmulateViewport(360, 740))
	tab.AwaitText(".column h3", "Final")
	for what, expression := range map[string]string{
		"names are cut":            `[...document.querySelectorAll(".tie bdi, .cross tbody th a")].filter((e) => e.scrollWidth > e.clientWidth + 1)`,
		"ties are off to the side": `[...document.querySelectorAll(".tie")].filter((e) => e.getBoundingClientRect().right > innerWidth)`,
		"links are too small":      `[...document.querySelectorAll("main a")].filter((e) => ["width", "height"].some((side) => e.getBoundingClientRect()[side] < 24))`,
	} {
		if found := testbrowser.Eval[[]string](tab, expression+`.map((e) => e.outerHTML)`); len(found) > 0 {
			t.Errorf("%s: %q", what, found)
		}
	}
	for _, width := range []int64{360, 768, 1024} {
		tab.Do(chromedp.EmulateViewport(width, 740))
		broken := testbrowser.Eval[[]string](tab, `[...document.querySelectorAll("bdi")].filter((e) => {
			if (!e.textContent.startsWith("minimax")) return false;
			const word = new Range();
			word.setStart(e.firstChild, 0);
			word.setEnd(e.firstChild, "minimax".length);
			return word.getClientRects().length > 1;
		}).map((e) => e.parentElement.outerHTML)`)
		if len(broken) > 0 {
			t.Errorf("at %d px, words are broken: %q", width, broken)
		}
	}
}
