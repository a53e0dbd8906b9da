package process

import (
	"os"
	"sync"
)

// stderrReader drains a program's stderr for as long as it lives, so that writing there never blocks it.
type stderrReader struct {
	file *os.File
	// catchUp passes on what is in the pipe now, where the system allows that.
	catchUp func()

	mu   sync.Mutex
	sink func(text []byte)
	// buffer holds a full pipe.
	buffer [64 << 10]byte
}

func newStderrReader(file *os.File, sink func([]byte)) *stderrReader {
	r := &stderrReader{file: file, sink: sink}
	r.start()
	return r
}

// redirect sends what comes from now on to sink, or nowhere if that is nil.
func (r *stderrReader) redirect(sink func([]byte)) {
	r.catchUp()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sink = sink
}

// deliver is called with r.mu held.
func (r *stderrReader) deliver(size int) {
	if size > 0 && r.sink != nil {
		r.sink(r.buffer[:size])
	}
}

func (r *stderrReader) close() {
	r.catchUp()
	_ = r.file.Close()
}
