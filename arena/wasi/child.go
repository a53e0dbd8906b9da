package wasi

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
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
	// statusNoFiles is our failure, not the module's.
	statusNoFiles
)

// overhead is the memory that the child may use beyond the module's own: for the
// runtime, the machine code, tables and the call stack.
const overhead = 128 << 20

// job is what a child is asked to do.
type job struct {
	Module, Cache string
	// Disposable says that a cache which cannot be used is removed, and done without.
	Disposable bool
	Memory     int64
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
	_, noFiles := errors.AsType[*fs.PathError](err)
	switch {
	case noFiles || errors.Is(err, errNoCache):
		return statusNoFiles
	case work.Play:
		return statusTrapped
	}
	return statusUnfit
}

var errNoCache = errors.New("no cache")

func (j job) run(ctx context.Context) error {
	code, err := os.ReadFile(j.Module)
	if err != nil {
		return err
	}
	engine, module, err := compile(ctx, code, j.Cache)
	if err != nil && j.Disposable && j.Cache != "" {
		_ = os.RemoveAll(j.Cache)
		engine, module, err = compile(ctx, code, "")
	}
	if err != nil {
		return err
	}
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, engine); err != nil {
		return err
	}
	if j.Play {
		return j.play(ctx, engine, module)
	}
	if err := link(ctx, engine, module); err != nil {
		return fmt.Errorf("%w; build it as a command for WASI preview 1, such as with GOOS=wasip1 or --target wasm32-wasip1", err)
	}
	return nil
}

// compile keeps the machine code in a folder, or without one in memory.
func compile(ctx context.Context, code []byte, dir string) (engine wazero.Runtime, module wazero.CompiledModule, err error) {
	cache := wazero.NewCompilationCache()
	if dir != "" {
		cache, err = wazero.NewCompilationCacheWithDir(dir)
	}
	if err != nil {
		return nil, nil, errors.Join(errNoCache, err)
	}
	engine = wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithCompilationCache(cache))
	module, err = engine.CompileModule(ctx, code)
	return engine, module, err
}

// link finds what compiling does not: imports that are unknown or of the wrong type, and data that does not fit.
func link(ctx context.Context, engine wazero.Runtime, module wazero.CompiledModule) error {
	if start := module.ExportedFunctions()["_start"]; start == nil || len(start.ParamTypes()) > 0 {
		return errors.New("the module has no _start function that takes no arguments")
	}
	if _, err := engine.InstantiateModule(ctx, module, wazero.NewModuleConfig().WithName("").WithStartFunctions()); err != nil {
		// Only its text, so that an exit of the module is not passed on as ours.
		return fmt.Errorf("%.500s", err.Error())
	}
	return nil
}

func (j job) play(ctx context.Context, engine wazero.Runtime, module wazero.CompiledModule) error {
	var seed [32]byte
	binary.LittleEndian.PutUint64(seed[:], j.Seed)
	// The wrappers keep the module from the descriptors themselves.
	config := wazero.NewModuleConfig().WithName("").WithArgs("bot").WithRandSource(rand.NewChaCha8(seed)).
		WithStdin(struct{ io.Reader }{os.Stdin}).WithStdout(struct{ io.Writer }{os.Stdout}).WithStderr(struct{ io.Writer }{os.Stderr}).
		WithSysWalltime().WithSysNanotime().WithSysNanosleep()
	ctx = experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(func(_, most uint64) experimental.LinearMemory {
		return make(linearMemory, min(uint64(j.Memory), most))
	}))
	_, err := engine.InstantiateModule(ctx, module, config)
	return err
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
