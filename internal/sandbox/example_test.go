package sandbox_test

import (
	"context"
	"fmt"

	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/sandbox"
	"github.com/botarena/botarena/internal/sandbox/cell"
)

// This has no checked output, since many machines have no sandbox.
func Example() {
	ctx, pool := context.Background(), process.NewPool(0)
	defer pool.Close()
	box, err := sandbox.New(ctx, pool)
	if err == nil {
		err = box.Run(ctx, sandbox.Spec{
			Command: []string{"ls", "/"},
			Limits:  cell.Limits{Memory: 64 << 20, Disk: 1 << 20, Output: 1 << 20, Processes: 8},
		}, func(text []byte) { fmt.Printf("%s", text) }, nil)
	}
	if err != nil {
		fmt.Println(err)
	}
}
