package version_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/version"
)

type tree = map[string]string

const binary = "\x7fELF\x00"

// write makes files. Binaries and #! scripts get their run bit.
func write(t testing.TB, dir string, files tree) string {
	t.Helper()
	for name, text := range files {
		path, mode := filepath.Join(dir, name), os.FileMode(0o644)
		if strings.HasPrefix(text, binary) || strings.HasPrefix(text, "#!") {
			mode = 0o755
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), mode)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// empty makes a tree of empty files from their names between spaces.
func empty(names string, more ...tree) tree {
	files := tree{}
	for name := range strings.FieldsSeq(names) {
		files[name] = ""
	}
	for _, m := range more {
		maps.Copy(files, m)
	}
	return files
}

func command(t testing.TB, line string) config.Bot {
	t.Helper()
	words, err := config.SplitCommand(line)
	if err != nil {
		t.Fatal(err)
	}
	return config.Bot{Name: line, Command: words}
}

// plan is made without checks, so that the tests need none of the programs that they name.
func plan(dir string, bots ...config.Bot) *config.Plan {
	return &config.Plan{
		Tournament: config.Tournament{Dir: dir, File: filepath.Join(dir, "cup.toml"), Bots: bots},
		Variant:    &rules.Variant{Game: "tron", Version: 1},
	}
}

func first(t testing.TB, plan *config.Plan) version.Manifest {
	t.Helper()
	manifests, err := version.Of(plan)
	if err != nil {
		t.Fatal(err)
	}
	return manifests[0]
}

func wantFiles(t *testing.T, m version.Manifest, names string) {
	t.Helper()
	got, want := slices.Sorted(maps.Keys(m.Files)), slices.Sorted(strings.FieldsSeq(names))
	if !slices.Equal(got, want) {
		t.Errorf("files are\n%v, want\n%v", got, want)
	}
}

// clutter is what runs and tools leave in a folder.
func clutter() tree {
	return empty("cup.toml botarena.db botarena.db-wal botarena.db-shm botarena.db.lock results.csv match-7.replay bot.log "+
		".git/hook.py __pycache__/x.py node_modules/x/index.js target/gen.rs build/gen.c env/pyvenv.cfg env/lib/x.py",
		tree{"ledger": "SQLite format 3\x00"})
}

func TestWhatACommandNames(t *testing.T) {
	for _, c := range []struct {
		command string
		files   tree
		want    string
	}{
		{"./bot", empty("bot.c other.py", tree{"bot": binary}), "bot"},
		{"bin/go", empty("main.go", tree{"bin/go": binary}), "bin/go"},
		{"installed --level 3", empty("a.py installed/x"), ""},
		{"python3 -u bot.py", empty("bot.py util.py lib/deep/x.py page.js notes.md data.csv"), "bot.py util.py lib/deep/x.py"},
		{"/usr/bin/env python3.12 bots/a.py", empty("bots/a.py bots/util.py plot.py"), "bots/a.py bots/util.py"},
		{"env/bin/python bot.py", empty("bot.py", tree{"env/bin/python": binary}), "bot.py"},
		{"env MODEL=net.onnx python3 bot.py", empty("bot.py net.onnx"), "bot.py net.onnx"},
		{"uv run bot.py", empty("bot.py pyproject.toml uv.lock run/notes"), "bot.py pyproject.toml"},
		{"python3 bot", empty("bot util.py x.js"), "bot util.py"},
		{"./bot", empty("util.py x.js", tree{"bot": "#!/usr/bin/env python3\n"}), "bot util.py"},
		{"python3 -m pkg", empty("pkg/__main__.py pkg/ai.py util.py"), "pkg/__main__.py pkg/ai.py util.py"},
		{"python3 -m pkg.bots.one", empty("pkg/bots/one.py pkg/ai.py"), "pkg/bots/one.py pkg/ai.py"},
		{"python3 a/bot.py", empty("common/x.py else/y.py", tree{"a/bot.py": `sys.path.append("../common")`}), "a/bot.py common/x.py"},
		{"node a/bot.js", empty("lib/x.js lib/y.js", tree{"a/bot.js": `require("../lib/x")`}), "a/bot.js lib/x.js"},
		{"node dist/bot.js", empty("dist/bot.js dist/ai.js bot.ts"), "dist/bot.js dist/ai.js"},
		{"npm start", empty("package.json package-lock.json bot.ts bot.js lib.js dist/x.js a.py"), "package.json bot.ts lib.js"},
		{"cargo run --release", empty("Cargo.toml Cargo.lock src/main.rs a.py"), "Cargo.toml src/main.rs"},
		{"cargo run --manifest-path r/Cargo.toml -- weights.bin", empty("r/Cargo.toml r/src/main.rs x.rs weights.bin"), "r/Cargo.toml r/src/main.rs weights.bin"},
		{"go run .", empty("go.mod main.go main_test.go ai/ai.go run/notes"), "go.mod main.go ai/ai.go"},
		{"go run ./mybot", empty("ai/ai.go ai/unused/x.go other/main.go", tree{
			"go.mod": "module example.org/m\n", "mybot/main.go": `import "example.org/m/ai"`,
		}), "go.mod mybot/main.go ai/ai.go"},
		{"make run", empty("Makefile bot.c bot.h Bot.class", tree{"bot": binary}), "Makefile bot.c bot.h"},
		{"java -jar bot.jar", empty("bot.jar Bot.java other.jar"), "bot.jar"},
		{"java -cp out:lib/x.jar Bot", empty("out/Bot.class lib/x.jar"), "out/Bot.class lib/x.jar"},
		{"java Bot", empty("Bot.class Bot.java"), "Bot.class"},
		{`sh -c "javac Bot.java && java Bot"`, empty("Bot.class Bot.java"), "Bot.java"},
		{`sh -c "gcc bot.c -o bot && ./bot"`, empty("bot.c bot.h", tree{"bot": binary}), "bot.c bot.h"},
		{`sh -c "go build && exec ./bot"`, empty("main.go", tree{"bot": binary}), "main.go"},
		{`bash -lc 'cd "my" && X=1 python3 bot.py p.json 2>a.txt | tee b.txt'`, empty("bot.py my/bot.py my/p.json my/a.txt my/b.txt"), "my/bot.py my/p.json"},
		{"a/run.sh", empty("a/w.bin a/x.py a/y.txt z.py", tree{
			"a/run.sh": "#!/bin/sh\n# not y.txt\nexec \"$(dirname \"$0\")/engine\" \\\n $HERE/w.bin /dev/stdin\n./run.sh\n", "a/engine": binary,
		}), "a/run.sh a/engine a/w.bin a/x.py"},

		{"python3 bot.py weights.bin --params=p.json --load state.bin", empty("bot.py weights.bin p.json state.bin"), "bot.py weights.bin p.json state.bin"},
		{"python3 bot.py --log x.txt --logfile=y.txt -o z.bin --save weights.bin", empty("bot.py x.txt y.txt z.bin weights.bin"), "bot.py"},
		{"python3 bot.py bot.log stats.json out.txt errLog.txt results.csv ledger cup.toml", empty("bot.py stats.json out.txt errLog.txt"), "bot.py"},
		{"python3 --trace stats.py layout.json", empty("stats.py layout.json"), "stats.py layout.json"},
		{"python3 bot.py --model m --home . --log-dir l replays", empty("bot.py m/a.bin m/train.log l/1.txt replays/1.json x.txt"), "bot.py m/a.bin"},
	} {
		t.Run(c.command, func(t *testing.T) {
			dir := write(t, write(t, t.TempDir(), clutter()), c.files)
			wantFiles(t, first(t, plan(dir, command(t, c.command))), c.want)
		})
	}
}

func TestAnotherEntrantCountsOnlyIfMentioned(t *testing.T) {
	for source, want := range map[string]string{
		"a = 1  # move away from a wall\n": "",
		"import os, a\n":                   "a.py",
		"from a import think\n":            "a.py",
		"from . import (\n  x,\n  a,\n)\n": "a.py",
		"try: import a\n":                  "a.py",
		`importlib.import_module("a")`:     "a.py",
		`os.system("python3 a.py")`:        "a.py",
		"import c\n":                       "c.py a.py",
		"from rival.ai import think\n":     "rival/ai.py",
	} {
		t.Run(source, func(t *testing.T) {
			dir := write(t, t.TempDir(), empty("a.py util.py rival/main.py rival/ai.py", tree{"b.py": source, "c.py": "import a"}))
			m := first(t, plan(dir, command(t, "python3 b.py"), command(t, "python3 a.py"), command(t, "python3 c.py"), command(t, "python3 rival/main.py")))
			wantFiles(t, m, "b.py util.py "+want)
		})
	}
}

func TestEntrantsBehindALauncherAreApart(t *testing.T) {
	dir := write(t, t.TempDir(), empty("launch.py a.py b.py", tree{"a.sh": "python3 a.py", "b.sh": "python3 b.py"}))
	wantFiles(t, first(t, plan(dir, command(t, "python3 launch.py b.py"), command(t, "python3 launch.py a.py"))), "launch.py b.py")
	wantFiles(t, first(t, plan(dir, command(t, "sh b.sh"), command(t, "sh a.sh"))), "b.sh b.py launch.py")
}

func TestAProjectKeepsAFileThatIsAlsoAnEntry(t *testing.T) {
	dir := write(t, t.TempDir(), empty("main.go rival/main.go"))
	wantFiles(t, first(t, plan(dir, command(t, "go run ."), command(t, "go run main.go"), command(t, "go run ./rival"))), "main.go")
}

func TestFilesOverride(t *testing.T) {
	dir := write(t, filepath.Join(t.TempDir(), "odd [name]"), clutter())
	write(t, dir, empty("bot.py util.py x.txt data/stats.json data/deep/a.csv book.db"))
	const all = "bot.py util.py data/stats.json data/deep/a.csv"
	for files, want := range map[string]string{
		"": "", "bot.py book.db cup.toml": "bot.py book.db", "*.py data": all, ".": all, "*": all,
	} {
		t.Run(files, func(t *testing.T) {
			bot := command(t, "python3 bot.py --log x.txt")
			bot.Files = append([]string{}, strings.Fields(files)...)
			wantFiles(t, first(t, plan(dir, bot)), want)
		})
	}
}

func TestTheDailyLoop(t *testing.T) {
	dir := write(t, t.TempDir(), tree{"bot.py": "1", "old.py": "1"})
	bot := command(t, "python3 bot.py --log moves.txt")
	before := first(t, plan(dir, bot))

	write(t, dir, empty("moves.txt", clutter()))
	if m := first(t, plan(dir, bot)); m.Hash() != before.Hash() || m.Changes(before) != nil {
		t.Errorf("a run changed the version: %v", m.Changes(before))
	}

	write(t, dir, tree{"bot.py": "2", "util.py": ""})
	if err := os.Remove(filepath.Join(dir, "old.py")); err != nil {
		t.Fatal(err)
	}
	bot.Command, bot.Version = []string{"python3", "bot.py", "a b"}, "v2"
	after := first(t, plan(dir, bot))
	want := []string{
		"the command changed from `python3 bot.py --log moves.txt` to `python3 bot.py \"a b\"`",
		`the version label changed from "" to "v2"`, "bot.py changed", "util.py was added", "old.py was removed",
	}
	if got := after.Changes(before); !slices.Equal(got, want) {
		t.Errorf("changes are %q, want %q", got, want)
	}
}

func TestACloneHasTheSameVersion(t *testing.T) {
	fixed := write(t, t.TempDir(), tree{"weights.bin": "1"})
	bot := command(t, "python3 ../bots/bot.py '"+filepath.Join(fixed, "weights.bin")+"'")
	here := write(t, t.TempDir(), tree{"cups/cup.toml": "", "bots/bot.py": "a\nb\n"})
	there := write(t, filepath.Join(t.TempDir(), "deeper"), tree{"cups/cup.toml": "", "bots/bot.py": "a\r\nb\r\n"})
	a, b := first(t, plan(filepath.Join(here, "cups"), bot)), first(t, plan(filepath.Join(there, "cups"), bot))
	if len(a.Files) != 2 || a.Hash() != b.Hash() {
		t.Errorf("%v became %v", a.Files, b.Files)
	}
}

func TestEveryDifferenceIsHashedToldAndStored(t *testing.T) {
	manifests := []version.Manifest{
		{Kind: "go"}, {Kind: "connect"}, {Kind: "connect", Label: "2"},
		{Kind: "builtin", Builtin: "a", Game: "tron", GameVersion: 1},
		{Kind: "builtin", Builtin: "b", Game: "tron", GameVersion: 1},
		{Kind: "builtin", Builtin: "a", Game: "snake", GameVersion: 1},
		{Kind: "builtin", Builtin: "a", Game: "tron", GameVersion: 2},
		{Kind: "command", Command: []string{"a b"}},
		{Kind: "command", Command: []string{"a", "b"}},
		{Kind: "command", Command: []string{"a", "b", ""}},
		{Kind: "command", Command: []string{"a", "b"}, Files: tree{"x": "1"}},
		{Kind: "command", Command: []string{"a", "b"}, Files: tree{"x": "2"}},
		{Kind: "command", Command: []string{"a", "b"}, Files: tree{"y": "1"}},
	}
	var stored []version.Manifest
	encoded, err := json.Marshal(manifests)
	if err := errors.Join(err, json.Unmarshal(encoded, &stored)); err != nil {
		t.Fatal(err)
	}
	for i, a := range manifests {
		for j, b := range stored {
			if (a.Hash() == b.Hash()) != (i == j) || (a.Changes(b) == nil) != (i == j) {
				t.Errorf("%+v and %+v: hashes %s and %s, changes %q", a, b, a.Hash(), b.Hash(), a.Changes(b))
			}
		}
	}
}

// Ratings are stored by version, so a release must not change how one is hashed.
func TestTheHashIsFrozen(t *testing.T) {
	dir := write(t, t.TempDir(), tree{"bot.py": "pass\n"})
	for want, bot := range map[string]config.Bot{
		"b7aba59912b6": {Builtin: "strong"},
		"1256e87ca7b2": command(t, "python3 bot.py"),
	} {
		if got := first(t, plan(dir, bot)).Hash(); got != want {
			t.Errorf("%+v has version %s, want %s", bot, got, want)
		}
	}
}

func TestLinksAreFollowedButNotInCircles(t *testing.T) {
	dir := write(t, t.TempDir(), empty("a/bot.py common/x.py"))
	for link, target := range (tree{"a/lib": "../common", "a/again": ".", "a/broken.py": "nowhere"}) {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Skip("no links here:", err)
		}
	}
	wantFiles(t, first(t, plan(dir, command(t, "python3 a/bot.py"))), "a/bot.py a/lib/x.py")
}

func manyScripts(t testing.TB, count int) (dir string, bots []config.Bot) {
	files := tree{"util.py": "import os\n"}
	for i := range count {
		name := fmt.Sprintf("bot%d.py", i)
		files[name] = "import util\n"
		bots = append(bots, command(t, "python3 "+name))
	}
	return write(t, t.TempDir(), files), bots
}

func TestTooManyFilesSuggestsListingThem(t *testing.T) {
	if testing.Short() {
		t.Skip("writes ten thousand files")
	}
	dir, bots := manyScripts(t, 10_000)
	_, err := version.Of(plan(dir, bots[0]))
	if _, ok := errors.AsType[*config.Error](err); !ok || !strings.Contains(err.Error(), "more than 10000 files; list its files") {
		t.Errorf("error is %v", err)
	}
	bots[0].Files = []string{"bot0.py"}
	wantFiles(t, first(t, plan(dir, bots[0])), "bot0.py")
}

func BenchmarkTwoThousandBotsInOneFolder(b *testing.B) {
	dir, bots := manyScripts(b, 2000)
	for b.Loop() {
		first(b, plan(dir, bots...))
	}
}
