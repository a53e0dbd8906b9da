// Only Linux has stable call numbers, and the race detector must see the calls.

//go:build unix && (!linux || race)

package nonblock

import "syscall"

// Read is read(2) on a non-blocking descriptor.
func Read(fd int, p []byte) (int, error) { return syscall.Read(fd, p) }

// Calls returns the calls that read and write a connection's descriptor.
func Calls(syscall.Conn) (read, write func(fd int, p []byte) (int, error)) {
	return syscall.Read, syscall.Write
}
