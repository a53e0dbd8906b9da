package contest_test

import (
	"context"
	"encoding/base64"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/chromedp"

	"github.com/botarena/botarena/examples/starters"
	"github.com/botarena/botarena/internal/testbrowser"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules/tron"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

var screenshots = flag.String("screenshots", "", "a `folder` in which to save the class contest's pages")

// class is a contest that is used through browsers alone.
type class struct {
	*served
	browser *testbrowser.Browser
}

func (c *class) open(url string) *testbrowser.Tab {
	trust := chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})
		return err
	})
	return c.browser.Open(c.t, url, trust)
}

// look wants a page to fit a phone and a desktop.
func (c *class) look(tab *testbrowser.Tab, name string) {
	c.t.Helper()
	for _, size := range [][2]int64{{360, 740}, {1280, 720}} {
		tab.Do(chromedp.EmulateViewport(size[0], size[1]))
		tab.Await("document.readyState == 'complete' && document.documentElement.scrollWidth <= innerWidth")
		if *screenshots != "" {
			c.must(os.WriteFile(filepath.Join(*screenshots, fmt.Sprint(name, "-", size[0], ".png")), testbrowser.Run(tab, chromedp.FullScreenshot(100)), 0o600))
		}
	}
}

// doubleClick presses a button again while the answer to the first press is on its way.
func doubleClick(tab *testbrowser.Tab, text string) {
	send(tab, text, "setTimeout(() => b.click(), 130)")
}

// send presses a form's button, and waits for the next page. A live page can show the change before that has come.
func send(tab *testbrowser.Tab, text, then string) {
	tab.Await(fmt.Sprintf(`document.readyState == "complete" &&
		[...document.querySelectorAll("button")].some((b) => b.innerText.includes(%q) && (b.click(), window.sent = true) && %s)`, text, then))
	tab.Await(`!window.sent && document.readyState == "complete"`)
}

func (c *class) choose(tab *testbrowser.Tab, field, name string, data []byte) {
	file := filepath.Join(c.t.TempDir(), name)
	c.must(os.WriteFile(file, data, 0o600))
	tab.Await("document.readyState == 'complete'")
	tab.Do(chromedp.SetUploadFiles(chromedp.CSS("[name="+field+"]:not([webkitdirectory])"), []string{file}))
}

func (c *class) upload(tab *testbrowser.Tab, name string, data []byte, version int) {
	tab.AwaitText("h2", "Upload a bot")
	c.choose(tab, "file", name, data)
	doubleClick(tab, "Upload")
	c.awaitVerdict(tab, version)
}

func (c *class) awaitVerdict(tab *testbrowser.Tab, version int) {
	tab.AwaitText("h1", fmt.Sprint("Version ", version))
	tab.AwaitText(".notice", "with no fault")
	c.look(tab, "version")
	tab.Click("a", "Back to the contest")
}

func TestAClassGoesFromInvitationToARevealedPlayoffWithBrowsersAlone(t *testing.T) {
	tournament := cup(config.Contest{
		Title: "Year 10 Tron Cup", Text: "Best bot wins **a cake**.\n\n- Work alone or in pairs.\n- Ask if you are stuck.",
		Finalists: 4, Playoff: &format.Config{BestOf: 2, TieBreaks: new(0)},
	})
	tournament.Game = config.Game{Rules: tron.Game, Players: 2, Options: map[string]any{"width": 9, "height": 7}}
	tournament.Bots, tournament.Format.Budget = []config.Bot{{Builtin: "strong"}}, 2
	c := &class{&served{t: t, tournament: tournament, database: filepath.Join(t.TempDir(), "cup.db"), proxied: true}, testbrowser.Start(t)}
	c.start()
	if languages := c.Languages(); !slices.Contains(languages, "python") || !slices.Contains(languages, "js") {
		testenv.Missing(t, "a sandbox with Python and Node")
	}

	teacher := c.open(c.AdminLink)
	doubleClick(teacher, "Sign in as admin")
	teacher.Click("a", "Admin")
	fill(teacher, "count", "2")
	doubleClick(teacher, "Make links")
	teacher.AwaitText("h1", "Links")
	c.look(teacher, "links")
	invitations := testbrowser.Eval[[]string](teacher, `[...document.querySelectorAll("code")].map((e) => e.innerText)`)
	teacher.Click("a", "Back")
	teacher.AwaitText("h2", "Roster")
	c.choose(teacher, "roster", "class.csv", []byte("Name\nCy Featherstonehaugh-Smythe\nadmin\n"))
	doubleClick(teacher, "Make accounts")
	teacher.AwaitText(".notice", "got no token: admin")
	c.look(teacher, "roster")

	// Ada takes the starter's zip, and then sends its one file alone.
	ada := c.open(invitations[0])
	ada.Allow("409")
	fill(ada, "name", "Admin")
	ada.Click("button", "Sign up")
	ada.AwaitText(".notice", "is taken")
	c.look(ada, "invitation")
	fill(ada, "name", "Ada")
	doubleClick(ada, "Sign up")
	ada.Click("a", "Go to the contest")
	ada.AwaitText(".prose strong", "a cake")
	c.look(ada, "home-new")
	zip, err := base64.StdEncoding.DecodeString(testbrowser.Eval[string](ada,
		`fetch(document.querySelector("a[href$='python.zip']").href).then((r) => r.bytes()).then((b) => btoa(String.fromCharCode(...b)))`))
	c.must(err)
	ada.Click("a", "The rules")
	ada.AwaitText("#figures", "width")
	ada.AwaitText("h2", "The view")
	c.look(ada, "rules")
	ada.Click(".prose a[href*='protocol']", "")
	ada.AwaitText("h2", "Clocks and faults")
	c.look(ada, "protocol")
	ada.Click(".crumbs a", "Tron Cup")
	c.upload(ada, "tron-python.zip", zip, 1)
	c.upload(ada, "bot.py", tronStarter(t, "python"), 2)

	// Bea uses the editor, after replacing her token.
	bea := c.open(invitations[1])
	fill(bea, "name", "Bea")
	bea.Click("button", "Sign up")
	bea.Click("a", "Go to the contest")
	bea.Click("button", "New token")
	bea.AwaitText("h1", "Are you sure?")
	doubleClick(bea, "Yes, do it")
	bea.AwaitText("h1", "Your token")
	token := bea.Text("#secret")
	c.look(bea, "token")
	bea.Do(chromedp.Reload())
	bea.AwaitText("#secret", token)
	bea.Click("a", "Go to the contest")
	bea.Click("a", "Open the editor")
	bea.Click("button", "Submit")
	c.awaitVerdict(bea, 1)

	// Cy has a token from the roster.
	cy := c.open(c.URL() + "contest")
	cy.Allow("404")
	fill(cy, "token", "wrong")
	cy.Click("button", "Sign in")
	cy.AwaitText(".notice", "That token is wrong")
	c.look(cy, "home-stranger")
	fill(cy, "token", teacher.Text("td code"))
	cy.Click("button", "Sign in")
	c.upload(cy, "bot.mjs", tronStarter(t, "js"), 1)

	ada.AwaitText("h2", "Versions")
	c.await("Ada's rank", func() bool {
		ada.Do(chromedp.Reload())
		return testbrowser.Eval[bool](ada, `document.querySelector("#rank")?.innerText.endsWith("of 4") === true`)
	})
	c.look(ada, "home-entrant")
	fill(ada, "opponent", "Bea")
	doubleClick(ada, "Play a practice match")
	ada.AwaitText(".notice", "changes no rating")
	ada.Await(`document.querySelector("iframe").contentDocument.body.innerText.includes("Bea") && document.querySelector("iframe").contentDocument.querySelector("canvas")`)
	c.look(ada, "practice")

	teacher.Click("a", "Back")
	teacher.Click("summary", "Cy F")
	c.look(teacher, "admin")
	teacher.Click("button", "Close submissions")
	teacher.AwaitText("h1", "Are you sure?")
	c.look(teacher, "confirm")
	doubleClick(teacher, "Yes, do it")
	teacher.AwaitText("h1", "Admin")
	c.await("the final table", func() bool {
		time.Sleep(200 * time.Millisecond)
		teacher.Do(chromedp.Reload())
		return strings.Contains(teacher.Text("main"), "Start the playoff")
	})
	doubleClick(teacher, "Start the playoff")
	teacher.AwaitText(".tie.next", "")
	c.look(teacher, "playoff-0")
	doubleClick(teacher, "Reveal the next tie")
	teacher.AwaitText(".headline", "Semi-finals")
	c.look(teacher, "playoff-1")
	cy.Do(chromedp.Navigate(c.URL() + "contest/playoff/1/1"))
	cy.AwaitText("main", "Semi-finals, match 1")
	cy.AwaitText("#seats", "rank")
	cy.Do(chromedp.Navigate(c.URL() + "contest/playoff"))
	if page := cy.Text("main"); strings.Contains(page, "Champion") || !strings.Contains(page, "Semi-finals") {
		t.Errorf("after one tie: %s", page)
	}
	send(teacher, "Reveal the next tie", "true")
	teacher.AwaitText(".champion", "Champion")
	c.look(teacher, "playoff-2")
	champion := teacher.Text(".champion strong")
	cy.AwaitText(".champion", champion)
	cy.Click("a", "All of the playoff's matches")
	cy.AwaitText("tbody tr:first-child", champion)
	ada.Click(".crumbs a", "Tron Cup")
	ada.AwaitText(".champion", champion)
	c.look(ada, "home-final")
}

func tronStarter(t *testing.T, language string) []byte {
	starter, err := starters.New(tron.Game, language)
	if err != nil {
		t.Fatal(err)
	}
	return starter.Files[starter.Strategy]
}
