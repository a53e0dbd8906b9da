package arena

import "time"

const (
	// maxLap is the longest that a clock goes unchecked, and so the most that a stall
	// of ours can cost a bot.
	maxLap = 10 * time.Millisecond
	// stallSlack is how late a timer may fire before we take it that we had stalled.
	stallSlack = 2 * time.Millisecond
	// maxExtensions bounds how often a deadline is moved, so that it comes under any load.
	maxExtensions = 20
)

// clock charges a bot the time that it would have taken on an idle machine. It runs in
// short laps, and leaves out the time by which a lap overran, since we were stalled then
// and the bot probably too. It also leaves out the time that a local bot waited for a processor.
type clock struct {
	limit time.Duration
	// passed is the length of the laps so far. The charge is worked out when it reaches deadline.
	passed, deadline time.Duration
	extensions       int
	// The current lap ends at due.
	lap time.Duration
	due time.Time

	// local is nil for a bot that thinks elsewhere.
	local Local
	// Usage is measured from the end of the first lap, so that a quick answer costs no system call.
	firstLap time.Duration
	baseline Usage
}

func startClock(now time.Time, limit time.Duration, local Local) clock {
	c := clock{limit: limit, deadline: limit, local: local}
	c.nextLap(now)
	return c
}

func (c *clock) fullLap() time.Duration { return min(max(c.limit/8, time.Millisecond), maxLap) }

func (c *clock) nextLap(now time.Time) {
	c.lap = min(c.fullLap(), c.deadline-c.passed)
	c.due = now.Add(c.lap)
}

// expired says whether the limit is used up. Until then it must be called again at c.due.
func (c *clock) expired(now time.Time) bool {
	overrun := now.Sub(c.due)
	if overrun < 0 {
		return false
	}
	stalled := overrun > stallSlack
	c.passed += c.lap
	if !stalled {
		c.passed += overrun
	}
	if c.firstLap == 0 && c.local != nil {
		c.firstLap, c.baseline = c.passed, c.local.Usage()
	}
	if c.passed >= c.deadline {
		left := c.limit - c.withoutWaiting(c.passed)
		if stalled {
			// An answer may be waiting for us to read it.
			left = max(left, c.fullLap())
		}
		if left < time.Millisecond || c.extensions == maxExtensions {
			return true
		}
		c.deadline = c.passed + left
		c.extensions++
	}
	c.nextLap(now)
	return false
}

// charged returns the time that the bot is charged for an answer that came at the given moment.
func (c *clock) charged(at time.Time) time.Duration {
	return c.withoutWaiting(c.passed + max(0, c.lap+min(at.Sub(c.due), stallSlack)))
}

// withoutWaiting takes the bot's waits for a processor off the time that has passed. Threads
// wait side by side, so the result is never less than the time that its work needed.
func (c *clock) withoutWaiting(passed time.Duration) time.Duration {
	if c.firstLap == 0 {
		return passed
	}
	usage := c.local.Usage()
	waited, needed := usage.Waited-c.baseline.Waited, usage.Needed-c.baseline.Needed
	return min(passed, max(passed-waited, c.firstLap+needed))
}
