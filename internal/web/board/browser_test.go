package board

import (
	"testing"

	"github.com/botarena/botarena/internal/testbrowser"
)

func TestAnOpenPageFollowsTheRun(t *testing.T) {
	browser, s := testbrowser.Start(t), newSite(t, nil)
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
