package upload

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/botarena/botarena/arena/wasi"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/internal/testsandbox"
)

var engine Engine

func TestMain(m *testing.M) {
	engine = wasi.Main()
	m.Run()
}

func open(t *testing.T, config Config, engine Engine) *Store {
	t.Helper()
	store, err := Open(t.TempDir(), config, engine)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(store.Close)
	return store
}

func accept(t *testing.T, store *Store, u Upload) Verdict {
	t.Helper()
	verdict, err := store.Add(t.Context(), u)
	if err != nil || verdict.Refusal != "" {
		t.Fatalf("%+v: %v", verdict, err)
	}
	return verdict
}

func reject(t *testing.T, store *Store, u Upload, want string) Verdict {
	t.Helper()
	verdict, err := store.Add(t.Context(), u)
	if err != nil || verdict.Hash != "" || !strings.Contains(verdict.Refusal, want) {
		t.Errorf("got %.500v and %v, want %q", verdict, err, want)
	}
	if left, _ := os.ReadDir(store.cache.Path("")); len(left) > 0 {
		t.Errorf("left %v behind", left)
	}
	return verdict
}

func single(name, text string) Upload { return Upload{Name: name, Data: []byte(text)} }

// These answer each line with the next reply.
const (
	pythonBot = "import sys\r\nfor n, _ in enumerate(sys.stdin):\r\n  print('{\"tick\":%d,\"action\":{\"add\":3}}' % (n-1) if n else '{\"type\":\"ready\"}', flush=True)\r\n"
	jsBot     = `let n = -1; require("readline").createInterface({input: process.stdin}).on("line", () => {
		console.log(JSON.stringify(n < 0 ? {type: "ready"} : {tick: n, action: {add: 3}})); n++ })`
	cBot = `#include <stdio.h>
		int main(void) { char line[4096]; for (int n = -1; fgets(line, sizeof line, stdin); n++) {
			printf(n < 0 ? "{\"type\":\"ready\"}\n" : "{\"tick\":%d,\"action\":{\"add\":3}}\n", n); fflush(stdout); } }`
	shellBot = `read -r _; echo '{"type":"ready"}'; n=0; while read -r _; do echo '{"tick":'$n',"action":{"add":3}}'; n=$((n+1)); done`
)

func TestUploadsPlayOnAnotherMachine(t *testing.T) {
	for language, c := range map[string]struct {
		program string
		upload  Upload
	}{
		"python": {"python3", zipOf("mine/bot.py", "import brain", "mine/brain.py", pythonBot)},
		"js":     {"node", single("mine.js", jsBot)},
		"c":      {"cc", single("-mine.c", cBot)},
		"cpp":    {"c++", single("mine.cpp", cBot)},
		wasm:     {"", single("mine.wasm", string(testsandbox.Module("")))},
	} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			if c.program != "" {
				testsandbox.Need(t)
				testenv.Program(t, c.program)
			}
			server, worker := open(t, Config{}, engine), open(t, Config{}, engine)
			verdict := accept(t, server, c.upload)
			if again := accept(t, server, c.upload); verdict.Language != language || again != verdict {
				t.Errorf("got %+v, then %+v", verdict, again)
			}
			packed, err := server.Export(verdict.Hash)
			if err := errors.Join(err, worker.install(verdict.Hash, packed), worker.install(verdict.Hash, packed)); err != nil {
				t.Fatal(err)
			}
			play(t, worker, verdict.Hash)
		})
	}
}

func play(t *testing.T, store *Store, hash string) {
	t.Helper()
	bot, err := store.Load(t.Context(), hash)
	if err != nil {
		t.Fatal(err)
	}
	testsandbox.Play(t, testsandbox.Match(bot.Player()), "")
}

func TestGoIsBuiltFromTheWarmCache(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles Go's runtime")
	}
	testsandbox.Need(t)
	// The default warms far more, and unoptimised code compiles sooner.
	golang := defaultLanguages()["go"]
	_, tidying, _ := strings.Cut(golang.Warm[2], "&&")
	golang.Warm[2] = "go build syscall &&" + tidying
	golang.Env = append(golang.Env, "GOFLAGS=-trimpath -v '-gcflags=all=-N -l -dwarf=false'")
	store := open(t, Config{Languages: map[string]Language{"go": golang}, Limits: Limits{BuildSeconds: 600}}, nil)
	verdict := accept(t, store, single("mine.go", `package main
		import "syscall"
		func main() {
			line, reply := make([]byte, 4096), "{\"type\":\"ready\"}\n"
			for n := '0'; n < '6'; n++ {
				syscall.Read(0, line)
				syscall.Write(1, []byte(reply))
				reply = "{\"tick\":" + string(n) + ",\"action\":{\"add\":3}}\n"
			}
		}`))
	if verdict.Log != "bot\n" {
		t.Errorf("compiled %q", verdict.Log)
	}
	play(t, store, verdict.Hash)
}

// shell is a language whose upload is its own build script.
func shell(limits Limits, warm ...string) Config {
	return Config{Limits: limits, Languages: map[string]Language{"sh": {
		Extensions: []string{".sh"}, Build: []string{"sh", "{entry}"}, Run: []string{"sh", "made"}, Warm: warm,
	}}}
}

func TestFailedBuildsAreRefused(t *testing.T) {
	testsandbox.Need(t)
	store := open(t, shell(Limits{BuildMemoryMiB: 16, UnpackedMiB: 1}), engine)
	for script, want := range map[string]string{
		"head -c 50M /dev/urandom >big":                   "filled its 8 MiB of disk",
		"head -c 2M /dev/urandom >big":                    "after the build, the files come to more than 1 MiB",
		"ln -s /etc/passwd made":                          "is a link",
		"mkfifo made":                                     "is a link or a special file",
		"cd /tmp; rm -r bot; ln -s /etc bot":              "cannot be read",
		"x=$(yes | head -c 40M); sleep 30; echo $x >made": "used more than 16 MiB of memory",
	} {
		reject(t, store, single("build.sh", script), want)
	}
	log := reject(t, store, single("build.sh", `printf 'first \033[2J\n'; yes | head -c 1M; exit 3`), "the build exited with status 3").Log
	if !strings.HasPrefix(log, "first [2J\n") || len(log) > maxLog+100 {
		t.Errorf("the log has %d bytes: %.50q", len(log), log)
	}
	reject(t, open(t, shell(Limits{BuildSeconds: 1}), nil), single("build.sh", "sleep 60"), "took more than 1 s")
	reject(t, open(t, Config{}, engine), single("bot.wasm", "\x00asm oops"), "no WASI program")
}

func TestABuildCannotChangeTheCache(t *testing.T) {
	testsandbox.Need(t)
	store := open(t, shell(Limits{}, "sh", "-c", "mkdir /tmp/cache; echo clean >/tmp/cache/x"), nil)
	u := zipOf("bot.sh", "cat /tmp/cache/*; { echo bad >/tmp/cache/x; echo bad >/tmp/cache/y; } 2>/dev/null; cp text made", "text", shellBot)
	for range 2 {
		verdict := accept(t, store, u)
		if verdict.Log != "clean\n" {
			t.Errorf("the build saw %q", verdict.Log)
		}
		play(t, store, verdict.Hash)
	}
}

func TestWhatCannotRunSafelyIsRefused(t *testing.T) {
	module := single("bot.wasm", string(testsandbox.Module("")))
	reject(t, open(t, Config{}, nil), module, "must first call wasi.Main")
	reject(t, open(t, Config{Languages: map[string]Language{wasm: {Disabled: true}}}, engine), module, "on offer (c, cpp, go, js, python)")

	testsandbox.Need(t)
	for want, language := range map[string]Language{
		"bots would see":         {Locate: []string{"echo", os.TempDir()}},
		"do not work here: in t": {Probe: []string{"no-such-interpreter"}},
	} {
		language.Extensions, language.Run = []string{".x"}, []string{"x"}
		reject(t, open(t, Config{Languages: map[string]Language{"x": language}}, nil), single("bot.x", "x"), want)
	}
	t.Setenv("PATH", t.TempDir())
	reject(t, open(t, Config{}, nil), single("bot.py", pythonBot), "install the package bubblewrap")
}

func TestArtifactsAreCheckedAgainstTheirHash(t *testing.T) {
	store := open(t, Config{}, engine)
	hash := accept(t, store, single("bot.wasm", string(testsandbox.Module("")))).Hash
	packed, _ := store.Export(hash)
	if other := strings.Repeat("0", 64); store.install(other, packed) == nil || store.has(other) || store.has("..") {
		t.Error("an artifact was taken under another name")
	}
	module, _ := modulePaths(store.cache.Path(hash))
	if err := os.WriteFile(module, testsandbox.Module(testsandbox.Trap), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := store.Load(t.Context(), hash); !errors.Is(err, errMissing) {
		t.Errorf("got %v", err)
	}
	if err := store.install(hash, packed); err != nil {
		t.Fatal(err)
	}
	play(t, store, hash)
}

func TestMachineCodeRunsOnlyOnItsPlatform(t *testing.T) {
	testsandbox.Need(t)
	store, content := open(t, Config{}, nil), assemble(manifest{Language: "c", Platform: "linux/mips"}, tree{"botarena-bot": {}})
	if err := store.place(content.hash(), content, nil); err != nil {
		t.Fatal(err)
	}
	if _, err := store.Load(t.Context(), content.hash()); err == nil || !strings.Contains(err.Error(), `built for "linux/mips"`) {
		t.Errorf("got %v", err)
	}
}
