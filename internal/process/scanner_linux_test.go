package process

import (
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

func running(pid int) bool {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

func TestEachOfManyProgramsOwnsJustItsOwnHelpers(t *testing.T) {
	// Both helpers leave the group. The first has only its parent to be known by, and the second only its mark.
	// The path is found first, since that takes a subshell, which must have ended before the count.
	const script = `setsid=$(command -v setsid); env -i "$setsid" sleep 100 & echo $!; (setsid sleep 100 & echo $!); echo ready; read -r _`
	pool := NewPool(0)
	defer pool.Close()
	programs, helpers := make([]*Process, 12), make([][2]int, 12)
	var starting sync.WaitGroup
	for i := range programs {
		starting.Go(func() {
			p, err := pool.Start(&Program{Command: []string{"sh", "-c", script}}, nil)
			if err != nil {
				t.Error(err)
				return
			}
			for j := range helpers[i] {
				// These scans race with the other programs' starts.
				p.Usage()
				line, _ := p.Read()
				helpers[i][j] = atoi(line)
			}
			_, _ = p.Read()
			programs[i] = p
		})
	}
	starting.Wait()
	if t.Failed() {
		return
	}
	for i, p := range programs {
		pool.guard.scanner.scan(true)
		if size := p.group.size(); size != 3 {
			t.Errorf("program %d has %d processes, want itself and two helpers", i, size)
		}
		for _, pid := range helpers[i] {
			if !running(pid) {
				t.Errorf("a helper of program %d was killed with another program", i)
			}
		}
		_ = p.Close()
		for deadline := time.Now().Add(time.Minute); running(helpers[i][0]) || running(helpers[i][1]); time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("a helper of program %d outlived it", i)
			}
		}
	}
}

func TestAThreadIsNoProcess(t *testing.T) {
	threads := listFolder("/proc/self/task")
	if len(threads) < 2 {
		t.Fatalf("a Go program has the threads %v", threads)
	}
	for _, name := range threads {
		id := atoi([]byte(name))
		if stat := readStat(id); stat.started != 0 && stat.thread == (id == os.Getpid()) {
			t.Errorf("%d of process %d is a thread: %v", id, os.Getpid(), stat.thread)
		}
	}
}
