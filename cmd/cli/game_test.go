//go:build linux

package cli

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/botarena/botarena/examples/connect4"
	"github.com/botarena/botarena/internal/testbrowser"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/internal/testsandbox"
)

// must runs botarena to its end, and returns its stdout.
func (f folder) must(args ...string) string {
	f.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(f.Context(), "botarena", args...)
	cmd.Dir, cmd.Stderr = f.dir, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		f.Fatalf("%v: %v\n%s%s", args, err, stdout, &stderr)
	}
	return string(stdout)
}

// newConnectFour copies the example, and adds cup.toml with the given tables.
func newConnectFour(t *testing.T, tables string) folder {
	testenv.Program(t, "python3")
	t.Parallel()
	f := folder{t, t.TempDir()}
	if err := os.CopyFS(f.dir, connect4.Files); err != nil {
		t.Fatal(err)
	}
	f.write("cup.toml", tables+"\n[limits]\nmove = '9m'\nstart = '9m'\ngame = '9m'\n[game]\nprogram = 'python3 connect4.py'\nfiles = ['connect4.py']\n"+
		"[[bot]]\nbuiltin = 'random'\n[[bot]]\nname = 'mine'\ncommand = 'python3 bot.py'\nfiles = ['bot.py']")
	return f
}

func TestANewGameInEachLanguageIsShortAndSound(t *testing.T) {
	for language, file := range map[string]string{"python": "mine.py", "js": "mine.mjs", "go": "mine.go"} {
		t.Run(language, func(t *testing.T) {
			testenv.Program(t, map[string]string{"python": "python3", "js": "node", "go": "go"}[language])
			t.Parallel()
			f := folder{t, t.TempDir()}
			f.must("game", "new", "mine", "--lang", language)
			if lines := strings.Count(f.read(file), "\n"); lines == 0 || lines >= 100 {
				t.Errorf("%s has %d lines", file, lines)
			}
			f.must("game", "check")
			f.write("mine.toml", f.read("mine.toml")+"[limits]\nmove = '9m'")
			f.must("run", "mine.toml")
			if faults := f.query("matches", "--fault", "any", "--format", "jsonl"); faults != "" || f.matches() == "" {
				t.Errorf("the matches with faults are %q", faults)
			}
		})
	}
}

func TestAGameCanBeAModule(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles Go for WASI")
	}
	t.Parallel()
	f := folder{t, t.TempDir()}
	f.must("game", "new", "mine", "--lang", "go")
	f.write("cup.toml", "[game]\nprogram = 'mine.wasm'\nbuild = 'env GOOS=wasip1 GOARCH=wasm go build -o mine.wasm mine.go'\n"+
		"[format]\ngames = 2\n[[bot]]\nbuiltin = 'random'\n[[bot]]\nname = 'other'\nbuiltin = 'random'")
	f.must("run", "cup.toml", "--concurrency", "1")
	if shown := f.must("replay", "show", "2"); !strings.Contains(shown, "X") {
		t.Error(shown)
	}
}

func TestWorkersPlayAProgramAsTheCoordinatorDoes(t *testing.T) {
	f := newConnectFour(t, "seed = 5\n[format]\ngames = 6\nopening = 1")
	f.must("game", "check", "connect4.toml")
	f.must("run", "cup.toml")
	local := f.must("replay", "export", "6", "--format", "replay")
	coordinator := f.start("run", "cup.toml", "--fresh", "--concurrency", "0", "--workers", freeAddresses(t, 1)[0])
	f.startWorker(f.awaitLog(`botarena worker (\S+)\n`), "afar")
	f.finish(coordinator)
	inputs := func(replay string) string {
		_, rest, _ := strings.Cut(replay, `"inputs":"`)
		return rest[:strings.IndexByte(rest, '"')]
	}
	if remote := f.must("replay", "export", "cup@2/6"); inputs(remote) != inputs(local) {
		t.Errorf("here:\n%s\non the worker:\n%s", local, remote)
	}
}

func TestAContestOfAProgramKeepsItsRulesFromUploadToPlayoff(t *testing.T) {
	testsandbox.Need(t)
	f := newConnectFour(t, "name = 'cup'\n[format]\nkind = 'ladder'\n[contest]\nfinals = '1s'\n[contest.playoff]\nentrants = 2")
	serve := f.start("serve", "cup.toml", "--listen", "127.0.0.1:0")
	page := f.awaitLog(`(http://\S+/contest)/join/`)
	f.write("connect4.py", "raise SystemExit('half edited')")
	f.expectAnswer(http.DefaultClient, page+"/starters/python.zip", "", http.StatusOK, "bot.py")
	if rules := f.expectAnswer(http.DefaultClient, page+"/manual/games/connect4.md", "", http.StatusOK, "columns"); strings.Contains(rules, "unfrozen") {
		t.Errorf("the options include the program's version: %s", rules)
	}
	for _, name := range []string{"ada", "bob"} {
		f.write("teams.csv", "Team\n"+name+"\n")
		_, token, _ := strings.Cut(f.must("admin", "roster", "teams.csv"), name+",")
		if verdict := f.must("bot", "submit", page, "bot.py", "--token", token); !strings.Contains(verdict, "with no fault") {
			t.Fatal(verdict)
		}
		testenv.Await(t, "a rated match", func() bool { return f.query("matches", "--bot", name, "--format", "jsonl") != "" })
	}
	f.must("admin", "close")
	f.awaitLog(`(the standings are final)`)
	f.must("admin", "playoff")
	f.must("admin", "publish")
	f.awaitLog(`(the playoff is public)`)
	_ = serve.Process.Signal(os.Interrupt)
	f.finish(serve)
}

func TestAPersonPlaysAProgramAndMayTryAgain(t *testing.T) {
	f := newConnectFour(t, "")
	play := f.start("play", "program:python3 connect4.py", "human", "random", "--set", "rows=4", "--set", "columns=4", "--listen", "127.0.0.1:0")
	person := f.visit(f.awaitLog(`you to connect to (\S+)\n`))
	var heard string
	for message, err := person.Read(); err == nil; message, err = person.Read() {
		heard += string(message)
		var frame struct {
			Tick   int
			Acting []int
			View   struct{ Legal []json.RawMessage }
		}
		_ = json.Unmarshal(message, &frame)
		switch {
		case strings.Contains(string(message), "choose a column that has room"):
			_ = person.Write([]byte(`{"tick":0,"action":{"column":0}}`))
		case !slices.Equal(frame.Acting, []int{0}):
		case frame.Tick == 0:
			_ = person.Write([]byte(`{"tick":0,"action":{"column":4}}`))
		default:
			_ = person.Write(fmt.Appendf(nil, `{"tick":%d,"action":%s}`, frame.Tick, frame.View.Legal[0]))
		}
	}
	f.finish(play)
	for _, want := range []string{"choose a column that has room", `{"kind":"disc","y":3,"colour":"seat0"}`, `"phase":"results"`} {
		if !strings.Contains(heard, want) {
			t.Errorf("no %s in %s", want, heard)
		}
	}
}

func TestAnExportOfAProgramPlaysWithoutIt(t *testing.T) {
	f := newConnectFour(t, "[format]\ngames = 2")
	browser := testbrowser.Start(t)
	f.must("run", "cup.toml")
	f.write("connect4.py", "raise SystemExit(1)")
	f.must("export", "--to", "site")
	tab := browser.Open(t, "file://"+f.dir+"/site/replay.html?match=1")
	tab.Await(`document.querySelector("#scrubber").max >= 7`)
	tab.Await(`new Set(` + testbrowser.Pixels + `).size > 2`)
}

func TestAProgramWithPartnersIsCheckedPlayedAndExported(t *testing.T) {
	f := newConnectFour(t, "")
	f.write("pairs.py", `import json, sys
for line in sys.stdin:
    message = json.loads(line)
    reply = {
        "describe": {"name": "pairs", "min_players": 4, "teams": 2},
        "new": {"state": {"legal": [{}]}, "acting": [0]},
        "step": {"state": {}, "acting": [], "scores": [0, 1, 2, 0]},
    }
    print(json.dumps(reply[message["type"]]), flush=True)`)
	f.write("pairs.toml", "[limits]\ngame = '9m'\n[game]\nprogram = 'python3 pairs.py'\nteams = [['a', 'b'], ['b', 'a']]\n"+
		"[[bot]]\nname = 'a'\nbuiltin = 'random'\n[[bot]]\nname = 'b'\nbuiltin = 'random'")
	if report := f.must("game", "check", "pairs.toml"); strings.Count(report, "ok ") != 5 {
		t.Error(report)
	}
	f.must("run", "pairs.toml")
	f.must("export", "--to", "site")
	tab := testbrowser.Start(t).Open(t, "file://"+f.dir+"/site/replay.html?match=1")
	tab.Await(`["a + b v b + a", "b + a v a + b"].includes(document.querySelector("aside h1").innerText)`)
}
