package main

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// finalCPU waits for a child to exit, and returns its CPU time without that of its own
// children, which is lost once it has been reaped.
func finalCPU(child *os.Process) time.Duration {
	for unix.Waitid(unix.P_PID, child.Pid, nil, unix.WEXITED|unix.WNOWAIT, nil) == unix.EINTR {
		continue
	}
	return cpuSoFar(child.Pid)
}

func cpuSoFar(pid int) time.Duration {
	var spent unix.Timespec
	// The clock that clock_getcpuclockid(3) names.
	if unix.ClockGettime(int32(^pid<<3|2), &spent) != nil {
		return 0
	}
	return time.Duration(spent.Nano())
}

// peakMB is for a child that has exited. It is never less than our own peak when it began.
func peakMB(state *os.ProcessState) float64 {
	return float64(state.SysUsage().(*syscall.Rusage).Maxrss) * 1024 / 1e6
}

func peakSoFarMB(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes float64
	if _, err := fmt.Sscan(rest, &kibibytes); err != nil {
		return missing
	}
	return kibibytes * 1024 / 1e6
}

// forgetPeak keeps what an earlier row used out of [peakMB].
func forgetPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
}
