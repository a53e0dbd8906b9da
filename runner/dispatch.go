package runner

import (
	"cmp"
	"slices"
	"sync"
)

// dispatcher hands jobs to an [Executor], and takes the first report of each.
type dispatcher struct {
	// jobs is never sent more than it has room for.
	jobs chan Job
	// news is signalled by the first report of a batch, and by the last that is awaited.
	news chan struct{}

	mutex   sync.Mutex
	awaited map[int64]awaitedJob
	arrived []Report
}

type awaitedJob struct {
	Job
	// late is set by one round of resending, so that the next sends the job again.
	late bool
}

func newDispatcher(room int) *dispatcher {
	return &dispatcher{jobs: make(chan Job, room), news: make(chan struct{}, 1), awaited: map[int64]awaitedJob{}}
}

// send returns false if there is no room for the job.
func (d *dispatcher) send(next Job) bool {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if max(len(d.awaited)+len(d.arrived), len(d.jobs)) >= cap(d.jobs) {
		return false
	}
	d.awaited[next.Number] = awaitedJob{Job: next}
	d.jobs <- next
	return true
}

// resend sends again the jobs that have been with the executor since the call before.
func (d *dispatcher) resend() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	// A job that is still in the queue has not been lost.
	if len(d.jobs) > 0 {
		return
	}
	for number, next := range d.awaited {
		if next.late {
			d.jobs <- next.Job
		}
		d.awaited[number] = awaitedJob{next.Job, !next.late}
	}
}

// report drops a report that is not awaited, or is of other bots than its job's.
func (d *dispatcher) report(played Report) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if next, ok := d.awaited[played.Match.Number]; !ok || !isPairing(&played.Match, next.Pairing) {
		return
	}
	delete(d.awaited, played.Match.Number)
	d.arrived = append(d.arrived, played)
	if len(d.arrived) == 1 || len(d.awaited) == 0 {
		signal(d.news)
	}
}

// signal never waits: one signal that is already pending is enough.
func signal(channel chan<- struct{}) {
	select {
	case channel <- struct{}{}:
	default:
	}
}

// idle reports whether every job has been reported.
func (d *dispatcher) idle() bool {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return len(d.awaited) == 0
}

// collect returns the new reports along with some older ones, in planning order.
func (d *dispatcher) collect(older []Report) []Report {
	d.mutex.Lock()
	reports := slices.Concat(d.arrived, older)
	d.arrived = nil
	d.mutex.Unlock()
	slices.SortFunc(reports, func(a, b Report) int { return cmp.Compare(a.Match.Number, b.Match.Number) })
	return reports
}
