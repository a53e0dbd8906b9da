package wasi_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/wasi"
	"github.com/botarena/botarena/internal/sandbox/monitor"
	"github.com/botarena/botarena/internal/testsandbox"
)

var (
	engine wasi.Engine
	limits = monitor.Resources{Memory: 32 << 20, Output: 1 << 20}
)

func TestMain(m *testing.M) {
	engine = wasi.Main()
	m.Run()
}

func compile(t *testing.T, engine wasi.Engine, code []byte) (player func() arena.Match, log string, err error) {
	t.Helper()
	pool, module, cache := testsandbox.Pool(t), filepath.Join(t.TempDir(), "bot.wasm"), t.TempDir()
	if err := os.WriteFile(module, code, 0o600); err != nil {
		t.Fatal(err)
	}
	err = engine.Compile(t.Context(), pool, module, cache, limits, func(text []byte) { log += string(text) })
	return func() arena.Match { return testsandbox.Match(engine.Player(pool, module, cache, limits)) }, log, err
}

func doing(t *testing.T, instructions string) func() arena.Match {
	t.Helper()
	match, log, err := compile(t, engine, testsandbox.Module(instructions))
	if err != nil {
		t.Fatal(err, log)
	}
	return match
}

func TestEachFaultIsNamed(t *testing.T) {
	for name, c := range map[string]struct{ instructions, reason string }{
		"has no files": {testsandbox.NoFolder, ""},
		"traps":        {testsandbox.Trap, "crashed"},
		"grows":        {testsandbox.Grow, "used more than 32 MiB of memory"},
		"floods":       {"\x03\x40" + testsandbox.LogRandom + "\x0c\x00\x0b", "wrote more than 1 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testsandbox.Play(t, doing(t, c.instructions)(), c.reason)
		})
	}
}

func TestEndlessRecursionIsACrash(t *testing.T) {
	// The stack's own bound and the child's memory limit are close, so either may end it.
	result, err := arena.Run(t.Context(), doing(t, testsandbox.Recurse)())
	if err != nil {
		t.Fatal(err)
	}
	if fault := result.Records[0].Verdict(); fault == nil || fault.Kind != arena.Crash || fault.Tick != 1 {
		t.Errorf("got %+v", fault)
	}
}

func TestAnEndlessLoopTimesOut(t *testing.T) {
	match := doing(t, testsandbox.Spin)()
	match.Limits.Move, match.Limits.FirstMove = 100*time.Millisecond, time.Minute
	testsandbox.Play(t, match, "gave no answer")
}

func TestRandomNumbersFollowTheBotsSeed(t *testing.T) {
	next := doing(t, testsandbox.LogRandom)
	drawn := func(seed uint64) string {
		match := next()
		match.BotSeeds[0] = seed
		return arena.LogText(testsandbox.Play(t, match, "").Log)
	}
	if first := drawn(7); first != drawn(7) || first == drawn(8) {
		t.Errorf("seed 7 gave %q, then %q, and seed 8 %q", first, drawn(7), drawn(8))
	}
}

func TestAGamesMachineCodeIsKeptForItsNextStart(t *testing.T) {
	home, module := t.TempDir(), filepath.Join(t.TempDir(), "game.wasm")
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, home)
	}
	cache, err := os.UserCacheDir()
	if err := errors.Join(err, os.WriteFile(module, testsandbox.Module(""), 0o600)); err != nil {
		t.Fatal(err)
	}
	play := func() (kept []string) {
		started, err := engine.Start(testsandbox.Pool(t), module, limits, func([]byte) {})
		if err != nil {
			t.Fatal(err)
		}
		defer started.Close()
		if err := started.Write([]byte("{}")); err != nil {
			t.Fatal(err)
		} else if _, err := started.Read(); err != nil {
			t.Fatal(err)
		}
		kept, _ = filepath.Glob(filepath.Join(cache, "botarena", "modules", "*", "*", "*"))
		return kept
	}
	first, second := play(), play()
	if len(first) != 1 || len(second) != 1 {
		t.Fatalf("the cache held %q, and then %q", first, second)
	}
	// Damaged code is dropped, and made again.
	if err := os.Truncate(first[0], 0); err != nil {
		t.Fatal(err)
	}
	if dropped, again := play(), play(); len(dropped) != 0 || len(again) != 1 {
		t.Errorf("the damaged cache held %q, and then %q", dropped, again)
	}
	// A service may have no home.
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, "")
	}
	play()
}

func TestUnfitModulesAreRefused(t *testing.T) {
	good := testsandbox.Module("")
	for want, code := range map[string][]byte{
		"no _start function": bytes.Replace(good, []byte("_start"), []byte("_other"), 1),
		"preview9":           bytes.Replace(good, []byte("preview1"), []byte("preview9"), 1),
		"fd_reap":            bytes.Replace(good, []byte("fd_read"), []byte("fd_reap"), 1),
		"signature mismatch": bytes.Replace(good, []byte("random_get"), []byte("fd_readdir"), 1),
		"section":            good[:len(good)/2],
	} {
		_, log, err := compile(t, engine, code)
		if _, fault := errors.AsType[*arena.Fault](err); !fault || !strings.Contains(log, want) {
			t.Errorf("got %v and %q, want %q", err, log, want)
		}
	}
}

// FuzzCompile checks that any file is either refused as unfit, or is a module that can start.
func FuzzCompile(f *testing.F) {
	f.Add(testsandbox.Module(testsandbox.NoFolder))
	f.Add([]byte("\x00asm\x01\x00\x00\x00\x01\x05\xff\xff\xff\xff\x0f")) // four billion types
	f.Fuzz(func(t *testing.T, code []byte) {
		next, log, err := compile(t, engine, code)
		if _, refused := errors.AsType[*arena.Fault](err); refused {
			return
		} else if err != nil {
			t.Fatal(err, log)
		}
		match := next()
		match.Limits.Start, match.Limits.Move = time.Second, time.Second
		result, err := arena.Run(t.Context(), match)
		if err != nil {
			t.Fatal(err)
		}
		record := result.Records[0]
		if fault, log := record.Verdict(), arena.LogText(record.Log); fault != nil && strings.HasPrefix(fault.Reason, "crashed") && !strings.Contains(log, "wasm stack trace") && !strings.Contains(log, "stack overflow") {
			t.Errorf("it failed before it ran: %s", log)
		}
	})
}

func TestOurOwnFilesAreNotTheModulesFault(t *testing.T) {
	pool, dir := testsandbox.Pool(t), t.TempDir()
	module := filepath.Join(dir, "bot.wasm")
	_, missing := arena.Run(t.Context(), testsandbox.Match(engine.Player(pool, module, dir, limits)))
	if err := os.WriteFile(module, testsandbox.Module(""), 0o600); err != nil {
		t.Fatal(err)
	}
	noCache := engine.Compile(t.Context(), pool, module, module, limits, func([]byte) {})
	for _, err := range []error{missing, noCache} {
		if _, fault := errors.AsType[*arena.Fault](err); err == nil || fault || !strings.Contains(err.Error(), module) {
			t.Errorf("got %v", err)
		}
	}
}

func TestAnEngineMustComeFromMain(t *testing.T) {
	if _, _, err := compile(t, wasi.Engine{}, testsandbox.Module("")); err == nil || !strings.Contains(err.Error(), "wasi.Main") {
		t.Errorf("got %v", err)
	}
}
