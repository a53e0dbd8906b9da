package arena

import "time"

const (
	// maxLap is the longest that a clock runs unwatched, and so the most that a stall
	// of ours can cost a bot.
	maxLap = 10 * time.Millisecond
	// stallSlack is how late a timer may fire before we take it that we had stalled.
	stallSlack = 2 * time.Millisecond
	// maxExtensions bounds the extensions of one deadline, so that it comes under any load.
	maxExtensions = 20
)

// clock measures an allowance fairly. It runs in short laps, and leaves out the time
// by which a lap overran, since then we were stalled and the bot probably too. It also
// gives back the time that a local bot spent waiting for a processor.
type clock struct {
	limit, used time.Duration
	// The current lap ends at due.
	lap     time.Duration
	due     time.Time
	pardons int

	// local is nil for a bot that thinks elsewhere.
	local Local
	// ran and waited are its usage at the end of the first lap, which instant answers never reach.
	ran, waited time.Duration
}

func startClock(now time.Time, limit time.Duration, local Local) clock {
	c := clock{limit: limit, local: local}
	c.nextLap(now)
	return c
}

func (c *clock) fullLap() time.Duration { return min(max(c.limit/8, time.Millisecond), maxLap) }

func (c *clock) nextLap(now time.Time) {
	c.lap = min(c.fullLap(), c.limit-c.used)
	c.due = now.Add(c.lap)
}

// expired says whether the allowance is spent. Until then it must be called again at c.due.
func (c *clock) expired(now time.Time) bool {
	overrun := now.Sub(c.due)
	if overrun < 0 {
		return false
	}
	if c.used == 0 && c.local != nil {
		c.ran, c.waited = c.local.Usage()
	}
	stalled := overrun > stallSlack
	c.used += c.lap
	if !stalled {
		c.used += overrun
	}
	if c.used >= c.limit {
		owed := c.starved()
		if stalled {
			// An answer may be waiting for us to read it.
			owed = max(owed, c.fullLap())
		}
		if c.pardons++; owed < time.Millisecond || c.pardons > maxExtensions {
			return true
		}
		c.used = max(c.limit-owed, 1)
	}
	c.nextLap(now)
	return false
}

// starved returns the time that the bot has lost to other programs since it was last
// asked. Running counts against it, so that many threads earn nothing.
func (c *clock) starved() time.Duration {
	if c.local == nil {
		return 0
	}
	ran, waited := c.local.Usage()
	lost := min(waited-c.waited, c.limit-(ran-c.ran))
	c.waited = waited
	return lost
}

// elapsed returns the time charged so far.
func (c *clock) elapsed(now time.Time) time.Duration {
	return c.used + max(0, c.lap+min(now.Sub(c.due), stallSlack))
}
