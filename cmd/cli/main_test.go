package cli

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/botarena/botarena/arena/wasi"
	"github.com/botarena/botarena/configs"
	"github.com/botarena/botarena/internal/testbot"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/runner/config"
)

func TestMain(m *testing.M) {
	wasi.Main()
	testbot.Main()
	testscript.Main(m, map[string]func(){"botarena": func() { Main(Options{Games: builtin.Games()}) }})
}

// TestScripts runs testdata/*.txtar, in which "status N ARGS" runs botarena and checks how it exits.
func TestScripts(t *testing.T) {
	testenv.Program(t, "python3")
	testenv.Program(t, "sqlite3")
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				if err := ts.Exec("botarena", args[1:]...); err == nil || err.Error() != "exit status "+args[0] {
					ts.Fatalf("got %v, want exit status %s", err, args[0])
				}
			},
		},
	})
}

func TestEveryExampleLoadsWhereInitWritesIt(t *testing.T) {
	testenv.Program(t, "python3")
	for _, name := range configs.Names(builtin.Games()) {
		t.Chdir(t.TempDir())
		if status := execute(t.Context(), builtin.Games(), []string{"init", name}, new(strings.Builder), os.Stderr); status != exitDone {
			t.Errorf("init %s: exit status %d", name, status)
		}
		if _, err := config.Load(name+".toml", builtin.Games()); err != nil {
			t.Error(err)
		}
	}
}

func TestImportsRunOneWay(t *testing.T) {
	const module = "github.com/botarena/botarena/"
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...")
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	// Each layer may use itself, those listed, and what is internal.
	mayUse := map[string]string{"rules": "rules docs", "arena": "arena rules", "leaderboard": "leaderboard", "runner": "runner arena rules leaderboard docs examples"}
	heavy := regexp.MustCompile(`nats-io|wazero|VictoriaMetrics|goldmark|/web\b`)
	folder := func(path string) string {
		name, _, _ := strings.Cut(strings.TrimPrefix(path, module), "/")
		return name
	}
	for line := range strings.Lines(string(output)) {
		paths := strings.Fields(line)
		allowed, layered := mayUse[folder(paths[0])]
		for _, used := range paths[1:] {
			if layered && strings.HasPrefix(used, module) && !strings.Contains(allowed+" internal", folder(used)) {
				t.Errorf("%s depends on %s", paths[0], used)
			}
			if paths[0] == module+"runner" && heavy.MatchString(used) {
				t.Errorf("whoever embeds the runner would link %s", used)
			}
		}
	}
}
