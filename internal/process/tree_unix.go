//go:build unix

package process

import (
	"fmt"
	"maps"
	"os"
	"runtime"
	"sync"
	"syscall"
	"time"

	"github.com/botarena/botarena/arena"
)

// tree is a program and the descendants that a [scanner] has found for it.
type tree struct {
	root int
	// mark is a NAME=value in the root's environment, which its children inherit.
	mark string

	mu sync.Mutex
	// members maps ids to start ticks, which tell a process from a later one with its id.
	members map[int]int
	// joined counts all the members that there have been.
	joined int
	// threads holds each thread's times as last read, and total what all threads have used.
	threads map[string]arena.Usage
	total   arena.Usage
}

func (t *tree) add(pid, started int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.members[pid] = started
	t.joined++
}

func (t *tree) isMember(pid int) bool {
	started := t.members[pid]
	return started != 0 && readStat(pid).started == started
}

// signalStrays signals the members that have left the root's process group. It returns
// how many have joined so far.
func (t *tree) signalStrays(signal syscall.Signal) (joined int) {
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
	return t.joined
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
