// Package monitor holds an untrusted process to its limits: it measures the process, pauses
// it between turns, and kills it with a reason. Hiding the host from the process is left
// to the packages that start it, sandbox and wasi.
package monitor

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/process"
)

// Resources are the caps of a process and all that it starts. Sizes are in bytes.
type Resources struct {
	// Memory includes the files in the scratch folder, which Disk bounds.
	Memory, Disk int64
	// Output is for stdout and stderr together.
	Output int64
	// Processes counts threads too.
	Processes int
}

// Process is a running process under watch. It is an [arena.Conn].
type Process struct {
	// Explain, if set, says what an exit status means, or returns nil if it does not know. An
	// error that is no [arena.Fault] is our own failure, and may come only before "ready".
	Explain func(status int) error

	process *process.Process
	limits  Resources
	output  atomic.Int64
	meter   *Meter
	// stop ends the watch, and watching waits for that.
	stopped  <-chan struct{}
	stop     context.CancelFunc
	watching sync.WaitGroup

	mu sync.Mutex
	// resting says that it is not the bot's turn, and held that it has to wait even if it is.
	resting, held bool
	// prompted says that it has been given a turn since the last look.
	prompted bool
	// pausedFor counts the looks since it last ran.
	pausedFor int
	breach    *arena.Fault
}

// Start runs a command, whose stderr goes to the function given. The caller goes on to call [Process.Watch].
func Start(pool *process.Pool, command []string, limits Resources, stderr func([]byte)) (*Process, error) {
	c := &Process{limits: limits}
	started, err := pool.Start(&process.Program{Command: command}, func(text []byte) {
		c.output.Add(int64(len(text)))
		stderr(text)
	})
	if err != nil {
		// The command is ours, so this must not pass for the bot's fault.
		return nil, errors.New(err.Error())
	}
	ctx, stop := context.WithCancel(context.Background())
	c.process, c.stopped, c.stop = started, ctx.Done(), stop
	return c, nil
}

// Pid returns the id of the process that was started.
func (c *Process) Pid() int { return c.process.Pid() }

// Read implements [arena.Conn]. Once a limit is broken, its error names that limit.
func (c *Process) Read() ([]byte, error) {
	line, err := c.process.Read()
	if err == nil {
		c.output.Add(int64(len(line)))
		return line, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.breach == nil && c.process.ExitCode() != 0 {
		// A full disk tends to end a program before the next look.
		c.breach = c.limits.check(c.meter.scratchUse(), c.output.Load())
	}
	if c.breach != nil {
		return nil, c.breach
	}
	if c.Explain != nil {
		err = cmp.Or(c.Explain(c.process.ExitCode()), err)
	}
	return nil, err
}

// Write implements [arena.Conn].
func (c *Process) Write(message []byte) error { return c.process.Write(message) }

// Close kills the process and all that it has started.
func (c *Process) Close() error {
	c.stop()
	c.watching.Wait()
	return c.process.Close()
}

// Wait lets the process run to its end, and closes the cell. Unless the process
// succeeded, the error is that of Read or the cause of the context's end.
func (c *Process) Wait(ctx context.Context) error {
	defer c.Close()
	defer context.AfterFunc(ctx, func() { _ = c.Close() })()
	var err error
	for err == nil {
		_, err = c.Read()
	}
	if c.process.ExitCode() == 0 {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// TooMuchMemory is the reason given for breaking the memory limit.
func (l Resources) TooMuchMemory() *arena.Fault {
	return arena.Faultf(arena.Crash, "used more than %d MiB of memory", l.Memory>>20)
}

func (l Resources) check(used use, output int64) *arena.Fault {
	switch {
	case used.diskFull:
		return arena.Faultf(arena.Crash, "filled its %d MiB of disk", l.Disk>>20)
	case used.threads > l.Processes:
		return arena.Faultf(arena.Crash, "ran more than %d processes and threads", l.Processes)
	case used.memory > l.Memory+used.allowance:
		return l.TooMuchMemory()
	case output > l.Output:
		return arena.Faultf(arena.Invalid, "wrote more than %d MiB to stdout and stderr", l.Output>>20)
	}
	return nil
}
