package testenv

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

// Alive says whether a Linux process exists and is no zombie.
func Alive(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

// AwaitExit fails the test unless a Linux process ends soon.
func AwaitExit(t testing.TB, pid int) {
	t.Helper()
	Await(t, fmt.Sprintf("process %d to end", pid), func() bool { return !Alive(pid) })
}

// Await fails the test unless a condition comes to hold. The wait only bounds a failure.
func Await(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > 90*time.Second {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// WithSomeLimit is for a case in which one deadline must pass and the others must not. It tries
// longer limits until one is long enough for this machine's load.
func WithSomeLimit(t testing.TB, try func(limit time.Duration) error) {
	t.Helper()
	var err error
	for limit := 200 * time.Millisecond; limit < 20*time.Second; limit *= 4 {
		err = try(limit)
		if err == nil {
			return
		}
		t.Logf("with a limit of %v: %v", limit, err)
	}
	t.Error(err)
}
