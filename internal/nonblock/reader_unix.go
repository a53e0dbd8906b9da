//go:build unix

package nonblock

import (
	"errors"
	"io"
	"syscall"
)

type reader struct {
	src io.Reader
	raw syscall.RawConn
	// attempt is made once and talks through these fields, so that a read allocates nothing.
	attempt func(fd uintptr) (done bool)
	buffer  []byte
	size    int
	failure error
}

// NewReader reads as src does, deadlines included, for one goroutine at a time. If src
// has a descriptor, that must be non-blocking, as those of os.Pipe and package net are.
func NewReader(src io.Reader) io.Reader {
	conn, ok := src.(syscall.Conn)
	if !ok {
		return src
	}
	raw, err := conn.SyscallConn()
	if err != nil {
		return src
	}
	r := &reader{src: src, raw: raw}
	read, _ := Calls(conn)
	r.attempt = func(fd uintptr) bool {
		r.size, r.failure = read(int(fd), r.buffer)
		return !errors.Is(r.failure, syscall.EAGAIN)
	}
	return r
}

func (r *reader) Read(p []byte) (int, error) {
	r.buffer = p
	err := r.raw.Read(r.attempt)
	r.buffer = nil
	switch {
	case err == nil && r.size > 0:
		return r.size, nil
	case err == nil && r.failure != nil && !errors.Is(r.failure, syscall.EINTR):
		// A socket tells of a reset only once.
		return 0, r.failure
	}
	// The end, a deadline and a closed file all last, so src can put them in its own words.
	return r.src.Read(p)
}
