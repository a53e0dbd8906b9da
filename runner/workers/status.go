package workers

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

const (
	// maxRejected results in a row show that a worker has other rules, or cheats.
	maxRejected = 3
	// maxWorkers bounds the workers that are kept track of.
	maxWorkers = 10_000
	// maxReasons bounds how many of one worker's reasons for declining are logged.
	maxReasons = 20
)

// These are what the coordinator may make of a result.
const (
	stale    verdict = "stale"
	rejected verdict = "rejected"
)

// Totals count reports, since the coordinator started or the worker joined.
type Totals struct {
	Played   int64 `json:"played"`
	Declined int64 `json:"declined"`
	Failed   int64 `json:"failed"`
	// Rejected results did not survive being simulated again, and Stale ones were no longer awaited.
	Rejected int64 `json:"rejected"`
	Stale    int64 `json:"stale"`
}

func (t *Totals) add(v verdict) {
	switch v {
	case played:
		t.Played++
	case declined:
		t.Declined++
	case failed, lost:
		t.Failed++
	case rejected:
		t.Rejected++
	case stale:
		t.Stale++
	}
}

// WorkerStatus is one worker as it last described itself.
type WorkerStatus struct {
	Name   string    `json:"name"`
	Slots  int       `json:"slots"`
	Busy   int       `json:"busy"`
	Joined time.Time `json:"joined"`
	Totals
}

// Status is the workers and the queue. It holds nothing secret.
type Status struct {
	// Connected says whether the coordinator can reach NATS.
	Connected bool `json:"connected"`
	Slots     int  `json:"slots"`
	Busy      int  `json:"busy"`
	// Queued jobs wait for a free slot.
	Queued int `json:"queued"`
	Totals
	Workers []WorkerStatus `json:"workers"`
}

// workerState is a worker that has been heard from within the lease.
type workerState struct {
	WorkerStatus
	heard     time.Time
	rejected  int
	dismissal string
	reasons   []string
}

// Status returns the present state, with the workers by name.
func (c *Coordinator) Status() Status {
	status := Status{Connected: c.conn.IsConnected(), Workers: []WorkerStatus{}}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, m := range c.workers {
		status.Busy, status.Workers = status.Busy+m.Busy, append(status.Workers, m.WorkerStatus)
	}
	status.Slots, status.Queued, status.Totals = c.slots(), max(0, len(c.attempts)-status.Busy), c.totals
	slices.SortFunc(status.Workers, func(a, b WorkerStatus) int { return cmp.Or(cmp.Compare(a.Name, b.Name), a.Joined.Compare(b.Joined)) })
	return status
}

// slots needs the mutex held.
func (c *Coordinator) slots() (slots int) {
	for _, m := range c.workers {
		slots += m.Slots
	}
	return slots
}

func (c *Coordinator) takeHeartbeat(beat *heartbeat) answer {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	m := c.workers[beat.Worker]
	switch {
	case beat.Slots <= 0:
		if m != nil {
			c.remove(beat.Worker, "a worker left")
		}
		return answer{}
	case m == nil && len(c.workers) >= maxWorkers:
		return answer{Dismissal: fmt.Sprintf("the coordinator has its limit of %d workers", maxWorkers)}
	case m == nil:
		m = &workerState{WorkerStatus: WorkerStatus{Name: clip(beat.Name, 64), Slots: min(beat.Slots, maxSlots), Joined: time.Now()}}
		c.workers[beat.Worker] = m
		c.log.Info("a worker joined", "worker", m.Name, "slots", m.Slots)
		offer(c.changed, struct{}{})
	}
	m.heard, m.Busy = time.Now(), min(max(beat.Busy, 0), m.Slots)
	return answer{Dismissal: m.dismissal, Lease: c.lease}
}

func (c *Coordinator) remove(id, message string) {
	c.log.Info(message, "worker", c.workers[id].Name)
	delete(c.workers, id)
	offer(c.changed, struct{}{})
}

// forgetSilent also takes back what the coordinator can play itself, once no worker is left.
func (c *Coordinator) forgetSilent() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for id, m := range c.workers {
		if time.Since(m.heard) > c.lease {
			c.remove(id, "a worker fell silent")
		}
	}
	if len(c.workers) > 0 {
		return
	}
	for _, f := range c.attempts {
		if f.canPlayLocally {
			offer(f.news, report{Verdict: returned})
		}
	}
}

// countReport counts and logs a report, and returns the answer to it.
func (c *Coordinator) countReport(news *report, match string, v verdict) answer {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	m := cmp.Or(c.workers[news.Worker], &workerState{WorkerStatus: WorkerStatus{Name: "unknown"}})
	c.totals.add(v)
	m.add(v)
	switch v {
	case played:
		m.rejected = 0
	case declined:
		if len(m.reasons) < maxReasons && !slices.Contains(m.reasons, news.Reason) {
			m.reasons = append(m.reasons, news.Reason)
			c.log.Warn("a worker declined a match", "worker", m.Name, "match", match, "reason", news.Reason)
		}
	case rejected:
		m.rejected++
		if m.rejected >= maxRejected {
			m.dismissal = fmt.Sprintf("%d results in a row were rejected; the last time, %s. Use the coordinator's version of botarena", maxRejected, news.Reason)
		}
		fallthrough
	case failed:
		c.log.Warn("a match failed on a worker", "worker", m.Name, "match", match, "reason", news.Reason)
	}
	return answer{Dismissal: m.dismissal}
}

// Slots implements [runner.Workers].
func (c *Coordinator) Slots() int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.slots()
}
