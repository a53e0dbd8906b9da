package training

import (
	"runtime"
	"sync/atomic"
	"time"
)

const (
	// chunk is how many matches a thread takes at a time.
	chunk = 8
	// pollTime is how long a thread polls for the next round before it sleeps. Waking one takes
	// about as long as a small batch's step.
	pollTime = 200 * time.Microsecond
)

// round is one pass over all matches.
type round struct {
	work func(from, to int)
	// shares has one for each thread. A thread takes its own first, which is in its cache, and then helps with the others.
	shares []share
	left   atomic.Int64
}

type share struct {
	next atomic.Int64
	end  int
	_    [48]byte // a cache line for each
}

// pool runs rounds on the caller's thread and some workers, which last as long as the process.
type pool struct {
	workers []chan *round
}

func newPool(threads int) (p pool) {
	for thread := 1; thread < threads; thread++ {
		rounds := make(chan *round, 1)
		p.workers = append(p.workers, rounds)
		go func() {
			for r := range rounds {
				r.join(thread)
				for began := time.Now(); len(rounds) == 0 && time.Since(began) < pollTime; {
					continue
				}
			}
		}()
	}
	return p
}

// run calls work for all numbers below count, in runs, and waits for it.
func (p pool) run(count int, work func(from, to int)) {
	if len(p.workers) == 0 {
		work(0, count)
		return
	}
	r := &round{work: work, shares: make([]share, 1+len(p.workers))}
	r.left.Store(int64(count))
	for i := range r.shares {
		r.shares[i].next.Store(int64(i * count / len(r.shares)))
		r.shares[i].end = (i + 1) * count / len(r.shares)
	}
	for _, worker := range p.workers {
		select {
		case worker <- r:
		default: // it has not yet woken for the last round, so the others do its share
		}
	}
	r.join(0)
	for r.left.Load() > 0 {
		runtime.Gosched()
	}
}

func (r *round) join(thread int) {
	for i := range r.shares {
		s, done := &r.shares[(thread+i)%len(r.shares)], 0
		for from := int(s.next.Add(chunk)) - chunk; from < s.end; from = int(s.next.Add(chunk)) - chunk {
			to := min(from+chunk, s.end)
			r.work(from, to)
			done += to - from
		}
		r.left.Add(int64(-done))
	}
}
