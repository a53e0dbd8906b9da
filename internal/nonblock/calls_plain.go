// Only Linux has stable call numbers, and the race detector must see the calls.

//go:build unix && (!linux || race)

package nonblock

import "syscall"

// Read is read(2) on a non-blocking descriptor.
func Read(fd int, p []byte) (int, error) { return syscall.Read(fd, p) }

// Write is write(2) on a non-blocking descriptor.
func Write(fd int, p []byte) (int, error) { return syscall.Write(fd, p) }

// Recv and Send are for sockets.
var Recv, Send = Read, Write
