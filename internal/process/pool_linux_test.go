package process

import (
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules"
)

func TestIdleProcessesLeaveFilesToSpare(t *testing.T) {
	var before syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &before); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 256, Max: before.Max}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &before) })
	pool := NewPool(2)
	defer pool.Close()
	pool.memory.read = func() (float64, bool) { return 1, true }
	room := pool.Room()
	if room <= 2 {
		t.Errorf("there is room for only %d", room)
	}
	// The matches that are being played need some more.
	for i := range room + 16 {
		started, err := pool.Start(&Program{Command: []string{"cat"}}, nil)
		if err != nil {
			t.Fatalf("there is room for %d, but after %d: %v", room, i, err)
		}
		defer started.Close()
	}
}

func TestAPoolThatPlaysNothingGivesMemoryBack(t *testing.T) {
	var scarce atomic.Bool
	pool := NewPool(2)
	defer pool.Close()
	pool.memory.read = func() (float64, bool) { return map[bool]float64{true: 0.01, false: 1}[scarce.Load()], true }
	program := &Program{Command: []string{"cat"}}
	started, err := pool.Start(program, nil)
	if err != nil {
		t.Fatal(err)
	}
	pool.put(&instance{Process: started, program: program, stream: arena.NewStream(started, rules.JSON)})
	if !pool.IdlePrograms()[program] {
		t.Fatal("the process was stopped, though there is memory for it")
	}
	scarce.Store(true)
	testenv.Await(t, "the idle process to be stopped", func() bool { return len(pool.IdlePrograms()) == 0 })
}
