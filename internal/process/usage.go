package process

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// usage sums, over the threads of a process and its descendants, the time spent running
// and waiting for a processor. Only Linux has these files; elsewhere both are zero.
func usage(pid string) (ran, waited time.Duration) {
	threads, _ := filepath.Glob(filepath.Join("/proc", pid, "task", "*"))
	for _, thread := range threads {
		var threadRan, threadWaited time.Duration
		stat, _ := os.ReadFile(filepath.Join(thread, "schedstat"))
		_, _ = fmt.Sscan(string(stat), &threadRan, &threadWaited)
		ran, waited = ran+threadRan, waited+threadWaited

		children, _ := os.ReadFile(filepath.Join(thread, "children"))
		for child := range strings.FieldsSeq(string(children)) {
			childRan, childWaited := usage(child)
			ran, waited = ran+childRan, waited+childWaited
		}
	}
	return ran, waited
}

// Usage returns what [arena.Local] asks for.
func (p *Process) Usage() (ran, waited time.Duration) {
	return usage(strconv.Itoa(p.cmd.Process.Pid))
}
