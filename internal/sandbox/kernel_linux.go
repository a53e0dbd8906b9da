//go:build amd64 || arm64

package sandbox

import (
	"encoding/binary"
	"fmt"
	"os"
	"runtime"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/botarena/botarena/internal/sandbox/monitor"
)

// sealDescriptors keeps files that this process has inherited from being passed on to
// bots. Go sees to that only for those that it opens.
func sealDescriptors() error {
	open, err := os.ReadDir("/proc/self/fd")
	for _, entry := range open {
		if fd, _ := strconv.Atoi(entry.Name()); fd > unix.Stderr {
			unix.CloseOnExec(fd)
		}
	}
	return err
}

// kernelLimits returns the command that sets the kernel's limits. They lie beyond ours, so that
// the watch sees a breach and names it, and bound what can happen between two looks.
func kernelLimits(limits monitor.Resources) []string {
	option := func(name string, resource int, value int64) string {
		// A limit that this process is under cannot be raised.
		var ours unix.Rlimit
		_ = unix.Getrlimit(resource, &ours) // fails only for an unknown resource
		return fmt.Sprintf("--%s=%d", name, min(uint64(value), ours.Max))
	}
	return []string{
		"prlimit", "--core=0", "--memlock=0", option("nofile", unix.RLIMIT_NOFILE, 256), option("sigpending", unix.RLIMIT_SIGPENDING, 256),
		option("nproc", unix.RLIMIT_NPROC, int64(limits.Processes)+8), option("data", unix.RLIMIT_DATA, 4*limits.Memory+1<<30),
		option("fsize", unix.RLIMIT_FSIZE, limits.Disk+1<<20),
	}
}

// forbidden returns the system calls that no bot needs.
func forbidden() []uint32 {
	return []uint32{
		// These leave the process group.
		unix.SYS_SETSID, unix.SYS_SETPGID,
		// These hold memory that no process is charged for.
		unix.SYS_MEMFD_CREATE, unix.SYS_SHMGET, unix.SYS_MSGGET, unix.SYS_SEMGET, unix.SYS_MQ_OPEN,
		unix.SYS_VMSPLICE, unix.SYS_SPLICE, unix.SYS_SETSOCKOPT, unix.SYS_SENDMSG, unix.SYS_SENDMMSG, unix.SYS_IO_SETUP,
		// Not every kind of socket is kept in by a network namespace.
		unix.SYS_SOCKET,
		// Keys outlive a match.
		unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_KEYCTL,
		// These open up more of the kernel, or of other processes.
		unix.SYS_UNSHARE, unix.SYS_SETNS, unix.SYS_MOUNT, unix.SYS_PTRACE, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV,
		unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN, unix.SYS_USERFAULTFD, unix.SYS_SYSLOG, unix.SYS_SYNC, unix.SYS_SYNCFS,
		unix.SYS_INOTIFY_ADD_WATCH, unix.SYS_FANOTIFY_INIT,
		// With this a bot could sit on its opponent's core.
		unix.SYS_SCHED_SETAFFINITY,
	}
}

// syscallFilter returns a seccomp program.
func syscallFilter() []byte {
	// Offsets in struct seccomp_data. An argument's low half comes first.
	const number, architecture, firstArgument, secondArgument, fourthArgument = 0, 4, 16, 24, 40
	native := map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}[runtime.GOARCH]
	load := func(offset uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
	}
	jump := func(test uint16, value uint32, ifSo, ifNot uint8) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | test, K: value, Jt: ifSo, Jf: ifNot}
	}
	verdict := func(value uint32) unix.SockFilter { return unix.SockFilter{Code: unix.BPF_RET, K: value} }
	allow, refuse := verdict(unix.SECCOMP_RET_ALLOW), verdict(unix.SECCOMP_RET_ERRNO|uint32(unix.EPERM))

	program := []unix.SockFilter{
		load(architecture), jump(unix.BPF_JEQ, native, 1, 0), verdict(unix.SECCOMP_RET_KILL_PROCESS),
		// Calls since Linux 5.1, such as clone3 and io_uring's, seem not to exist, and libraries do without.
		load(number), jump(unix.BPF_JGE, unix.SYS_PIDFD_SEND_SIGNAL, 0, 1), verdict(unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)),
	}
	for _, call := range forbidden() {
		program = append(program, jump(unix.BPF_JEQ, call, 0, 1), refuse)
	}
	program = append(program,
		// In a new user namespace a bot could mount a tmpfs of any size.
		jump(unix.BPF_JEQ, unix.SYS_CLONE, 0, 4),
		load(firstArgument), jump(unix.BPF_JSET, unix.CLONE_NEWUSER, 0, 1), refuse, allow,
		// A sandbox stays in our session, where these would type on our terminal.
		jump(unix.BPF_JEQ, unix.SYS_IOCTL, 0, 5),
		load(secondArgument), jump(unix.BPF_JEQ, unix.TIOCSTI, 1, 0), jump(unix.BPF_JEQ, unix.TIOCLINUX, 0, 1), refuse, allow,
		// Shared memory without a file can be hidden from the count. A file in /tmp serves instead.
		jump(unix.BPF_JEQ, unix.SYS_MMAP, 0, 4),
		load(fourthArgument), jump(unix.BPF_JSET, unix.MAP_SHARED, 0, 2), jump(unix.BPF_JSET, unix.MAP_ANONYMOUS, 0, 1), refuse,
		allow)
	encoded, _ := binary.Append(nil, binary.NativeEndian, program) // fails only for types of no fixed size
	return encoded
}
