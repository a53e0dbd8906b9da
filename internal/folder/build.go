package folder

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/words"
)

// maxBuildOutput is how much of a failed build's output is shown. The first error is the one to mend.
const maxBuildOutput = 16 << 10

// Build runs a program's build in its real folder. Programs that share a folder and a build share one run of it.
func (f *Freezer) Build(ctx context.Context, source Source) error {
	if len(source.Build) == 0 || f.options.Processes == nil {
		return nil
	}
	key := fmt.Sprintf("%q %q", source.Dir, source.Build)
	if !f.built[key] {
		if err := f.build(ctx, source); err != nil {
			return err
		}
		f.built[key] = true
	}
	var problems []error
	source.Build = nil
	source.Check(func(_ string, err error) { problems = append(problems, err) })
	if err := errors.Join(problems...); err != nil {
		return fmt.Errorf("after its build: %w", err)
	}
	return nil
}

func (f *Freezer) build(ctx context.Context, source Source) error {
	var mu sync.Mutex
	var output []byte
	build, err := f.options.Processes.Start(&process.Program{Command: source.Build, Dir: source.Dir, LogStdout: true}, func(text []byte) {
		mu.Lock()
		defer mu.Unlock()
		output = append(output, text[:min(len(text), maxBuildOutput-len(output))]...)
	})
	if err != nil {
		return fmt.Errorf("its build %s", err.Error())
	}
	stop := context.AfterFunc(ctx, func() { _ = build.Close() })
	succeeded := build.Finish(io.Discard)
	stop()
	_ = build.Close()
	if succeeded || ctx.Err() != nil {
		return ctx.Err()
	}
	mu.Lock()
	defer mu.Unlock()
	return fmt.Errorf("its build, `%s`, %s:\n%s", words.Join(source.Build...), build.Ending().Reason, strings.TrimRight(string(output), "\n"))
}
