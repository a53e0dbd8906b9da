package runner

import (
	"slices"
	"sync"
)

// backlog holds jobs back when there is no memory to keep every bot's process, so that those whose
// processes are running play first. Results do not depend on the order, and the scheduler bounds
// how far any job can fall behind.
type backlog struct {
	mutex sync.Mutex
	jobs  []Job
	// more wakes a worker that found the backlog empty a moment too early.
	more chan struct{}
}

// take adds the queued jobs, and returns the first of those that need the fewest starts.
func (b *backlog) take(queue <-chan Job, starts func() func(Job) int) (Job, bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for range len(queue) {
		select {
		case next := <-queue:
			b.jobs = append(b.jobs, next)
		default:
		}
	}
	if len(b.jobs) == 0 {
		return Job{}, false
	}
	cost := starts()
	best, least := 0, cost(b.jobs[0])
	for i := 1; i < len(b.jobs) && least > 0; i++ {
		if c := cost(b.jobs[i]); c < least {
			best, least = i, c
		}
	}
	next := b.jobs[best]
	b.jobs = slices.Delete(b.jobs, best, best+1)
	select {
	case b.more <- struct{}{}:
	default:
	}
	return next, true
}

// starts returns a function that counts the programs that a job would now have to start.
func (l *local) starts() func(Job) int {
	idle := l.processes.IdlePrograms()
	return func(next Job) (count int) {
		for _, entrant := range next.Seats {
			for n := range next.field.plan.Variant.TeamSize() {
				if b := next.field.bots[entrant]; b != nil && b.Member(n).Program != nil && !idle[b.Member(n).Program] {
					count++
				}
			}
		}
		return count
	}
}
