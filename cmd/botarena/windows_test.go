//go:build linux && amd64

package main

import (
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/internal/testsandbox"
)

// shortTron has limits that no load on the machine can break.
const shortTron = `
[game]
name = "tron"
max_ticks = 4
[limits]
start = "5m"
first_move = "5m"
move = "5m"
`

func TestOnWindows(t *testing.T) {
	machine := startWine(t)
	t.Run("a killed run resumes", func(t *testing.T) { killAndResume(machine.in(t)) })
	t.Run("a rebuilt bot has a new version", func(t *testing.T) { rebuild(machine.in(t)) })
	t.Run("python3 is whichever Python there is", func(t *testing.T) { findPython(machine.in(t)) })
	t.Run("a fault names its cause", func(t *testing.T) { explainFaults(machine.in(t)) })
	t.Run("a contest takes a module", func(t *testing.T) { uploadModule(machine.in(t)) })
}

// awaitMatchOf reads the database while another process writes to it.
func (w wine) awaitMatchOf(bot string) {
	testenv.Await(w, "a stored match of "+bot, func() bool {
		list := w.botarena("matches")
		output := w.start(list)
		return list.Wait() == nil && strings.Contains(output(), bot)
	})
}

func killAndResume(w wine) {
	// The bot is the child of a batch file, and has to end all the same.
	w.compileBot(w.path("bots/new.exe"), "up")
	w.write("start.bat", "@bots\\new.exe\r\n")
	w.write("cup.toml", `format.games = 10
bot = [{name = "mine", command = '.\start.bat'}, {builtin = "greedy"}]`+shortTron)

	run := w.botarena("run", "cup.toml", "--cores", "1")
	run.Env = append(run.Env, `STALL=C:\starts`)
	w.start(run)
	testenv.Await(w, "the bot to hang", func() bool {
		starts, _ := os.ReadFile(w.prefix + "/drive_c/starts")
		return len(starts) >= 6
	})
	w.awaitMatchOf("mine")
	w.must(run.Process.Kill())
	testenv.Await(w, "the bot to end with botarena", func() bool { return !w.isBusy() })

	w.expect(`(?s)Resuming cup@1: [1-9] of 10.*run 1: 10 matches.* mine [^\n]* none`, w.botarena("run", "cup.toml"))
	w.expect(`10`, w.botarena("replay", "verify"))
	w.expect(``, w.botarena("admin", "backup", "copy.db"))
}

func rebuild(w wine) {
	w.compileBot(w.path(".sources/up.exe"), "up")
	w.compileBot(w.path(".sources/down.exe"), "down")
	w.compileBot(w.path("other.exe"), "left")
	// One command has another letter case than its file, and one leaves out .exe.
	w.write("cup.toml", `format.games = 2
bot = [
  {name = "mine", command = './bot', build = 'cmd /c copy /y .sources\next.exe bot.exe'},
  {name = "other", command = '.\other.exe Notes.txt'},
]`+shortTron)
	w.write("notes.txt", "")

	w.must(os.Rename(w.path(".sources/up.exe"), w.path(".sources/next.exe")))
	w.expect(`run 1: 2 matches`, w.botarena("run", "cup.toml"))
	before, err := os.Stat(w.path("bot.exe"))
	w.must(err)
	// The two programs have one size, and a copy keeps this time.
	w.must(os.Rename(w.path(".sources/down.exe"), w.path(".sources/next.exe")))
	w.must(os.Chtimes(w.path(".sources/next.exe"), before.ModTime(), before.ModTime()))
	w.expect(`(?s)bot.exe changed.*run 2: 2 matches`, w.botarena("run", "cup.toml"))
	w.expect(`mine@2`, w.botarena("bot", "history", "mine"))
	w.expect(`Changes\nother@1 .* cup@2\s*$`, w.botarena("bot", "history", "other"))
}

func findPython(w wine) {
	// This stands in for the launcher that python.org's installer brings.
	w.compileBot(w.onPath("py.exe"), "up")
	w.expect(`Wrote`, w.botarena("bot", "new", "tron"))
	w.write("cup.toml", `format.games = 2
bot = [{name = "mine", command = "python3 bot.py"}, {builtin = "greedy"}]`+shortTron)
	w.expect(` mine [^\n]* none`, w.botarena("run", "cup.toml"))
}

func explainFaults(w wine) {
	w.compileBot(w.path("crash.exe"), "nowhere")
	w.write("bot.py", "print('a script')")
	w.expect(`ended with an access violation`, w.botarena("play", "tron", `.\crash.exe`, "random", "--debug"))
	w.expect(`a script needs its interpreter`, w.botarena("play", "tron", `.\bot.py`, "random", "--debug"))
}

func uploadModule(w wine) {
	// Some installers do this, and a browser would then ignore the site's style.
	w.expect(``, w.command("wine", "reg", "add", `HKCR\.css`, "/v", "Content Type", "/d", "text/plain", "/f"))
	w.write("mine.wasm", string(testsandbox.ModuleWithAction(`{"dir":"up"}`, "")))
	w.write("cup.toml", `format = {kind = "ladder", budget = 4}
contest.open_signup = true
bot = [{builtin = "greedy"}]`+shortTron)
	log := w.start(w.botarena("serve", "cup.toml", "--listen", "127.0.0.1:0"))
	var site []string
	testenv.Await(w, "the site", func() bool {
		site = regexp.MustCompile(`open at (http://[^/]+)`).FindStringSubmatch(log())
		return site != nil
	})
	fetch := func(method, path string, form url.Values) (contentType, body string) {
		request, err := http.NewRequest(method, site[1]+path, strings.NewReader(form.Encode()))
		w.must(err)
		request.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
		response, err := http.DefaultClient.Do(request)
		w.must(err)
		defer response.Body.Close()
		text, _ := io.ReadAll(response.Body)
		return response.Header.Get("Content-Type"), string(text)
	}

	var token []string
	testenv.Await(w, "a sign-up", func() bool {
		_, answer := fetch("POST", "/api/contest/signup", url.Values{"name": {"ada"}})
		token = regexp.MustCompile(`"secret": *"([^"]+)`).FindStringSubmatch(answer)
		return token != nil
	})
	w.expect(``, w.botarena("bot", "submit", site[1], `.\mine.wasm`, "--token", token[1]))
	w.awaitMatchOf("ada")
	testenv.Await(w, "the site to show the module", func() bool {
		_, page := fetch("GET", "/tournaments/cup", nil)
		return strings.Contains(page, ">ada<")
	})
	w.expect(` ada [^\n]* none`, w.botarena("standings"))
	if contentType, _ := fetch("GET", "/assets/site.css", nil); !strings.HasPrefix(contentType, "text/css") {
		w.Errorf("the style sheet is sent as %s", contentType)
	}
}
