package arena_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/testbot"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules"
)

type deeds = map[int]testbot.Deed

// faults writes a record's faults as "2:timeout 3:crash!", where "!" is a forfeit.
func faults(record arena.Record) string {
	var words []string
	for _, fault := range record.Faults {
		word := fmt.Sprintf("%d:%s", fault.Tick, fault.Kind)
		if fault.Forfeit {
			word += "!"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

var (
	clocked  = []string{"process", "json", "proto", "bridge"}
	textual  = []string{"process", "json", "bridge"}
	everyone = append([]string{"inline"}, clocked...)
)

func TestEveryKindOfPlayer(t *testing.T) {
	// Only the cases that wait for a deadline get a short one. It is multiplied by the limit that is tried.
	const short = 1
	cases := []struct {
		name   string
		kinds  []string
		script testbot.Script
		limits arena.Limits
		score  int64
		faults string
		reason string
	}{
		{name: "plays", kinds: everyone, score: 15},
		{name: "crashes", kinds: everyone, script: testbot.Script{Do: deeds{2: testbot.Crash}}, score: 6, faults: "2:crash!"},
		{name: "crashes at the start", kinds: everyone, script: testbot.Script{AtStart: testbot.Crash}, faults: "0:crash!"},
		{name: "exits after each match", kinds: clocked, script: testbot.Script{AtEnd: testbot.Crash}, score: 15},
		{name: "starts slower than it may move", kinds: clocked, script: testbot.Script{StartDelay: 2 * short}, limits: arena.Limits{Move: short}, score: 15},
		{name: "never gets ready", kinds: clocked, script: testbot.Script{AtStart: testbot.Skip}, limits: arena.Limits{Start: short}, faults: "0:timeout!", reason: "flush"},
		{name: "hangs", kinds: clocked, script: testbot.Script{Do: deeds{1: testbot.Hang}}, limits: arena.Limits{Move: short}, score: 3, faults: "1:timeout 2:timeout 3:timeout!"},
		{name: "never answers", kinds: clocked, script: testbot.Script{Do: deeds{testbot.EveryTick: testbot.Skip}}, limits: arena.Limits{Move: short}, faults: "0:timeout 1:timeout 2:timeout!", reason: "flush"},
		{name: "a late answer does not count for the next turn", kinds: clocked, script: testbot.Script{Do: deeds{1: testbot.Late}}, limits: arena.Limits{Move: short}, score: 12, faults: "1:timeout"},
		{name: "only misses in a row forfeit", kinds: clocked, script: testbot.Script{Do: deeds{testbot.EveryTick: testbot.WrongTick, 2: ""}}, score: 3, faults: "0:invalid 1:invalid 3:invalid 4:invalid", reason: "answered tick 1 when asked for tick 0"},
		{name: "a preset may forgive all misses", kinds: clocked, script: testbot.Script{Do: deeds{testbot.EveryTick: testbot.WrongTick}}, limits: arena.Limits{Strikes: rules.NeverForfeit}, faults: "0:invalid 1:invalid 2:invalid 3:invalid 4:invalid"},
		{name: "misspells its action", kinds: textual, script: testbot.Script{Do: deeds{1: testbot.BadAction}}, score: 12, faults: "1:invalid", reason: `"ad"`},
		{name: "sends broken JSON", kinds: textual, script: testbot.Script{Do: deeds{1: testbot.BadJSON}}, score: 12, faults: "1:invalid", reason: "unreadable"},
		{name: "leaves out the action", kinds: textual, script: testbot.Script{Do: deeds{1: testbot.NoAction}}, score: 12, faults: "1:invalid", reason: "needs a tick and an action"},
		{name: "chatters before its answers", kinds: textual, script: testbot.Script{Do: deeds{testbot.EveryTick: testbot.Chatter}}, score: 15},
		{name: "answers in plain text", kinds: textual, script: testbot.Script{Do: deeds{1: testbot.Text}}, limits: arena.Limits{Move: short}, score: 12, faults: "1:invalid", reason: "no JSON object"},
		{name: "writes a BOM and CRLF", kinds: textual, script: testbot.Script{Do: deeds{testbot.EveryTick: testbot.Windows}}, score: 15},
		{name: "only the first answer counts", kinds: clocked, script: testbot.Script{Do: deeds{testbot.EveryTick: testbot.Twice}}, score: 15},
		{name: "floods", kinds: clocked, script: testbot.Script{Do: deeds{1: testbot.Flood}}, score: 3, faults: "1:invalid!", reason: "flooded"},
		{name: "sends too much at once", kinds: []string{"process", "json", "proto"}, script: testbot.Script{Do: deeds{1: testbot.Huge}}, score: 3, faults: "1:invalid!", reason: "over 64 KiB"},
	}
	for _, c := range cases {
		for _, name := range c.kinds {
			t.Run(c.name+"/"+name, func(t *testing.T) {
				t.Parallel()
				testenv.WithSomeLimit(t, func(limit time.Duration) error {
					script, limits := c.script, c.limits
					script.StartDelay, limits.Start, limits.Move = script.StartDelay*limit, limits.Start*limit, limits.Move*limit
					next := kinds[name](t, script)
					// A bot that behaves is used again, and must fare the same.
					for match := 0; match == 0 || match < 3 && c.faults == "" && c.limits == (arena.Limits{}); match++ {
						result := play(t, duel(next(), orPatient(limits)))
						record := result.Records[0]
						if got := faults(record); got != c.faults || result.Standings[0].Score != c.score {
							err := fmt.Errorf("match %d: score %d and faults %q, want %d and %q: %+v", match, result.Standings[0].Score, got, c.score, c.faults, record.Faults)
							if limits.Start+limits.Move == 0 {
								t.Fatal(err)
							}
							return err
						}
						if c.reason != "" && !strings.Contains(record.Faults[0].Reason, c.reason) {
							return fmt.Errorf("the reason %q does not mention %q", record.Faults[0].Reason, c.reason)
						}
						if forfeit := strings.HasSuffix(c.faults, "!"); forfeit && result.Standings[0].Rank != 2 {
							t.Errorf("a forfeit has rank %d", result.Standings[0].Rank)
						}
						if other := result.Records[1]; len(other.Faults) > 0 || result.Standings[1].Score != 5 {
							return fmt.Errorf("the opponent was harmed: %+v", other)
						}
					}
					return nil
				})
			})
		}
	}
}

func orPatient(limits arena.Limits) arena.Limits {
	return arena.Limits{
		Start: cmp.Or(limits.Start, patient.Start), Move: cmp.Or(limits.Move, patient.Move), FirstMove: limits.FirstMove,
		Reconnect: cmp.Or(limits.Reconnect, patient.Reconnect), Strikes: cmp.Or(limits.Strikes, patient.Strikes),
	}
}

func TestAnswerTimesAndLogsAreKeptByTick(t *testing.T) {
	const delay = 5 * time.Millisecond
	for name, kind := range kinds {
		t.Run(name, func(t *testing.T) {
			record := play(t, duel(kind(t, testbot.Script{Delay: delay})(), patient)).Records[0]
			for tick := range 5 {
				if record.Time(tick) < delay {
					t.Errorf("tick %d is recorded as %v, though the bot slept for %v", tick, record.Time(tick), delay)
				}
				thought := arena.LogEntry{Tick: tick, Source: arena.FromAnswer, Text: fmt.Sprintln("thought", tick)}
				if name != "inline" && !slices.Contains(record.Log, thought) {
					t.Errorf("the log lacks %v: %v", thought, record.Log)
				}
			}
			if record.Moves != 5 || record.Misses != 0 {
				t.Errorf("%d moves and %d misses", record.Moves, record.Misses)
			}
		})
	}
}

func TestCancellingEndsAMatchWithoutAResult(t *testing.T) {
	for _, name := range clocked {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			limits := patient
			limits.Move = time.Hour
			match := duel(kinds[name](t, testbot.Script{Do: deeds{1: testbot.Hang}})(), limits)
			match.Watch = func(sim rules.Sim, _ []rules.Event) {
				if sim.Tick() == 1 {
					time.AfterFunc(20*time.Millisecond, cancel)
				}
			}
			if _, err := arena.Run(ctx, match); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
			if !coreIsFree(match.Cores) {
				t.Error("a core was not given back")
			}
		})
	}
}
