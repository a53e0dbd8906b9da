package monitor

import (
	"time"

	"github.com/botarena/botarena/arena"
)

const (
	// interval is the time between two checks of a process, or pausedInterval while it is paused.
	interval       = 10 * time.Millisecond
	pausedInterval = 10 * interval
	// burst is how far processor time may run ahead of the clock. It covers the coarse
	// steps in which the system counts.
	burst = 50 * time.Millisecond
	// maxWhilePaused is the processor time that a process may use while paused before we
	// conclude that it wakes itself.
	maxWhilePaused = 250 * time.Millisecond
)

// Watch enforces the limits until the process is closed. Without a meter it can only bound the output.
func (p *Process) Watch(meter *Meter) {
	p.meter = meter
	p.watching.Go(func() {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		cpu := cpuAccount{at: time.Now()}
		for {
			select {
			case <-p.stopped:
				return
			case <-ticker.C:
				if p.check(&cpu) {
					_ = p.process.Close()
					return
				}
			}
		}
	})
}

// check measures the process once, and says whether it has broken a limit.
func (p *Process) check(cpu *cpuAccount) (broken bool) {
	// The first check after a pause still finds time from before it.
	since := p.process.PausedSince()
	paused := !since.IsZero() && cpu.at.Sub(since) > interval
	if paused && cpu.debt <= burst && time.Since(cpu.at) < pausedInterval {
		return false
	}
	used, err := p.meter.measure()
	if err == nil {
		cpu.charge(used.processor, time.Now(), paused && p.process.PausedSince().Equal(since))
	}
	// A process that cannot be measured must not run.
	p.process.Throttle(err != nil || cpu.debt > burst)

	p.mu.Lock()
	defer p.mu.Unlock()
	p.breach = p.limits.check(used, p.output.Load())
	if p.breach == nil && cpu.whilePaused > maxWhilePaused {
		p.breach = arena.Faultf(arena.Invalid, "kept running while it was paused between turns")
	}
	return p.breach != nil
}

// cpuAccount holds a process to one core's worth of time, however many threads it has.
type cpuAccount struct {
	at    time.Time
	total time.Duration
	// debt is what it has used beyond one core.
	debt, whilePaused time.Duration
}

func (a *cpuAccount) charge(total time.Duration, now time.Time, paused bool) {
	// The total dips when a process that nobody waits for ends.
	spent := max(total-a.total, 0)
	a.debt = max(a.debt+spent-now.Sub(a.at), 0)
	if paused {
		a.whilePaused += spent
	}
	a.at, a.total = now, total
}
