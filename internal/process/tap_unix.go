//go:build unix

package process

import (
	"errors"
	"syscall"

	"github.com/botarena/botarena/internal/nonblock"
)

func (t *tap) start() {
	raw, _ := t.file.SyscallConn() // fails only for a nil file
	readOnce := func(fd uintptr) { _, _ = t.read(fd) }
	t.catchUp = func() { _ = raw.Control(readOnce) }
	go func() {
		ended := false
		for !ended {
			err := raw.Read(func(fd uintptr) bool {
				size, err := t.read(fd)
				ended = size == 0 && err == nil
				return !errors.Is(err, syscall.EAGAIN)
			})
			ended = ended || err != nil
		}
	}()
}

// read does not block. It holds the lock throughout, which keeps two readers' text in order.
func (t *tap) read(fd uintptr) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	size, err := nonblock.Read(int(fd), t.buffer[:])
	t.deliver(size)
	return size, err
}
