package contest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/botarena/botarena/internal/testbrowser"
	"github.com/botarena/botarena/runner/config"
)

func fill(tab *testbrowser.Tab, name, value string) {
	tab.Await(fmt.Sprintf("document.querySelector('[name=%s]').value = %q", name, value))
}

func TestANewcomerSignsUpUploadsAndFindsTheBotOnTheLeaderboard(t *testing.T) {
	browser := testbrowser.Start(t)
	s := serve(t, cup(config.Contest{}))
	desk := browser.Open(t, s.AdminLink)
	desk.Click("button", "Sign in as admin")
	desk.Click("a", "Admin")
	desk.Click("button", "Make links")
	desk.AwaitText("h1", "Links")

	tab := browser.Open(t, desk.Text("code"))
	fill(tab, "name", "Ada & Co")
	tab.Click("button", "Sign up")
	tab.AwaitText("h1", "Your token")
	token := tab.Text("#secret")
	if cookie := testbrowser.Eval[string](tab, "document.cookie"); cookie != "" {
		t.Errorf("a script can read %q", cookie)
	}
	tab.Click("a", "Go to the contest")
	tab.Click("button", "Sign out")
	fill(tab, "token", token)
	tab.Click("button", "Sign in")
	tab.AwaitText("h2", "Upload a bot")

	file := filepath.Join(t.TempDir(), "bot.wasm")
	s.must(os.WriteFile(file, module("").Data, 0o600))
	tab.Do(chromedp.SetUploadFiles(chromedp.CSS("[name=file]:not([webkitdirectory])"), []string{file}))
	tab.Click("button", "Upload")
	tab.AwaitText(".notice", "with no fault")
	tab.Click("a", "Standings")
	tab.AwaitText("tbody tr:first-child", "Ada & Co")
}
