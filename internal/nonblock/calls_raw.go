//go:build linux && !race

package nonblock

import (
	"net"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Read is read(2) on a non-blocking descriptor.
func Read(fd int, p []byte) (int, error) { return call(unix.SYS_READ, fd, p) }

// Calls returns the calls that read and write a connection's descriptor. A socket's own are
// cheaper, since they skip the kernel's checks for files.
func Calls(conn syscall.Conn) (read, write func(fd int, p []byte) (int, error)) {
	reading, writing := uintptr(unix.SYS_READ), uintptr(unix.SYS_WRITE)
	if _, isSocket := conn.(net.Conn); isSocket {
		reading, writing = unix.SYS_RECVFROM, unix.SYS_SENDTO
	}
	return func(fd int, p []byte) (int, error) { return call(reading, fd, p) },
		func(fd int, p []byte) (int, error) { return call(writing, fd, p) }
}

func call(number uintptr, fd int, p []byte) (int, error) {
	n, _, errno := syscall.RawSyscall6(number, uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)), 0, 0, 0)
	if errno != 0 {
		return -1, errno
	}
	return int(n), nil
}
