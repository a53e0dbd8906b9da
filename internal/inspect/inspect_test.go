package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/tron"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
)

// soundBot is a tron bot for sh, which each case spoils in one way.
const soundBot = `while read -r line; do case $line in
*'"type":"start"'*) echo '{"type":"ready"}';;
*'"type":"turn"'*) t=${line#*\"tick\":}; t=${t%%,*}; echo '{"tick":'$t',"action":{"turn":"left"}}';;
*'"type":"end"'*) : end;;
*) : other;;
esac; done`

func shellBot(t *testing.T, from, to string) process.Program {
	return process.Program{Command: []string{testenv.Program(t, "sh"), "-c", strings.Replace(soundBot, from, to, 1)}}
}

func TestEachMistakeFailsItsCheck(t *testing.T) {
	variant, err := tron.Game.Configure(rules.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	// The cases with a start limit of short need one start to pass it and the others not to.
	const long, short = time.Minute, 0
	for name, c := range map[string]struct {
		from, to     string
		start, move  time.Duration
		failed, says string
	}{
		"sound":            {start: long, move: long},
		"exits after end":  {": end", "exit", long, long, "", ""},
		"no flush":         {"done", "done | tail -n 9", 100 * time.Millisecond, long, saysReady, "flush"},
		"slow start":       {"while", "[ -e warm ] || { : >warm; sleep LIMIT; }; while", short, long, startsInTime, "of the LIMIT allowed"},
		"debug text":       {"t=${line", "echo thinking; t=${line", long, long, cleanStdout, `"thinking"`},
		"wrong tick":       {"'$t'", "'$((t+1))'", long, long, rightTick, "copy the tick"},
		"bad action":       {"left", "around", long, long, validActions, "is no action"},
		"broken JSON":      {`"left"}}`, `"left"}`, long, long, readableAnswers, "unreadable"},
		"silence":          {"t=${line", "continue; t=${line", long, 20 * time.Millisecond, answersInTime, "no answer"},
		"crash":            {"t=${line", "exit 3; t=${line", long, long, keepsRunning, "status 3"},
		"counts its turns": {"t=${t%%,*}", "t=$((${n:-0})); n=$((t+1))", long, long, playsAgain, "answered tick"},
		"deaf after end":   {": end", "cat >/dev/null", short, long, playsAgain, "neither exited"},
		"strict":           {": other", "exit 4", long, long, ignoresUnknown, "status 4"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testenv.WithSomeLimit(t, func(limit time.Duration) error {
				program := shellBot(t, c.from, strings.Replace(c.to, "LIMIT", fmt.Sprint(1.05*limit.Seconds()), 1))
				program.Dir = t.TempDir()
				findings, _, err := Check(t.Context(), Subject{
					Program: program, Variant: variant, Opponent: new(tron.Game.Bots["random"]), Limits: arena.Limits{Start: cmp.Or(c.start, limit), Move: c.move},
				})
				if err != nil {
					t.Fatal(err)
				}
				for _, f := range findings {
					wrong := (f.Verdict == Failed) != (f.Check == c.failed) || c.failed == "" && f.Verdict != Passed
					if wrong || f.Check == c.failed && !strings.Contains(f.Detail, strings.Replace(c.says, "LIMIT", limit.String(), 1)) {
						err = errors.Join(err, fmt.Errorf("%+v", f))
					}
				}
				if err != nil && c.start != short {
					t.Fatal(err)
				}
				return err
			})
		})
	}
}

func TestFeedFindsTheTurnsThatDiffer(t *testing.T) {
	// In this preset a seat is asked on every second tick.
	variant, err := tron.Game.Configure(rules.Settings{Preset: "codingame"})
	if err != nil {
		t.Fatal(err)
	}
	pool, sound := process.NewPool(0), shellBot(t, "", "")
	defer pool.Close()
	match := arena.Match{
		Variant: variant, Seed: 1, BotSeeds: []uint64{1, 2}, Limits: arena.Limits{Start: time.Minute, Move: time.Minute},
		Players: []arena.Player{arena.Inline(tron.Game.Bots["greedy"]), pool.Player(&sound)},
	}
	result, err := arena.Run(t.Context(), match)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		onTick3        string
		differ         []int
		turns, faulted int
	}{
		{`echo '{"tick":3,"action":{ "turn":"LEFT" }}'`, nil, 4, 0},
		{`echo '{"tick":3,"action":{"turn":"right"}}'`, []int{3}, 4, 0},
		{`echo '{"tick":3,"action":{"turn":"around"}}'`, []int{3}, 4, 1},
		{`exit`, []int{3}, 2, 1},
	} {
		program := shellBot(t, "t=${t%%,*};", "t=${t%%,*}; [ $t = 3 ] && { "+c.onTick3+"; continue; };")
		solo, err := runner.OpenSolo(t.Context(), config.Tournament{
			Game: config.Game{Rules: tron.Game, Resolved: variant.Config, Players: 2}, Limits: config.Limits{Start: time.Minute, Move: time.Minute},
			Bots: []config.Bot{{Name: "mine", Command: program.Command}},
		}, runner.Options{})
		if err != nil {
			t.Fatal(err)
		}
		answers, record, err := Feed(t.Context(), solo, replay.New(match, []string{"a", "b"}, result), 1, bot.Seat{Seed: 2})
		solo.Close()
		var differ []int
		for _, answer := range answers {
			if answer.Differs() {
				differ = append(differ, answer.Tick)
			}
		}
		if err != nil || !slices.Equal(differ, c.differ) || len(answers) != c.turns || len(record.Faults) != c.faulted {
			t.Errorf("%s: ticks %v of %d turns differ, with faults %v and error %v", c.onTick3, differ, len(answers), record.Faults, err)
		}
	}
}

func TestAnIllegalMoveFailsWithTheGamesReason(t *testing.T) {
	findings, _, err := Check(t.Context(), Subject{
		Program: shellBot(t, `"turn":"left"`, `"add":99`), Variant: testgame.Variant(2, map[string]any{"highest": 7}),
		Opponent: new(testgame.Always(1)), Limits: arena.Limits{Start: time.Minute, Move: time.Minute},
	})
	if !slices.ContainsFunc(findings, func(f Finding) bool {
		return f.Check == validActions && f.Verdict == Failed && strings.Contains(f.Detail, "99 is more than 7")
	}) {
		t.Errorf("%+v, %v", findings, err)
	}
}
