//go:build linux

package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/internal/testenv"
)

// activity says whether any of a process's threads wants to run, and how often they have gone
// to sleep. Unlike processor time, neither depends on what else the machine is doing.
func activity(t *testing.T, pid int) (runnable bool, sleeps int) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", pid))
	if len(threads) == 0 {
		t.Fatal("the server has gone")
	}
	for _, thread := range threads {
		status, _ := os.ReadFile(thread)
		_, count, _ := strings.Cut(string(status), "\nvoluntary_ctxt_switches:")
		var slept int
		_, _ = fmt.Sscan(count, &slept)
		runnable, sleeps = runnable || strings.Contains(string(status), "State:\tR"), sleeps+slept
	}
	return runnable, sleeps
}

func TestAnIdleServerNeitherSpinsNorPolls(t *testing.T) {
	t.Parallel()
	f := newFolder(t, "[format]\ngames = 2", greedyBot, "[[bot]]\nbuiltin = 'random'")
	serve := f.start("serve", "cup.toml", "--listen", "127.0.0.1:0")
	f.awaitLog(`(cup is finished)`)
	testenv.Await(t, "half a second of rest", func() bool {
		wasRunnable, before := activity(t, serve.Process.Pid)
		time.Sleep(time.Second / 2)
		runnable, after := activity(t, serve.Process.Pid)
		return !wasRunnable && !runnable && after-before < 4
	})
	_ = serve.Process.Signal(os.Interrupt)
	f.finish(serve)
}
