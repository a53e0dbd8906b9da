package arena

import "time"

const (
	// threadWindow is the least time between two readings of a bot's usage.
	threadWindow = 20 * time.Millisecond
	// quickTurn is the time in which a turn is too quick to be worth a reading, or a second core.
	quickTurn = time.Millisecond
)

// threadCounter estimates how many threads a local bot keeps busy during its turns.
type threadCounter struct {
	threads float64
	// The current window began at since, and has had turns that lasted onTurn in all.
	since  time.Time
	turns  int
	onTurn time.Duration
	// busy is the time that the threads had run and waited by then, or 0 if that was not read.
	busy time.Duration
}

// addTurn notes a turn that has just ended.
func (c *threadCounter) addTurn(local Local, began, now time.Time) {
	if c.since.IsZero() {
		c.since = began
	}
	c.turns++
	c.onTurn += now.Sub(began)
	window, quick := now.Sub(c.since), time.Duration(c.turns)*quickTurn
	if window < threadWindow {
		return
	}
	var busy time.Duration
	if window > quick {
		usage := local.Usage()
		busy = usage.Ran + usage.Waited
	}
	var measured float64
	if c.busy > 0 && busy > 0 {
		measured = float64(busy-c.busy) / float64(max(c.onTurn, quick))
	}
	// It rises at once and falls slowly, since a runtime's compiler and collector work in bursts.
	*c = threadCounter{threads: max(measured, (3*c.threads+measured)/4), since: now, busy: busy}
}
