// Package outbox writes to a pipe or a socket without ever waiting for its reader.
package outbox

import (
	"fmt"
	"io"
	"sync"
	"syscall"
)

// Limit is the most bytes that may wait for the reader.
const Limit = 4 << 20

// ErrFull is the error of a write past the [Limit]. Nothing is sent after it.
var ErrFull = fmt.Errorf("over %d MiB of messages are waiting", Limit>>20)

// Outbox is an io.Writer that never blocks. What the system takes at once is written
// by the caller, which saves a goroutine and a thread switch for each message. The rest
// is queued, and written by a goroutine that lives until the queue is empty or the
// destination is closed.
type Outbox struct {
	dst io.Writer
	now immediate

	mu     sync.Mutex
	queued []byte
	// backlog counts what is queued or being written by the goroutine.
	backlog      int
	full, broken bool
}

// New returns an outbox for dst.
func New(dst io.Writer) *Outbox {
	o := &Outbox{dst: dst}
	if conn, ok := dst.(syscall.Conn); ok {
		o.now.init(conn)
	}
	return o
}

// Write sends or queues all of p. Its only error is [ErrFull]: a broken destination
// swallows what it is given, since the reading side gets the better explanation.
func (o *Outbox) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.broken {
		return len(p), nil
	}
	o.full = o.full || o.backlog > Limit
	if o.full {
		return 0, ErrFull
	}
	rest := p
	if o.backlog == 0 {
		rest = p[o.now.write(p):]
		if len(rest) > 0 {
			go o.drain()
		}
	}
	o.queued = append(o.queued, rest...)
	o.backlog += len(rest)
	return len(p), nil
}

// Backlog returns the number of bytes that the system has not yet taken.
func (o *Outbox) Backlog() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.backlog
}

func (o *Outbox) drain() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.backlog > 0 {
		chunk := o.queued
		o.queued = nil
		o.mu.Unlock()
		_, err := o.dst.Write(chunk)
		o.mu.Lock()
		o.backlog -= len(chunk)
		if err != nil {
			o.queued, o.backlog, o.broken = nil, 0, true
		}
	}
}
