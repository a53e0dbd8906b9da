package starters_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/examples/starters"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/runner/config"
)

func write(t *testing.T, game rules.Ruleset, language string) (dir string, starter *starters.Starter) {
	t.Helper()
	starter, err := starters.New(game, language)
	if err != nil {
		t.Fatal(err)
	}
	dir = t.TempDir()
	for name, text := range starter.Files {
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir, starter
}

func run(t *testing.T, dir, command string) {
	t.Helper()
	words := strings.Fields(command)
	cmd := exec.Command(testenv.Program(t, words[0]), words[1:]...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
}

// strictly has the compilers refuse what they would warn of.
var strictly = map[string]string{"c": " -std=c11 -Wall -Wextra -Werror", "cpp": " -O0 -Wall -Wextra -Werror", "rust": " -D warnings", "java": " -Xlint -Werror"}

func TestEveryStarterBeatsRandomWithNoFault(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles and runs other programs, in which the race detector sees nothing")
	}
	for _, game := range builtin.Games() {
		for _, language := range starters.Languages() {
			t.Run(game.Info().Name+"/"+language, func(t *testing.T) {
				t.Parallel()
				dir, starter := write(t, game, language)
				if starter.Build != "" {
					run(t, dir, starter.Build+strictly[language])
				} else {
					testenv.Program(t, strings.Fields(starter.Run)[0])
				}
				if _, err := config.Load(filepath.Join(dir, starters.Config), builtin.Games()); err != nil {
					t.Fatal(err)
				}
				const matches = 5
				if won := wins(t, game, &process.Program{Command: strings.Fields(starter.Run), Dir: dir}, matches); 2*won < matches {
					t.Errorf("won %d of %d", won, matches)
				}
			})
		}
	}
}

func TestAJavaScriptStrategyMayBeAsync(t *testing.T) {
	dir, _ := write(t, builtin.Games()[0], "js")
	const bot = `import { play } from "./arena.mjs"; play(async () => ({ dir: "up" }));`
	cmd := exec.Command(testenv.Program(t, "node"), "--input-type=module", "-e", bot)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(`{"type":"turn","tick":0,"view":{}}`+"\n")
	if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), `"action":{"dir":"up"}`) {
		t.Errorf("%v: %s", err, output)
	}
}

func wins(t *testing.T, game rules.Ruleset, program *process.Program, matches uint64) (won uint64) {
	t.Helper()
	variant, err := game.Configure(rules.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	opponent := game.Info().Bots[game.Info().BotNames()[0]]
	pool := process.NewPool(1)
	defer pool.Close()
	for seed := range matches {
		players, seat := []arena.Player{arena.Inline(opponent), arena.Inline(opponent)}, seed%2
		players[seat] = pool.Player(program)
		result, err := arena.Run(t.Context(), arena.Match{
			Variant: variant, Seed: seed, Players: players, BotSeeds: []uint64{seed, seed},
			Limits: arena.Limits{Start: 3 * time.Minute, Move: time.Minute, Strikes: 1},
		})
		if err != nil {
			t.Fatal(err)
		}
		if record := result.Records[seat]; len(record.Faults) > 0 {
			t.Fatalf("%v\n%s", record.Faults, arena.LogText(record.Log))
		}
		if result.Standings[1-seat].Rank > 1 {
			won++
		}
	}
	return won
}

func TestGoStartersPassVetForWASI(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the compiler")
	}
	t.Setenv("GOOS", "wasip1")
	t.Setenv("GOARCH", "wasm")
	for _, game := range builtin.Games() {
		dir, _ := write(t, game, "go")
		run(t, dir, "go vet .")
	}
}
