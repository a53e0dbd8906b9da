package process

import (
	"os"
	"sync"
)

// tap drains a program's stderr for as long as it lives, so that writing there never blocks it.
type tap struct {
	file *os.File
	// catchUp passes on what is in the pipe now, where the system allows that.
	catchUp func()

	mu   sync.Mutex
	sink func(text []byte)
	// buffer holds a full pipe.
	buffer [64 << 10]byte
}

func newTap(file *os.File, sink func([]byte)) *tap {
	t := &tap{file: file, sink: sink}
	t.start()
	return t
}

// redirect sends what comes from now on to sink, or nowhere if that is nil.
func (t *tap) redirect(sink func([]byte)) {
	t.catchUp()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sink = sink
}

// deliver is called with t.mu held.
func (t *tap) deliver(size int) {
	if size > 0 && t.sink != nil {
		t.sink(t.buffer[:size])
	}
}

func (t *tap) close() {
	t.catchUp()
	_ = t.file.Close()
}
