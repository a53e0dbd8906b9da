package process

import (
	"slices"
	"sync"
	"time"

	"github.com/botarena/botarena/arena"
)

// How long a program has to exit by itself once its stdin is closed.
const (
	evictionGrace = 200 * time.Millisecond
	closingGrace  = time.Second
)

// Pool starts programs, and keeps some between matches so that they need not start again.
type Pool struct {
	guard   guard
	maxIdle int

	mu sync.Mutex
	// idle is in order of last use.
	idle []*instance
	// oneShot holds the programs that hung when they were offered a second match.
	oneShot map[*Program]bool
}

// instance is a process that speaks the protocol.
type instance struct {
	*Process
	program *Program
	stream  *arena.Stream
}

// NewPool returns a pool that keeps at most maxIdle processes between matches. It must be closed.
func NewPool(maxIdle int) *Pool {
	return &Pool{maxIdle: maxIdle, oneShot: map[*Program]bool{}}
}

// Start runs a program outside any match. Its stderr goes to the function given.
func (p *Pool) Start(program *Program, stderr func([]byte)) (*Process, error) {
	return start(&p.guard, program, stderr)
}

// Close ends the idle processes, and anything that any process has left behind. Every
// match must have ended.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	var stopping sync.WaitGroup
	for _, idle := range p.idle {
		stopping.Go(func() { idle.stop(closingGrace) })
	}
	stopping.Wait()
	p.idle = nil
	p.guard.close()
}

// take returns the program's most recently used idle process, or nil.
func (p *Pool) take(program *Program) *instance {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, idle := range slices.Backward(p.idle) {
		if idle.program == program {
			p.idle = slices.Delete(p.idle, i, i+1)
			return idle
		}
	}
	return nil
}

// put keeps a process for a later match. The caller waits for the one that this
// pushes out, which bounds how many are alive.
func (p *Pool) put(used *instance) {
	p.mu.Lock()
	evicted := used
	if !p.oneShot[used.program] {
		evicted, p.idle = nil, append(p.idle, used)
	}
	if len(p.idle) > p.maxIdle {
		evicted = p.idle[0]
		p.idle = slices.Delete(p.idle, 0, 1)
	}
	p.mu.Unlock()
	if evicted != nil {
		evicted.stop(evictionGrace)
	}
}

func (p *Pool) markOneShot(program *Program) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.oneShot[program] = true
}

func (i *instance) stop(grace time.Duration) {
	i.Stop(grace)
	<-i.stream.Done()
}
