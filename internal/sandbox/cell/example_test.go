//go:build unix

package cell_test

import (
	"context"
	"fmt"

	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/sandbox/cell"
)

func Example() {
	pool := process.NewPool(0)
	defer pool.Close()
	chatterbox, err := cell.Start(pool, []string{"yes", "more and more and more"}, cell.Limits{Output: 1 << 20}, func([]byte) {})
	if err != nil {
		panic(err)
	}
	chatterbox.Watch(nil)
	fmt.Println("it", chatterbox.Wait(context.Background()))
	// Output: it wrote more than 1 MiB to stdout and stderr
}
