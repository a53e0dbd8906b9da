//go:build unix

package process

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"
)

const (
	// noWrap is a time in which process ids cannot come full circle. Within it, the new
	// processes are those with ids after the last that we saw.
	noWrap = 5 * time.Second
	// Up to fewPids new ids are tried one by one, since listing /proc takes time for every process on the machine.
	fewPids = 32
)

// scanner finds the descendants of programs through Linux's /proc. Elsewhere it finds none. A descendant
// is known by its process group, by its parent, or by the mark in its environment. One scanner serves
// all programs, so that each new process is looked at once.
type scanner struct {
	mu     sync.Mutex
	byRoot map[int]*tree
	byMark map[string]*tree
	// firstTick is when the first program started, by the kernel's clock.
	firstTick int
	seen      map[int]seenProcess
	// lastPid was the newest id at the time scanned.
	lastPid int
	scanned time.Time
	// nextListing is when all of /proc must next be listed, which also drops what has gone from seen.
	nextListing time.Time
	// missed says that an id up to lastPid may have come into /proc since it was looked for.
	missed bool
	// executing are the processes that were in the middle of exec, and so could not be told yet.
	executing []int
}

// seenProcess has no tree if it descends from none of the programs.
type seenProcess struct {
	started int
	tree    *tree
}

// follow returns the tree of a program that has started, and has not yet been waited for.
func (s *scanner) follow(root int, mark string) *tree {
	started := readStat(root).started
	t := &tree{root: root, mark: mark, members: map[int]int{root: started}}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.seen == nil {
		s.byRoot, s.byMark, s.seen = map[int]*tree{}, map[string]*tree{}, map[int]seenProcess{}
		s.firstTick, s.lastPid, s.scanned = started, root, time.Now()
	}
	s.byRoot[root], s.byMark[mark], s.seen[root] = t, t, seenProcess{started, t}
	// Another program's scan may already have taken this one's children for strangers.
	known := len(s.seen)
	maps.DeleteFunc(s.seen, func(_ int, p seenProcess) bool { return p.tree == nil && p.started >= started })
	if len(s.seen) < known {
		s.nextListing = time.Time{}
	}
	s.firstTick = min(s.firstTick, started)
	return t
}

func (s *scanner) forget(t *tree) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.byMark, t.mark)
	if s.byRoot[t.root] == t {
		delete(s.byRoot, t.root)
	}
}

// scan adds new descendants to their trees. Unless it is thorough, it may miss a process
// that had been given its id at an earlier scan, but was not yet in /proc, and leaves one that
// is in the middle of exec for the next scan.
func (s *scanner) scan(thorough bool) {
	const tries, wait = 500, 200 * time.Microsecond
	waiting := s.scanOnce(thorough)
	for try := 0; thorough && len(waiting) > 0 && try < tries; try++ {
		// Other programs' pauses go on meanwhile.
		time.Sleep(wait)
		still := s.scanOnce(false)
		waiting = slices.DeleteFunc(waiting, func(pid int) bool { return !slices.Contains(still, pid) })
	}
}

func (s *scanner) scanOnce(thorough bool) (executing []int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	again := s.executing
	s.executing = nil
	for _, pid := range slices.Compact(slices.Sorted(slices.Values(again))) {
		s.examine(pid)
	}
	from, to := s.lastPid, newestPid()
	stale := to == 0 || time.Since(s.scanned) > noWrap
	s.lastPid, s.scanned = to, time.Now()
	// Unsigned differences also hold when the ids have started again from 1.
	count := uint32(to - from)
	if stale || count > fewPids {
		s.list(func(pid int) bool { return stale || uint32(pid-from-1) < count })
		s.missed = true
		return slices.Clone(s.executing)
	}
	if thorough && s.missed || s.scanned.After(s.nextListing) {
		s.list(func(int) bool { return false })
		s.missed = false
	}
	for pid := from + 1; pid <= to; pid++ {
		found := s.examine(pid)
		s.missed = s.missed || !found
	}
	return slices.Clone(s.executing)
}

// list examines the processes that have not been seen, and those whose ids may have been given out again.
func (s *scanner) list(mayBeNew func(pid int) bool) {
	listed := make(map[int]bool, len(s.seen))
	for _, name := range listFolder("/proc") {
		if name[0] > '9' {
			continue
		}
		pid, _ := strconv.Atoi(name)
		listed[pid] = true
		if _, known := s.seen[pid]; !known || mayBeNew(pid) {
			s.examine(pid)
		}
	}
	maps.DeleteFunc(s.seen, func(pid int, _ seenProcess) bool { return !listed[pid] })
	s.nextListing = s.scanned.Add(noWrap)
}

// examine finds a process's tree, and says whether the id is in use.
func (s *scanner) examine(pid int) bool {
	stat := readStat(pid)
	if old := s.seen[pid]; stat.started == 0 || stat.thread || old.tree != nil && old.started == stat.started {
		return stat.started != 0
	}
	t := s.treeOf(pid, stat)
	s.seen[pid] = seenProcess{stat.started, t}
	if t != nil {
		t.add(pid, stat.started)
	}
	return true
}

func (s *scanner) treeOf(pid int, stat procStat) *tree {
	if stat.started < s.firstTick {
		return nil
	}
	if t := s.byRoot[stat.group]; t != nil {
		return t
	}
	// A parent's id is the higher once the ids have started again from 1.
	if stat.parent > pid {
		s.examine(stat.parent)
	}
	if parent := s.seen[stat.parent]; parent.tree != nil && readStat(stat.parent).started == parent.started {
		return parent.tree
	}
	// It reads as empty during exec.
	environment, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	if err == nil && len(environment) == 0 && readStat(pid).mayHaveEnvironment {
		s.executing = append(s.executing, pid)
	}
	for entry := range bytes.SplitSeq(environment, []byte{0}) {
		if t := s.byMark[string(entry)]; t != nil {
			return t
		}
	}
	return nil
}
