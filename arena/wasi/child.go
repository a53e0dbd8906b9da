package wasi

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"github.com/tetratelabs/wazero/sys"
)

const childFlag = "--wasi-child"

// The child's exit statuses, where it does not pass on the module's.
const (
	statusUnfit = 121 + iota
	statusTrapped
	statusMemory
)

// overhead is the memory that the child may use beyond the module's own: for the
// runtime, the machine code, tables and the call stack.
const overhead = 128 << 20

// job is what a child is asked to do.
type job struct {
	Module, Cache string
	Memory        int64
	// Play runs the module, where otherwise it is only compiled.
	Play bool
	Seed uint64
}

func (j job) encode() string {
	text, _ := json.Marshal(j) // cannot fail for these types
	return string(text)
}

func child(argument string) (status int) {
	var work job
	err := json.Unmarshal([]byte(argument), &work)
	if err == nil {
		go watchMemory(work.Memory)
		err = work.run(context.Background())
	}
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[*sys.ExitError](err); ok {
		return int(min(exit.ExitCode(), statusUnfit-1))
	}
	fmt.Fprintln(os.Stderr, err)
	if work.Play {
		return statusTrapped
	}
	return statusUnfit
}

func (j job) run(ctx context.Context) error {
	code, err := os.ReadFile(j.Module)
	if err != nil {
		return err
	}
	cache, err := wazero.NewCompilationCacheWithDir(j.Cache)
	if err != nil {
		return err
	}
	engine := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithCompilationCache(cache))
	module, err := engine.CompileModule(ctx, code)
	if err != nil {
		return err
	}
	if !j.Play {
		return checkInterface(module)
	}
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, engine); err != nil {
		return err
	}
	var seed [32]byte
	binary.LittleEndian.PutUint64(seed[:], j.Seed)
	// The wrappers keep the module from the descriptors themselves.
	config := wazero.NewModuleConfig().WithArgs("bot").WithRandSource(rand.NewChaCha8(seed)).
		WithStdin(struct{ io.Reader }{os.Stdin}).WithStdout(struct{ io.Writer }{os.Stdout}).WithStderr(struct{ io.Writer }{os.Stderr}).
		WithSysWalltime().WithSysNanotime().WithSysNanosleep()
	ctx = experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory {
		return make(linearMemory, j.Memory)
	}))
	_, err = engine.InstantiateModule(ctx, module, config)
	return err
}

func checkInterface(module wazero.CompiledModule) error {
	const advice = "build it as a command for WASI preview 1, such as with GOOS=wasip1 or --target wasm32-wasip1"
	for _, function := range module.ImportedFunctions() {
		if from, name, _ := function.Import(); from != wasi_snapshot_preview1.ModuleName {
			return fmt.Errorf("the module imports %.80q from %.80q; %s", name, from, advice)
		}
	}
	if module.ExportedFunctions()["_start"] == nil {
		return errors.New("the module has no _start function; " + advice)
	}
	return nil
}

// linearMemory is all that a module may have. The system backs only what gets touched.
type linearMemory []byte

// Reallocate ends the child at the limit, so that the fault can be named.
func (m linearMemory) Reallocate(size uint64) []byte {
	if size > uint64(len(m)) {
		os.Exit(statusMemory)
	}
	return m[:size]
}

func (linearMemory) Free() {}

// watchMemory bounds what is not linear memory, on systems where the parent cannot.
func watchMemory(limit int64) {
	debug.SetMemoryLimit(limit + overhead/2)
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for range time.Tick(10 * time.Millisecond) {
		metrics.Read(samples)
		if int64(samples[0].Value.Uint64()-samples[1].Value.Uint64()) > limit+overhead {
			os.Exit(statusMemory)
		}
	}
}
