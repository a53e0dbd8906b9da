package monitor

import (
	"time"

	"github.com/botarena/botarena/arena"
)

const (
	// interval is the time between two looks at a process. Pausing waits for one
	// without a new turn, since signals would cost more than a quick turn does.
	interval = 10 * time.Millisecond
	// burst is how far processor time may run ahead of the clock. It covers the coarse
	// steps in which the system counts.
	burst = 50 * time.Millisecond
	// maxStolen is the processor time that a process may use while paused before it is
	// taken to be waking itself.
	maxStolen = 250 * time.Millisecond
)

// Watch enforces the limits until the cell is closed. Without a meter it can only bound
// the output and pause the process.
func (c *Process) Watch(meter *Meter) {
	c.meter = meter
	c.watching.Go(func() {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		account := account{at: time.Now()}
		for {
			select {
			case <-c.stopped:
				return
			case <-ticker.C:
				if c.look(&account) {
					_ = c.process.Close()
					return
				}
			}
		}
	})
}

// look measures the process once, and says whether it has broken a limit.
func (c *Process) look(account *account) (broken bool) {
	if c.dozing() {
		return false
	}
	used, err := c.meter.measure()
	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil {
		// The first look after a pause still finds time from before it.
		account.charge(used.processor, time.Now(), c.pausedFor > 1)
	}
	c.breach = c.limits.check(used, c.output.Load())
	if c.breach == nil && account.stolen > maxStolen {
		c.breach = arena.Faultf(arena.Invalid, "kept running while it was paused between turns")
	}
	// What cannot be measured does not run.
	c.held = err != nil || account.debt > burst
	idle := c.resting && !c.prompted
	c.prompted = false
	if c.held || idle {
		pause(c.process.Pid(), c.pausedFor > 0)
		c.pausedFor++
	} else {
		c.wake()
	}
	return c.breach != nil
}

// dozing skips most looks at a process that waits for its turn.
func (c *Process) dozing() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	skip := c.resting && c.pausedFor > 1 && c.pausedFor%10 != 0
	if skip {
		c.pausedFor++
	}
	return skip
}

// rest says whether the process should be paused, it not being its turn.
func (c *Process) rest(resting bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.resting, c.prompted = resting, c.prompted || !resting
	if !resting && !c.held {
		c.wake()
	}
}

// wake is called with c.mu held.
func (c *Process) wake() {
	if c.pausedFor > 0 {
		c.pausedFor = 0
		resume(c.process.Pid())
	}
}

// account holds a process to one core's worth of time, however many threads it has.
type account struct {
	at    time.Time
	total time.Duration
	// debt is what it has used beyond one core, and stolen what it has used while paused.
	debt, stolen time.Duration
}

func (a *account) charge(total time.Duration, now time.Time, paused bool) {
	// The total dips when a process that nobody waits for ends.
	spent := max(total-a.total, 0)
	a.debt = max(a.debt+spent-now.Sub(a.at), 0)
	if paused {
		a.stolen += spent
	}
	a.at, a.total = now, total
}
