package process

import (
	"syscall"
	"testing"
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
