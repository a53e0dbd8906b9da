// Package wasi runs bots that are WASI modules (preview 1), on every platform. A module
// gets stdin, stdout, stderr, a clock and seeded random numbers, and nothing else.
//
// Each runs in a child process, since only killing one stops any module for certain.
// The child is this very program, whose main function must therefore begin with [Main].
package wasi

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strconv"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/sandbox/monitor"
	"github.com/botarena/botarena/internal/store"
)

// Engine compiles and plays modules. Only [Main] gives one that works.
type Engine struct{ entered bool }

// Main must be the first call of a program's main function, or of TestMain. In a child
// process it runs the module and exits. Otherwise it returns at once.
func Main() Engine {
	if len(os.Args) == 3 && os.Args[1] == childFlag {
		os.Exit(child(os.Args[2]))
	}
	return Engine{entered: true}
}

// Compile checks a module and keeps its machine code in the folder cache, which bots must
// not be able to write to. It is quick if the code is there already. A module that
// is unfit gives an [arena.Fault], with the details in the log.
func (e Engine) Compile(ctx context.Context, pool *process.Pool, module, cache string, limits monitor.Resources, log func([]byte)) error {
	started, err := e.start(pool, job{Module: module, Cache: cache, Memory: limits.Memory}, limits, log)
	if err != nil {
		return err
	}
	return started.Wait(ctx)
}

// Player returns a player for one match: a new instance of a module that has been compiled.
func (e Engine) Player(pool *process.Pool, module, cache string, limits monitor.Resources) arena.Local {
	return monitor.Player(func(_ context.Context, seed uint64, stderr func([]byte)) (*monitor.Process, func(), error) {
		started, err := e.start(pool, job{Module: module, Cache: cache, Memory: limits.Memory, Play: true, Seed: seed}, limits, stderr)
		return started, nil, err
	})
}

// Start runs a module that is no bot, such as a game. It is compiled when it first starts.
func (e Engine) Start(pool *process.Pool, module string, limits monitor.Resources, stderr func([]byte)) (*monitor.Process, error) {
	return e.start(pool, job{Module: module, Cache: userCache(module), Disposable: true, Memory: limits.Memory, Play: true}, limits, stderr)
}

// userCache returns the folder in the user's cache for a module's machine code. It is "" for
// a user who has no cache, as a service may not, and then each process compiles the module.
func userCache(module string) string {
	dir, noCache := os.UserCacheDir()
	code, noModule := os.ReadFile(module)
	if noCache != nil || noModule != nil {
		return ""
	}
	cache, err := store.OpenCache(filepath.Join(dir, "botarena", "modules"))
	if err != nil {
		return ""
	}
	name := store.Hash(code)
	cache.Touch(name)
	cache.Sweep(true)
	return cache.Path(name)
}

func (e Engine) start(pool *process.Pool, work job, limits monitor.Resources, stderr func([]byte)) (*monitor.Process, error) {
	if !e.entered {
		return nil, errors.New("this program cannot run WASM bots: its main function must first call wasi.Main, and use the engine that it returns")
	}
	self, err := executable()
	if err != nil {
		return nil, fmt.Errorf("finding this program, to run a WASM bot: %w", err)
	}
	// The child's threads are ours; a module cannot start any.
	limits.Processes = math.MaxInt
	started, err := monitor.Start(pool, []string{self, childFlag, work.encode()}, limits, stderr)
	if err != nil {
		return nil, err
	}
	started.Explain = func(status int) error {
		return map[int]error{
			statusUnfit:   arena.Faultf(arena.Crash, "is no WASI program that can run here"),
			statusTrapped: arena.Faultf(arena.Crash, "crashed; the end of its log says how"),
			statusMemory:  limits.TooMuchMemory(),
			statusNoFiles: fmt.Errorf("cannot read the module %s, or use the folder %s for its machine code; is the disk full?", work.Module, work.Cache),
		}[status]
	}
	var meter *monitor.Meter
	if runtime.GOOS == "linux" {
		meter = &monitor.Meter{Proc: os.DirFS("/proc"), Pids: strconv.Itoa(started.Pid()), Allowance: overhead}
	}
	started.Watch(meter)
	return started, nil
}

func executable() (string, error) {
	if runtime.GOOS == "linux" {
		// This stays the same program when an upgrade replaces the file.
		return "/proc/self/exe", nil
	}
	return os.Executable()
}
