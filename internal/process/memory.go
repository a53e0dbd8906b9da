package process

import (
	"sync"
	"time"
)

const (
	// Idle processes may use memory while this share of it is available. Below it, only a few are kept.
	ampleMemory = 0.25
	// Below this share none is kept, since the machine would soon swap.
	scarceMemory = 0.06
	// maxIdle bounds the idle processes, however much memory there is.
	maxIdle = 500
	// A process costs us three pipes and its own descriptor. Idle ones may take half of our open files.
	filesPerProcess = 4
	// gaugeLife is how long a reading of the memory holds, unless a process has been started or stopped.
	gaugeLife = 100 * time.Millisecond
)

// Memory returns the share of memory that is available, or of a container's tasks if that is less. It is false
// if the system does not tell. Tests replace it.
var Memory = availableMemory

// gauge reads how much memory is available. It goes by the machine's figure and not by each
// process's, so children, shared pages and other programs all count as they should.
type gauge struct {
	read func() (float64, bool)

	mu     sync.Mutex
	share  float64
	known  bool
	readAt time.Time
}

// room returns how many idle processes may be kept, if few is how many make a small tournament.
func (g *gauge) room(few int) int {
	g.mu.Lock()
	defer g.mu.Unlock()
	if time.Since(g.readAt) > gaugeLife {
		g.share, g.known = g.read()
		g.readAt = time.Now()
	}
	switch {
	case few == 0 || g.known && g.share < scarceMemory:
		return 0
	case g.known && g.share >= ampleMemory:
		return max(min(maxIdle, fileLimit()/2/filesPerProcess), few)
	}
	return few
}

func (g *gauge) expire() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.readAt = time.Time{}
}
