//go:build unix

package outbox

import (
	"syscall"

	"github.com/botarena/botarena/internal/nonblock"
)

// immediate writes as much as a non-blocking descriptor takes at once.
type immediate struct {
	raw syscall.RawConn
	// attempt is made once and talks through these fields, so that a write allocates nothing.
	attempt func(fd uintptr) bool
	data    []byte
	written int
}

func (w *immediate) init(conn syscall.Conn) {
	w.raw, _ = conn.SyscallConn()
	_, write := nonblock.Calls(conn)
	w.attempt = func(fd uintptr) bool {
		w.written, _ = write(int(fd), w.data)
		return true
	}
}

// write leaves errors for the blocking write of the rest to find.
func (w *immediate) write(p []byte) int {
	if w.raw == nil {
		return 0
	}
	w.data, w.written = p, 0
	_ = w.raw.Write(w.attempt)
	w.data = nil
	return max(w.written, 0)
}
