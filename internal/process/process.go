// Package process runs bots as programs that speak the protocol on stdin and stdout.
// It is for trusted programs: it bounds their output and ends them, but is no sandbox.
package process

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/internal/nonblock"
	"github.com/botarena/botarena/internal/outbox"
)

// Program says how to start a bot.
type Program struct {
	Command []string
	// Dir is the folder that it runs in.
	Dir string
	// Env holds variables to add to ours, each as "KEY=value".
	Env []string
	// Split, if set, cuts stdout into messages in place of lines.
	Split bufio.SplitFunc
	// MaxLine bounds a line of stdout. It defaults to the limit of a bot's reply.
	MaxLine int
	// LogStdout sends stdout where stderr goes, for a program that answers elsewhere.
	LogStdout bool
	// Once says that no later match will ask for it, so its process is not kept.
	Once bool
	// Check, if set, is called before each start, and can refuse it.
	Check func() error
	// Wrap, if set, returns what a player speaks to in place of the process.
	Wrap func(*Process) arena.Conn
}

// drainTime is how long stdout is still read after a program has exited, in case
// something that it started holds the pipe open.
const drainTime = 250 * time.Millisecond

// Process is a running program, with all that it has started. It is an [arena.Conn].
type Process struct {
	pauser
	cmd           *exec.Cmd
	stdin, stdout *os.File
	outbox        *outbox.Outbox
	line          []byte
	replies       *nonblock.Replies
	lines         *bufio.Scanner
	maxLine       int
	stderr        *stderrReader
	exited        chan struct{}
}

// start runs a program. An error is an [arena.Fault] if the program is to blame.
func start(guard *guard, program *Program, stderr func([]byte)) (*Process, error) {
	if program.Check != nil {
		if err := program.Check(); err != nil {
			return nil, err
		}
	}
	inRead, inWrite, inErr := os.Pipe()
	outRead, outWrite, outErr := os.Pipe()
	errRead, errWrite, errErr := os.Pipe()
	defer closeFiles(inRead, outWrite, errWrite)

	cmd := exec.Command(LocalName(program.Command[0]), program.Command[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = program.Dir, inRead, outWrite, errWrite
	cmd.Env = append(cmd.Environ(), program.Env...)
	if program.LogStdout {
		cmd.Stdout = errWrite
	}
	var started *group
	err := errors.Join(inErr, outErr, errErr)
	if err == nil {
		started, err = guard.start(cmd)
	}
	if err != nil {
		closeFiles(inWrite, outRead, errRead)
		return nil, err
	}

	p := &Process{
		cmd: cmd, stdin: inWrite, stdout: outRead, outbox: outbox.New(inWrite), replies: nonblock.NewReplies(outRead),
		stderr: newStderrReader(errRead, stderr), pauser: pauser{group: started}, exited: make(chan struct{}),
	}
	p.lines, p.maxLine = bufio.NewScanner(p.replies), cmp.Or(program.MaxLine, protocol.MaxReply)
	p.lines.Buffer(nil, p.maxLine+len("\r\n"))
	if program.Split != nil {
		p.lines.Split(program.Split)
	}
	go func() {
		_ = cmd.Wait()
		p.kill()
		time.AfterFunc(drainTime, func() { closeFiles(outRead) })
		close(p.exited)
	}()
	return p, nil
}

func closeFiles(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// blame returns a fault if the program cannot be run, and a plain error if the machine is out of something.
func blame(err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return arena.Faultf(arena.Crash, "could not be started: %v (if the file exists, the program on its #! line does not, or that line ends in CRLF)", err)
	case errors.Is(err, syscall.ENOEXEC):
		return arena.Faultf(arena.Crash, "could not be started: %v (a script needs a #! line, or its interpreter in the command)", err)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, exec.ErrNotFound), errors.Is(err, exec.ErrDot), errors.Is(err, syscall.ETXTBSY):
		return arena.Faultf(arena.Crash, "could not be started: %v", err)
	}
	return fmt.Errorf("starting a bot: %w", err)
}

// Read returns the next line of stdout. Its errors are all [arena.Fault] values.
func (p *Process) Read() ([]byte, error) {
	if p.lines.Scan() {
		// What the bot wrote before this line belongs to the same tick.
		p.stderr.catchUp()
		return p.lines.Bytes(), nil
	}
	p.kill()
	<-p.exited
	p.stderr.catchUp()
	if errors.Is(p.lines.Err(), bufio.ErrTooLong) {
		return nil, arena.Faultf(arena.Invalid, "wrote a line of over %d KiB to stdout", p.maxLine>>10)
	}
	return nil, p.Ending()
}

// Pid returns the program's process id.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Usage returns what [arena.Local] asks for.
func (p *Process) Usage() arena.Usage { return p.group.usage() }

// ExitCode waits for the program to end and returns its status, or -1 if a signal ended it.
func (p *Process) ExitCode() int {
	<-p.exited
	return p.cmd.ProcessState.ExitCode()
}

// Exited is closed once the program has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Ending waits for the program to end, and says how it did.
func (p *Process) Ending() *arena.Fault {
	<-p.exited
	switch state := p.cmd.ProcessState; {
	case exitReason(state.ExitCode()) != "":
		return arena.Faultf(arena.Crash, "%s", exitReason(state.ExitCode()))
	case state.Exited():
		return arena.Faultf(arena.Crash, "exited with status %d", state.ExitCode())
	case state.String() == "signal: killed":
		return arena.Faultf(arena.Crash, "was killed, or closed its stdout")
	default:
		return arena.Faultf(arena.Crash, "ended with %v", state)
	}
}

// Finish gives the program no input, and copies its stdout until it has ended. It says
// whether its exit status was 0.
func (p *Process) Finish(stdout io.Writer) bool {
	_ = p.stdin.Close()
	_, _ = io.Copy(stdout, p.stdout)
	<-p.exited
	p.stderr.catchUp()
	return p.cmd.ProcessState.Success()
}

// CatchUp passes on what the program has written to stderr so far.
func (p *Process) CatchUp() { p.stderr.catchUp() }

// Write sends a line to stdin, and wakes the program to read it.
func (p *Process) Write(message []byte) error {
	p.line = append(append(p.line[:0], message...), '\n')
	p.replies.Expect()
	_, err := p.outbox.Write(p.line)
	p.Wake()
	return err
}

// Idle is Rest for the time between matches. The program has a moment to read its last message.
func (p *Process) Idle() {
	p.replies.ExpectNothing()
	p.rest(true)
}

// Close kills the program and all that it has started.
func (p *Process) Close() error {
	p.kill()
	<-p.exited
	p.stderr.close()
	closeFiles(p.stdin, p.stdout)
	return nil
}

// Stop closes stdin, and gives the program some time to exit before it is killed.
func (p *Process) Stop(grace time.Duration) {
	_ = p.stdin.Close()
	p.Wake()
	select {
	case <-p.exited:
	case <-time.After(grace):
	}
	_ = p.Close()
}
