package process

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/botarena/botarena/arena"
)

// How long a program has to exit by itself once its stdin is closed.
const (
	evictionGrace = 200 * time.Millisecond
	closingGrace  = time.Second
)

const (
	// idleLife is how long a process is kept for a match that does not come.
	idleLife = 10 * time.Minute
	// expireEvery is how soon a pool that plays no match gives way to other programs that need its memory.
	expireEvery = 2 * time.Second
)

// Pool starts programs, and keeps them between matches, as far as memory allows, so that they need not start again.
type Pool struct {
	guard  guard
	memory gauge
	few    int
	// crowded says that a process has been stopped for want of room.
	crowded atomic.Bool

	mu sync.Mutex
	// idle is in order of last use.
	idle []*instance
	// expiry is set while there are idle processes.
	expiry *time.Timer
	// oneShot holds the programs that hung when they were offered a second match.
	oneShot map[*Program]bool
}

// instance is a process that speaks the protocol.
type instance struct {
	*Process
	program   *Program
	stream    *arena.Stream
	idleSince time.Time
	// matches counts those that it has played, and firstSize is its processes when they were first counted.
	matches, firstSize int
}

// NewPool returns a pool that keeps few processes between matches when memory is short, and with 0
// never any. It must be closed.
func NewPool(few int) *Pool {
	return &Pool{few: few, memory: gauge{read: Memory}, oneShot: map[*Program]bool{}}
}

// Start runs a program outside any match. Its stderr goes to the function given.
func (p *Pool) Start(program *Program, stderr func([]byte)) (*Process, error) {
	p.trim()
	defer p.memory.expire()
	return start(&p.guard, program, stderr)
}

// Room returns how many idle processes there is now memory for.
func (p *Pool) Room() int { return p.memory.room(p.few) }

// Crowded says that there has not been room to keep every process.
func (p *Pool) Crowded() bool { return p.crowded.Load() }

// IdlePrograms returns the programs that have a process waiting.
func (p *Pool) IdlePrograms() map[*Program]bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	programs := make(map[*Program]bool, len(p.idle))
	for _, idle := range p.idle {
		programs[idle.program] = true
	}
	return programs
}

// Close ends the idle processes, and anything that any process has left behind. Every
// match must have ended.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.expiry != nil {
		p.expiry.Stop()
	}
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

// put keeps a process for a later match. The caller waits for those that this pushes out, which
// bounds how many are alive.
func (p *Pool) put(used *instance) {
	leaks := used.leaks()
	p.mu.Lock()
	keep := !p.oneShot[used.program] && !used.program.Once && !leaks
	if keep {
		used.idleSince, p.idle = time.Now(), append(p.idle, used)
	}
	if keep && p.expiry == nil {
		p.expiry = time.AfterFunc(expireEvery, p.expire)
	}
	p.mu.Unlock()
	if !keep {
		used.stop(evictionGrace)
	}
	p.trim()
}

// trim stops the longest idle processes, one at a time, until there is room for the rest.
func (p *Pool) trim() {
	for {
		room := p.Room()
		p.mu.Lock()
		if len(p.idle) <= room {
			p.mu.Unlock()
			return
		}
		oldest := p.idle[0]
		p.idle = slices.Delete(p.idle, 0, 1)
		p.mu.Unlock()
		p.crowded.Store(true)
		oldest.stop(evictionGrace)
		p.memory.expire()
	}
}

// expire stops the processes that have been idle for long, as a resting ladder's are, or whose memory is needed.
func (p *Pool) expire() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.idle) > p.Room() || len(p.idle) > 0 && time.Since(p.idle[0].idleSince) >= idleLife {
		p.idle[0].stop(0)
		p.idle = slices.Delete(p.idle, 0, 1)
		p.memory.expire()
	}
	p.expiry = nil
	if len(p.idle) > 0 {
		p.expiry = time.AfterFunc(expireEvery, p.expire)
	}
}

func (p *Pool) markOneShot(program *Program) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.oneShot[program] = true
}

// leaks notes a match, and says whether the program's processes pile up from one match to the next.
func (i *instance) leaks() bool {
	// Counting reads /proc, which would be felt after each quick match.
	const countEvery, mostGrowth = 16, 8
	i.matches++
	if i.matches%countEvery != 0 {
		return false
	}
	size := i.group.size()
	if i.matches == countEvery {
		i.firstSize = size
	}
	return size > i.firstSize+mostGrowth
}

func (i *instance) stop(grace time.Duration) {
	i.Stop(grace)
	<-i.stream.Done()
}
