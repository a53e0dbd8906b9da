//go:build unix

package process

import (
	"errors"
	"syscall"

	"github.com/botarena/botarena/internal/nonblock"
)

func (r *stderrReader) start() {
	raw, _ := r.file.SyscallConn() // fails only for a nil file
	readOnce := func(fd uintptr) { _, _ = r.read(fd) }
	r.catchUp = func() { _ = raw.Control(readOnce) }
	go func() {
		ended := false
		for !ended {
			err := raw.Read(func(fd uintptr) bool {
				size, err := r.read(fd)
				ended = size == 0 && err == nil
				return !errors.Is(err, syscall.EAGAIN)
			})
			ended = ended || err != nil
		}
	}()
}

// read does not block. It holds the lock throughout, which keeps two readers' text in order.
func (r *stderrReader) read(fd uintptr) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	size, err := nonblock.Read(int(fd), r.buffer[:])
	r.deliver(size)
	return size, err
}
