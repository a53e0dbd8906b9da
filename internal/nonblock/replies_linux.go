package nonblock

import (
	"errors"
	"io"
	"os"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// quickReply is how long after a request its reply is awaited without sleeping.
	quickReply = 150 * time.Microsecond
	// shareEvery is how often a reply is left to Go's poller all the same. Go looks at
	// other connections only when a thread has run out of work.
	shareEvery = 8 * time.Millisecond
	// On a busy machine a yield can lose the core for milliseconds. Yielding stops while such
	// losses are over one part in lossFactor of the last lossWindow.
	lossFactor, lossWindow = 8, 100 * time.Millisecond
)

// epoch turns moments into numbers that can be atomic.
var epoch = time.Now()

// Replies reads a program's replies, for one goroutine at a time. While they come quickly, it
// yields the core to the program and does not sleep, so the kernel tends to run the two in turn on
// that core. Go's poller would let cores go idle, and waking one costs more than a quick reply does.
type Replies struct {
	file *os.File
	src  io.Reader
	// asked is when the request that is awaited was sent, or 0.
	asked atomic.Int64
	// quick says that the last reply came within quickReply, and polling that Read has left the wait to Go.
	quick, polling atomic.Bool
	// These belong to Read.
	lastShared, yieldFrom time.Duration
}

// NewReplies reads as [NewReader] does, but keeps the pipe's read deadline for its own use.
func NewReplies(pipe *os.File) *Replies {
	r := &Replies{file: pipe, src: NewReader(pipe), yieldFrom: -lossWindow}
	if direct, ok := r.src.(*reader); ok {
		read := direct.attempt
		direct.attempt = func(fd uintptr) bool {
			done := read(fd) || r.await(read, fd)
			r.polling.Store(!done)
			return done
		}
	}
	return r
}

// Expect says that a request is about to be sent. It is safe on any goroutine.
func (r *Replies) Expect() {
	r.asked.Store(int64(time.Since(epoch)))
	if r.quick.Load() && r.polling.Swap(false) {
		// This takes Read back from the poller, and has it run on our thread when we next wait.
		_ = r.file.SetReadDeadline(epoch)
	}
}

// ExpectNothing takes back Expect.
func (r *Replies) ExpectNothing() { r.asked.Store(0) }

func (r *Replies) Read(p []byte) (int, error) {
	size, err := r.src.Read(p)
	for errors.Is(err, os.ErrDeadlineExceeded) {
		_ = r.file.SetReadDeadline(time.Time{})
		size, err = r.src.Read(p)
	}
	if asked := time.Duration(r.asked.Swap(0)); asked != 0 {
		r.quick.Store(time.Since(epoch)-asked < quickReply)
	}
	return size, err
}

// await yields the core, and tries to read, for as long as a quick reply may still come. It says whether one did.
func (r *Replies) await(read func(fd uintptr) bool, fd uintptr) bool {
	asked, now := time.Duration(r.asked.Load()), time.Since(epoch)
	if asked == 0 || !r.quick.Load() || now < r.yieldFrom {
		return false
	}
	if now-r.lastShared > shareEvery {
		r.lastShared = now
		return false
	}
	for done := false; now-asked < quickReply; {
		_, _, _ = syscall.RawSyscall(syscall.SYS_SCHED_YIELD, 0, 0, 0)
		before := now
		now, done = time.Since(epoch), read(fd)
		if lost := now - before; lost > quickReply {
			r.yieldFrom = max(r.yieldFrom, now-lossWindow) + lossFactor*lost
		}
		if done {
			return true
		}
	}
	return false
}
