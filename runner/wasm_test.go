package runner_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/botarena/botarena/arena/wasi"
	"github.com/botarena/botarena/internal/testsandbox"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
)

// moduleEngine is set before TestMain runs, since a child that runs a module must get no further.
var moduleEngine = wasi.Main()

func TestAModuleIsABotWhoseVersionIsItsFile(t *testing.T) {
	path, options := filepath.Join(t.TempDir(), "bot.wasm"), scratch(t)
	tournament := cup(t, 2, config.Bot{Name: "module", Wasm: path}, always("one", 1))
	write := func(module []byte) {
		if err := os.WriteFile(path, module, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write([]byte("#!/bin/sh"))
	if _, err := runner.Run(t.Context(), tournament, options); err == nil || !strings.Contains(err.Error(), "wasi.Main") {
		t.Errorf("without an engine: %v", err)
	}
	tournament.Engine = moduleEngine
	_, err := runner.Run(t.Context(), tournament, options)
	if _, ok := errors.AsType[*bot.StartError](err); !ok {
		t.Errorf("a script was taken for a module: %v", err)
	}
	for run, instructions := range []string{"", testsandbox.NoFolder} {
		write(testsandbox.Module(instructions))
		if s, err := runner.Run(t.Context(), tournament, options); err != nil || s.Run != run+1 || s.Rows[0].Name != "module" || s.Rows[0].Wins != 2 {
			t.Errorf("%+v, %v", s, err)
		}
	}
}

func TestASingleMatchLeavesNoModuleBehind(t *testing.T) {
	path, temporary := filepath.Join(t.TempDir(), "bot.wasm"), t.TempDir()
	tournament := cup(t, 2, config.Bot{Name: "module", Wasm: path}, always("one", 1))
	tournament.Engine = moduleEngine
	t.Setenv("TMPDIR", temporary)
	if err := os.WriteFile(path, testsandbox.Module(""), 0o600); err != nil {
		t.Fatal(err)
	}
	if match, err := runner.Play(t.Context(), tournament, runner.Options{}); err != nil || match.Standings[0].Rank != 1 {
		t.Errorf("%+v, %v", match, err)
	}
	if left, _ := os.ReadDir(temporary); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}
