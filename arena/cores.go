package arena

import (
	"context"
	"math"
	"runtime"
	"time"
)

// keepCoreFor is how long a match may hand a core from one of its turns to the next, before it queues again.
const keepCoreFor = 5 * time.Millisecond

// Cores shares the machine's processors among the local bots of all matches. A bot holds
// a core for each thread that it keeps busy. The zero Cores has no bound.
type Cores struct {
	// taken holds a token for each core in use.
	taken chan struct{}
	// collecting is held by the one match that is waiting for several cores. If two
	// could wait so, each might hold what the other needs.
	collecting chan struct{}
	// perThread is below 1 when there are fewer cores than processors.
	perThread float64
}

// NewCores returns room for n bots of one thread each.
func NewCores(n int) Cores {
	return Cores{
		taken: make(chan struct{}, n), collecting: make(chan struct{}, 1),
		perThread: min(1, float64(n)/float64(runtime.GOMAXPROCS(0))),
	}
}

func (c Cores) bounded() bool { return c.taken != nil }

// neededBy returns how many cores a bot with that many busy threads takes.
func (c Cores) neededBy(threads float64) int {
	return min(max(int(math.Round(threads*c.perThread)), 1), cap(c.taken))
}

// acquire waits for one core.
func (c Cores) acquire(ctx context.Context) error {
	if !c.bounded() {
		return nil
	}
	select {
	case c.taken <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c Cores) release() {
	if c.bounded() {
		<-c.taken
	}
}

// Hold runs work, such as a match that another program plays, with n cores or all that there are.
// Bots take cores for only a turn, so if any was kept waiting it then rests for as long as it worked.
func (c Cores) Hold(ctx context.Context, n int, work func()) error {
	hold := claim{cores: c, needed: min(n, cap(c.taken))}
	defer hold.release()
	for hold.held < hold.needed {
		select {
		case hold.next() <- struct{}{}:
			hold.advance()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	start := time.Now()
	work()
	others := len(c.taken) - hold.held
	hold.release()
	if len(c.taken) > others {
		select {
		case <-time.After(time.Since(start)):
		case <-ctx.Done():
		}
	}
	return nil
}

// claim is one bot's hold on the cores for a turn. It is built up step by step, since the
// match has other bots' clocks to watch meanwhile.
type claim struct {
	cores        Cores
	needed, held int
	collecting   bool
}

// isOne says whether the claim is for a single one of these cores.
func (c *claim) isOne(of Cores) bool { return c.needed == 1 && c.cores.taken == of.taken }

// next returns the channel on which a send takes the claim one step further.
func (c *claim) next() chan<- struct{} {
	if c.needed > 1 && !c.collecting {
		return c.cores.collecting
	}
	return c.cores.taken
}

// advance notes such a send, and says whether the bot now has all its cores.
func (c *claim) advance() bool {
	if c.needed > 1 && !c.collecting {
		c.collecting = true
		return false
	}
	c.held++
	if c.held < c.needed {
		return false
	}
	c.stopCollecting()
	return true
}

func (c *claim) stopCollecting() {
	if c.collecting {
		c.collecting = false
		<-c.cores.collecting
	}
}

func (c *claim) release() {
	c.stopCollecting()
	for ; c.held > 0; c.held-- {
		c.cores.release()
	}
}
