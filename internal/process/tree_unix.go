//go:build unix

package process

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"runtime"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/botarena/botarena/arena"
)

// noWrap is a time in which process ids cannot come full circle. Within it, the new
// processes are those with ids after the last that we saw.
const noWrap = 5 * time.Second

// tree follows a program's descendants through Linux's /proc. Elsewhere it finds none.
// A descendant is known by its process group, by its parent, or by the mark in its environment.
type tree struct {
	root int
	mark []byte
	// began is when the root started, and beganTick is the same by the kernel's clock.
	began     time.Time
	beganTick int

	mu sync.Mutex
	// members maps ids to start ticks, which tell a process from a later one with its id.
	members map[int]int
	// lastPid was the newest id at the time updated.
	lastPid int
	updated time.Time
	// threads holds each thread's times as last read, and total what all threads have used.
	threads map[string]arena.Usage
	total   arena.Usage
}

// newTree must be called before the root is waited for. The mark is a NAME=value of its environment.
func newTree(root int, mark string) *tree {
	began := readStat(root).started
	t := &tree{root: root, mark: []byte(mark + "\x00"), began: time.Now(), beganTick: began, members: map[int]int{root: began}}
	t.rewind()
	return t
}

// rewind has the next update look again at all processes since the root. An earlier one
// may have missed a process that had been given its id but was not yet listed.
func (t *tree) rewind() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lastPid, t.updated = t.root, t.began
}

// update looks for new descendants, and says whether it found any.
func (t *tree) update() (found bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	from, to := t.lastPid, newestPid()
	all := to == 0 || time.Since(t.updated) > noWrap
	t.lastPid, t.updated = to, time.Now()
	if from == to && !all {
		return false
	}
	for _, name := range listFolder("/proc") {
		if name[0] > '9' {
			continue
		}
		pid, _ := strconv.Atoi(name)
		// Unsigned differences also hold when the ids have started again from 1.
		if !all && uint32(pid-from-1) >= uint32(to-from) {
			continue
		}
		if stat := readStat(pid); t.members[pid] != stat.started && t.isDescendant(pid, stat) {
			t.members[pid], found = stat.started, true
		}
	}
	return found
}

func (t *tree) isDescendant(pid int, stat procStat) bool {
	if stat.started < t.beganTick {
		return false
	}
	if stat.group == t.root || t.isMember(stat.parent) {
		return true
	}
	return bytes.Contains(readEnvironment(pid), t.mark)
}

// readEnvironment waits for a process that is in the middle of exec, when its environment reads as empty.
func readEnvironment(pid int) []byte {
	const tries, wait = 500, 200 * time.Microsecond
	for range tries {
		environment, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
		if len(environment) > 0 || err != nil || !readStat(pid).mayHaveEnvironment {
			return environment
		}
		time.Sleep(wait)
	}
	return nil
}

func (t *tree) isMember(pid int) bool {
	started := t.members[pid]
	return started != 0 && readStat(pid).started == started
}

// signalStrays signals the members that have left the root's process group.
func (t *tree) signalStrays(signal syscall.Signal) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for pid := range t.members {
		switch group, _ := syscall.Getpgid(pid); {
		case group == t.root:
		case t.isMember(pid):
			_ = syscall.Kill(pid, signal)
		default:
			delete(t.members, pid)
		}
	}
}

// size counts the members that have not gone.
func (t *tree) size() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.DeleteFunc(t.members, func(pid, _ int) bool { return !t.isMember(pid) })
	return len(t.members)
}

// usage adds what the members' threads have used since the last call to the total, and returns that.
func (t *tree) usage() arena.Usage {
	t.mu.Lock()
	defer t.mu.Unlock()
	threads := make(map[string]arena.Usage, len(t.threads))
	var ran, longest time.Duration
	for pid := range t.members {
		if !t.isMember(pid) {
			delete(t.members, pid)
			continue
		}
		tasks := fmt.Sprintf("/proc/%d/task/", pid)
		for _, id := range listFolder(tasks) {
			var now arena.Usage
			text, _ := os.ReadFile(tasks + id + "/schedstat")
			_, _ = fmt.Sscan(string(text), &now.Ran, &now.Waited)
			threads[id] = now
			before := t.threads[id]
			ran += max(now.Ran-before.Ran, 0)
			longest = max(longest, now.Ran-before.Ran)
			t.total.Waited += max(now.Waited-before.Waited, 0)
		}
	}
	t.threads = threads
	t.total.Ran += ran
	t.total.Needed += max(longest, ran/time.Duration(runtime.GOMAXPROCS(0)))
	return t.total
}

// procStat is part of /proc/PID/stat. It is zero for a process that has gone.
type procStat struct {
	parent, group, started int
	// mayHaveEnvironment is true if it has one, or is in the middle of exec.
	mayHaveEnvironment bool
}

func readStat(pid int) procStat {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	// The name may hold anything. The fields after it start with the third.
	const parent, group, started, size, code, envStart, envEnd = 4 - 3, 5 - 3, 22 - 3, 23 - 3, 26 - 3, 50 - 3, 51 - 3
	fields := bytes.Fields(text[bytes.LastIndexByte(text, ')')+1:])
	if len(fields) <= envEnd {
		return procStat{}
	}
	return procStat{
		parent: atoi(fields[parent]), group: atoi(fields[group]), started: atoi(fields[started]),
		// Zombies and the kernel's threads have no memory, and exec sets the code's address last.
		mayHaveEnvironment: atoi(fields[size]) > 0 && (atoi(fields[code]) == 0 || !bytes.Equal(fields[envStart], fields[envEnd])),
	}
}

// newestPid returns the last id that the system has given out, or 0.
func newestPid() int {
	text, _ := os.ReadFile("/proc/loadavg")
	return atoi(bytes.TrimSpace(text[bytes.LastIndexByte(text, ' ')+1:]))
}

func atoi(digits []byte) int {
	number, _ := strconv.Atoi(string(digits))
	return number
}

// listFolder is cheaper than os.ReadDir, and leaves processes in order of id.
func listFolder(path string) []string {
	folder, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	return names
}
