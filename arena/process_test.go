//go:build linux

package arena_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/testbot"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/internal/testgame"
)

func stderrOn(record arena.Record, tick int) (text string) {
	for _, entry := range record.Log {
		if entry.Tick == tick && entry.Source == arena.FromStderr {
			text += entry.Text
		}
	}
	return text
}

func TestStderrIsFiledUnderItsTickAndIsNoAnswer(t *testing.T) {
	match := duel(processBot(t, testbot.Script{Do: deeds{200: testbot.Crash}})(), patient)
	match.Variant = testgame.Variant(2, map[string]any{"ticks": 300})
	result := play(t, match)
	for tick := range 201 {
		want := fmt.Sprintf("{\"tick\":%d,\"action\":{\"add\":1000}}\n", tick)
		if tick == 200 {
			want += "last words\n"
		}
		if got := stderrOn(result.Records[0], tick); got != want {
			t.Fatalf("tick %d has %q", tick, got)
		}
	}
	if fault := result.Records[0].Verdict(); result.Standings[0].Score != 600 || fault.Reason != "exited with status 3" {
		t.Errorf("score %d, fault %v", result.Standings[0].Score, fault)
	}
}

func TestAFloodOfStderrCostsNothingAndItsEndIsKept(t *testing.T) {
	record := play(t, duel(processBot(t, testbot.Script{Stderr: 1 << 20})(), patient)).Records[0]
	if faults(record) != "" || !record.LogCut || len(arena.LogText(record.Log)) > arena.MaxLog || !strings.HasSuffix(stderrOn(record, 4), "...{\"tick\":4,\"action\":{\"add\":1000}}\n") {
		t.Errorf("faults %q, cut %v, %d bytes", faults(record), record.LogCut, len(arena.LogText(record.Log)))
	}
}

func TestAProgramThatHangsAfterAMatchIsStartedAgain(t *testing.T) {
	testenv.WithSomeLimit(t, func(limit time.Duration) error {
		next := processBot(t, testbot.Script{AtEnd: testbot.Hang})
		for range 3 {
			if got := faults(play(t, duel(next(), orPatient(arena.Limits{Start: 2 * limit}))).Records[0]); got != "" {
				return fmt.Errorf("faults %q", got)
			}
		}
		return nil
	})
}

func TestBotsThatUseMostOfTheirTimeDoNotTimeOut(t *testing.T) {
	testenv.WithSomeLimit(t, func(limit time.Duration) error {
		// More cores are claimed than there are, so this also needs the time lost to others given back.
		cores, move := arena.NewCores(4), limit/2
		var matches sync.WaitGroup
		var failures [2]error
		for i := range failures {
			match := duel(nil, orPatient(arena.Limits{Move: move}))
			match.Cores = cores
			for seat := range match.Players {
				match.Players[seat] = processBot(t, testbot.Script{Compute: move * 65 / 100})()
			}
			matches.Go(func() {
				for _, record := range play(t, match).Records {
					if _, slowest := record.Times(); faults(record) != "" || slowest > move {
						failures[i] = fmt.Errorf("the slowest took %v: %+v", slowest, record.Faults)
					}
				}
			})
		}
		matches.Wait()
		return cmp.Or(failures[:]...)
	})
}

func TestABotThatComputesTooLongStillTimesOut(t *testing.T) {
	record := play(t, duel(processBot(t, testbot.Script{Compute: time.Minute})(), orPatient(arena.Limits{Move: 30 * time.Millisecond}))).Records[0]
	if got := faults(record); got != "0:timeout 1:timeout 2:timeout!" {
		t.Errorf("faults %q", got)
	}
}

func shellBot(pool *process.Pool, dir, script string, args ...string) arena.Player {
	return pool.Player(&process.Program{Dir: dir, Command: append([]string{"sh", "-c", script, "sh"}, args...)})
}

func TestABotThatNeverReadsCannotBlockTheMatch(t *testing.T) {
	pool := process.NewPool(0)
	defer pool.Close()
	match := duel(shellBot(pool, "", `echo '{"type":"ready"}'; sleep 100`), orPatient(arena.Limits{Move: 10 * time.Millisecond, Strikes: -1}))
	match.Variant = testgame.Variant(2, map[string]any{"ticks": 1000, "padding": 1 << 20})
	if fault := play(t, match).Records[0].Verdict(); !fault.Forfeit || !strings.Contains(fault.Reason, "does not read its input") {
		t.Errorf("%+v", fault)
	}
}

func TestAViewLargerThanAPipeArrivesWhole(t *testing.T) {
	for _, name := range clocked {
		match := duel(kinds[name](t, testbot.Script{})(), patient)
		match.Variant = testgame.Variant(2, map[string]any{"padding": 1 << 20})
		if result := play(t, match); result.Standings[0].Score != 15 {
			t.Errorf("%s: %+v", name, result.Records[0].Faults)
		}
	}
}

func TestWhyAProgramCannotStartIsNamed(t *testing.T) {
	dir, pool := t.TempDir(), process.NewPool(0)
	defer pool.Close()
	for want, file := range map[string]struct {
		text string
		mode os.FileMode
	}{
		"permission denied": {"#!/bin/sh\n", 0o644},
		"needs a #! line":   {"print(1)\n", 0o755},
		"ends in CRLF":      {"#!/bin/sh\r\n", 0o755},
		"segmentation":      {"#!/bin/sh\nkill -SEGV $$\n", 0o755},
		"closed its stdout": {"#!/bin/sh\nexec >&-\nsleep 100\n", 0o755},
	} {
		name := strconv.Itoa(len(file.text))
		if err := os.WriteFile(filepath.Join(dir, name), []byte(file.text), file.mode); err != nil {
			t.Fatal(err)
		}
		record := play(t, duel(pool.Player(&process.Program{Dir: dir, Command: []string{"./" + name}}), patient)).Records[0]
		if faults(record) != "0:crash!" || !strings.Contains(record.Faults[0].Reason, want) {
			t.Errorf("want %q, got %+v", want, record.Faults)
		}
	}
}
