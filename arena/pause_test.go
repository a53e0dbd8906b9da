//go:build linux

package arena_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/testbot"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules"
)

// withHelpers starts a child, a child in a new session, one that also drops its environment,
// and a daemon whose parent has gone. Then it becomes the test bot.
const withHelpers = `
helper='echo $$ >>pids; exec sleep 100'
echo $$ >pids
sh -c "$helper" &
setsid sh -c "$helper" &
env -i setsid sh -c "$helper" &
(setsid sh -c "$helper" &)
until [ $(wc -l <pids) = 5 ]; do sleep 0.01; done
exec "$@"`

func pidsIn(t *testing.T, dir string) (pids []int) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, "pids"))
	if err != nil {
		t.Fatal(err)
	}
	for word := range strings.FieldsSeq(string(text)) {
		pid, _ := strconv.Atoi(word)
		pids = append(pids, pid)
	}
	return pids
}

func stopped(pids []int) (count int) {
	for _, pid := range pids {
		if stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); bytes.Contains(stat, []byte(") T ")) {
			count++
		}
	}
	return count
}

func TestABotAndAllItsHelpersRunOnlyOnItsTurn(t *testing.T) {
	dir, pool := t.TempDir(), process.NewPool(1)
	defer pool.Close()
	awaitPause := func() {
		testenv.Await(t, "all five processes to stop", func() bool { return stopped(pidsIn(t, dir)) == 5 })
	}
	// It answers only once all its helpers run.
	const script = `tick=0
		while read -r line; do case $line in
		*'"start"'*) echo '{"type":"ready"}';;
		*'"turn"'*) for pid in $(cat pids); do while grep -q ') T ' /proc/$pid/stat; do :; done; done
			echo '{"tick":'$tick',"action":{"add":3}}'; tick=$((tick+1));;
		esac; done`
	match := duel(shellBot(pool, dir, withHelpers, "sh", "-c", script), patient)
	match.Watch = func(rules.Sim, []rules.Event) { awaitPause() }
	if result := play(t, match); result.Standings[0].Score != 15 {
		t.Errorf("%+v", result.Records[0])
	}
	awaitPause()
}

func TestABotUnderADebuggerIsNotPaused(t *testing.T) {
	dir, pool := t.TempDir(), process.NewPool(0)
	defer pool.Close()
	match := duel(shellBot(pool, dir, withHelpers, testbot.Script{}.Command()...), patient)
	match.Watch = func(rules.Sim, []rules.Event) {
		time.Sleep(30 * time.Millisecond)
		if count := stopped(pidsIn(t, dir)); count > 0 {
			t.Errorf("%d processes are stopped", count)
		}
	}
	if _, err := arena.Run(arena.WithDebug(t.Context(), arena.Debug{Log: new(bytes.Buffer)}), match); err != nil {
		t.Fatal(err)
	}
}

func TestHelpersEndWithTheProcessThatStartedThem(t *testing.T) {
	for name, script := range map[string]testbot.Script{
		"it ignores the end of its input": {AtEnd: testbot.Hang},
		"it crashes":                      {Do: deeds{1: testbot.Crash}},
		"it exits when asked":             {},
	} {
		t.Run(name, func(t *testing.T) {
			// The pool stays open, as a server's does, and another bot's helpers live on.
			dir, otherDir, pool := t.TempDir(), t.TempDir(), process.NewPool(0)
			defer pool.Close()
			other := duel(shellBot(pool, otherDir, withHelpers, testbot.Script{}.Command()...), patient)
			other.Watch = func(sim rules.Sim, _ []rules.Event) {
				if sim.Tick() > 0 {
					return
				}
				match := duel(shellBot(pool, dir, withHelpers, script.Command()...), patient)
				// A helper without its environment is known only by its parent, so it must have been seen by then.
				match.Watch = func(sim rules.Sim, _ []rules.Event) {
					testenv.Await(t, "a pause", func() bool { return sim.Tick() > 0 || stopped(pidsIn(t, dir)) == 5 })
				}
				play(t, match)
				for _, pid := range pidsIn(t, dir) {
					testenv.AwaitExit(t, pid)
				}
				testenv.Await(t, "the other bot to be whole", func() bool { return stopped(pidsIn(t, otherDir)) == 5 })
			}
			play(t, other)
		})
	}
}
