package wasi_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/sandbox/monitor"
)

// The engine is what wasi.Main returned, as the first thing that the program did.
func ExampleEngine_Compile() {
	pool := process.NewPool(0)
	defer pool.Close()
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	module := filepath.Join(dir, "empty.wasm")
	err = os.WriteFile(module, []byte("\x00asm\x01\x00\x00\x00"), 0o600)
	if err == nil {
		err = engine.Compile(context.Background(), pool, module, dir, monitor.Resources{Memory: 256 << 20, Output: 1 << 20}, func([]byte) {})
	}
	fmt.Println("it", err)
	// Output: it is no WASI program that can run here
}
