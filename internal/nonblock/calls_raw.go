//go:build linux && !race

package nonblock

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Read is read(2) on a non-blocking descriptor.
func Read(fd int, p []byte) (int, error) { return call(unix.SYS_READ, fd, p) }

// Write is write(2) on a non-blocking descriptor.
func Write(fd int, p []byte) (int, error) { return call(unix.SYS_WRITE, fd, p) }

// Recv is Read for a socket. It is cheaper, since it skips the kernel's checks for files.
func Recv(fd int, p []byte) (int, error) { return call(unix.SYS_RECVFROM, fd, p) }

// Send is Write for a socket.
func Send(fd int, p []byte) (int, error) { return call(unix.SYS_SENDTO, fd, p) }

func call(number uintptr, fd int, p []byte) (int, error) {
	n, _, errno := syscall.RawSyscall6(number, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)), 0, 0, 0)
	if errno != 0 {
		return -1, errno
	}
	return int(n), nil
}
