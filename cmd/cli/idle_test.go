//go:build linux

package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/botarena/botarena/internal/testenv"
)

// activity returns how long a process's threads have run, and how often they have been woken.
func activity(pid int) (ran time.Duration, woken int) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, thread := range threads {
		var running, waiting, slices int
		stat, _ := os.ReadFile(thread)
		_, _ = fmt.Sscan(string(stat), &running, &waiting, &slices)
		ran, woken = ran+time.Duration(running), woken+slices
	}
	return ran, woken
}

func TestAnIdleServerNeitherSpinsNorPolls(t *testing.T) {
	t.Parallel()
	f := newFolder(t, "[format]\ngames = 2", greedyBot, "[[bot]]\nbuiltin = 'random'")
	serve := f.start("serve", "cup.toml", "--listen", "127.0.0.1:0")
	f.awaitLog(`(cup is finished)`)
	testenv.Await(t, "half a second of rest", func() bool {
		ran, woken := activity(serve.Process.Pid)
		time.Sleep(time.Second / 2)
		ranNow, wokenNow := activity(serve.Process.Pid)
		return ran > 0 && ranNow-ran < time.Millisecond && wokenNow-woken < 4
	})
	_ = serve.Process.Signal(os.Interrupt)
	f.finish(serve)
}
