// Package monitor holds an untrusted process to its resources: it measures the process, slows
// it to one core, and kills it with a reason. Hiding the host from the process is left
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

// Resources are what a process and all that it starts may use. Sizes are in bytes.
type Resources struct {
	// Memory includes the files in the scratch folder, which Disk bounds.
	Memory, Disk int64
	// Output is for stdout and stderr together.
	Output int64
	// Processes counts threads too.
	Processes int
	// Line, if set, replaces the limit that bots have for a line of stdout.
	Line int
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

	mu     sync.Mutex
	breach *arena.Fault
}

// Start runs a command, whose stderr goes to the function given. The caller goes on to call [Process.Watch].
func Start(pool *process.Pool, command []string, limits Resources, stderr func([]byte)) (*Process, error) {
	p := &Process{limits: limits}
	started, err := pool.Start(&process.Program{Command: command, MaxLine: limits.Line}, func(text []byte) {
		p.output.Add(int64(len(text)))
		stderr(text)
	})
	if err != nil {
		// The command is ours, so this must not pass for the bot's fault.
		return nil, errors.New(err.Error())
	}
	ctx, stop := context.WithCancel(context.Background())
	p.process, p.stopped, p.stop = started, ctx.Done(), stop
	return p, nil
}

// Pid returns the id of the process that was started.
func (p *Process) Pid() int { return p.process.Pid() }

// Read implements [arena.Conn]. Once a limit is broken, its error names that limit.
func (p *Process) Read() ([]byte, error) {
	line, err := p.process.Read()
	if err == nil {
		p.output.Add(int64(len(line)))
		return line, nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.breach == nil && p.process.ExitCode() != 0 {
		// A full disk tends to end a program before the next check.
		p.breach = p.limits.check(p.meter.scratchUse(), p.output.Load())
	}
	if p.breach != nil {
		return nil, p.breach
	}
	if p.Explain != nil {
		err = cmp.Or(p.Explain(p.process.ExitCode()), err)
	}
	return nil, err
}

// Write implements [arena.Conn].
func (p *Process) Write(message []byte) error { return p.process.Write(message) }

// Close kills the process and all that it has started.
func (p *Process) Close() error {
	p.stop()
	p.watching.Wait()
	return p.process.Close()
}

// Wait lets the process run to its end, and closes it. Unless the process
// succeeded, the error is that of Read or the cause of the context's end.
func (p *Process) Wait(ctx context.Context) error {
	defer p.Close()
	defer context.AfterFunc(ctx, func() { _ = p.Close() })()
	var err error
	for err == nil {
		_, err = p.Read()
	}
	if p.process.ExitCode() == 0 {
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
