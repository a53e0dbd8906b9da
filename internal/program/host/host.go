// Package host runs the processes of a game that is a program.
package host

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/folder"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/program"
	"github.com/botarena/botarena/internal/sandbox/monitor"
	"github.com/botarena/botarena/rules"
)

const (
	// defaultTimeout is the time for each reply, starting up included.
	defaultTimeout = 10 * time.Second
	// compileTime is added for a module's first reply.
	compileTime = time.Minute
	// moduleMemory is the most that a module may use.
	moduleMemory = 1 << 30
	// idleTime is how long processes are kept when nothing is asked of them.
	idleTime = 5 * time.Minute
	// maxStderr is how much of a failed process's stderr is shown.
	maxStderr = 1500
)

// Engine starts WASI modules.
type Engine interface {
	Start(pool *process.Pool, module string, limits monitor.Resources, stderr func([]byte)) (*monitor.Process, error)
}

// Options say how to run a game's program.
type Options struct {
	// Version is what results are filed under.
	Version *folder.Program
	// Program is the version's command, in its copy or its real folder.
	Program *process.Program
	Engine  Engine
	Timeout time.Duration
}

// Game is a [rules.Ruleset] that starts processes as they are needed, and ends those that are not.
type Game struct {
	*program.Game
	Options Options

	// slots bounds the processes.
	slots   chan struct{}
	resting *time.Timer

	mu sync.Mutex
	// pool is nil while there is no process.
	pool   *process.Pool
	idle   []*instance
	busy   int
	closed bool
}

// Open starts the program, and asks it to describe itself.
func Open(options Options) (g *Game, err error) {
	options.Timeout = cmp.Or(options.Timeout, defaultTimeout)
	if folder.IsModule(options.Program.Command) && options.Engine == nil {
		return nil, errors.New("a WASI module needs a runtime; give the config the engine that wasi.Main returns")
	}
	g = &Game{Options: options, slots: make(chan struct{}, 2*runtime.GOMAXPROCS(0))}
	g.resting = time.AfterFunc(idleTime, g.Rest)
	if g.Game, err = program.New(g.ask, options.Version.ID); err != nil {
		g.Close()
		return nil, err
	}
	return g, nil
}

// IsFrozen says whether the game runs in a copy, and not in its real folder.
func (g *Game) IsFrozen() bool { return g.Options.Version.Folder.Listing != "" }

// Rest ends the idle processes. The game can still be played.
func (g *Game) Rest() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, idle := range g.idle {
		_ = idle.Close()
	}
	g.idle = nil
	if g.pool != nil && g.busy == 0 {
		g.pool.Close()
		g.pool = nil
	}
}

// Close ends the processes for good, each as soon as it has answered.
func (g *Game) Close() {
	g.mu.Lock()
	g.closed = true
	g.resting.Stop()
	g.mu.Unlock()
	g.Rest()
}

// ask implements [program.Ask]. A process that has failed is not asked again.
func (g *Game) ask(message []byte, read func([]byte) error) error {
	g.slots <- struct{}{}
	defer func() { <-g.slots }()
	p, pool := g.take()
	var err error
	if p == nil {
		p, err = g.start(pool)
	}
	if err != nil {
		g.release(nil)
		return &rules.Failure{Reason: err.Error()}
	}
	if err := p.ask(message, read); err != nil {
		_ = p.Close()
		g.release(nil)
		return &rules.Failure{Reason: err.Error(), Stderr: p.stderr.String()}
	}
	p.timeout = g.Options.Timeout
	g.release(p)
	return nil
}

// take returns an idle process, or else the pool to start one in. A closed game has neither.
func (g *Game) take() (p *instance, pool *process.Pool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.busy++
	if last := len(g.idle) - 1; last >= 0 {
		p, g.idle = g.idle[last], g.idle[:last]
		return p, nil
	}
	if g.closed {
		return nil, nil
	}
	if g.pool == nil {
		g.pool = process.NewPool(0)
	}
	return nil, g.pool
}

// release follows take, with the process if it is still good.
func (g *Game) release(p *instance) {
	g.mu.Lock()
	g.busy--
	if p != nil {
		g.idle = append(g.idle, p)
	}
	closed := g.closed
	if !closed {
		g.resting.Reset(idleTime)
	}
	g.mu.Unlock()
	if closed {
		g.Rest()
	}
}

func (g *Game) start(pool *process.Pool) (*instance, error) {
	if pool == nil {
		return nil, errors.New("has been stopped, since its run is over")
	}
	if err := g.Options.Version.Folder.Check(); err != nil {
		return nil, fmt.Errorf("is no longer the version that was frozen: %w", err)
	}
	p, command := &instance{timeout: g.Options.Timeout}, *g.Options.Program
	var err error
	if folder.IsModule(command.Command) {
		limits := monitor.Resources{Memory: moduleMemory, Output: math.MaxInt64, Line: program.MaxReply}
		p.Conn, err = g.Options.Engine.Start(pool, folder.Resolve(command.Dir, command.Command[0]), limits, p.stderr.add)
		p.timeout += compileTime
	} else {
		command.MaxLine = program.MaxReply
		p.Conn, err = pool.Start(&command, p.stderr.add)
	}
	return p, err
}

// instance is one process of the program.
type instance struct {
	arena.Conn
	timeout time.Duration
	stderr  tail
}

func (p *instance) ask(message []byte, read func([]byte) error) error {
	ended := make(chan struct{})
	watchdog := time.AfterFunc(p.timeout, func() {
		_ = p.Close()
		close(ended)
	})
	// If the write fails, the read says how the program ended.
	_ = p.Write(message)
	reply, err := p.Read()
	if !watchdog.Stop() {
		<-ended
		return fmt.Errorf("gave no reply within %v to %.60s…; check that it flushes stdout after each line", p.timeout, message)
	}
	if err != nil {
		return err
	}
	return read(reply)
}

// tail keeps the end of what a process writes to stderr.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) add(text []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, text...)
	t.text = t.text[max(0, len(t.text)-maxStderr):]
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}
