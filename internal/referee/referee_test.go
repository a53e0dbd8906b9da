//go:build linux

package referee

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/testenv"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var bots = []bot{{"old {P2}", []string{"./a", "-x"}}, {"new", []string{"./b"}}}

func TestPlaceholdersAreFilled(t *testing.T) {
	for command, want := range map[string]string{
		"ref|-q":                             "ref|-q|-p1|./a -x|-p2|./b",
		"ref|{NO_SEED}":                      "ref|-p1|./a -x|-p2|./b",
		"ref|-seed|{SEED}":                   "ref|-seed|7|-p1|./a -x|-p2|./b",
		"ref|{SEED}|{P2}|{P1}":               "ref|7|./b|./a -x",
		"ref|{PLAYERS}":                      "ref|./a -x|./b",
		"ref|bots/%P1%|%P2%":                 "ref|bots/old {P2}|new",
		"ref|%ALL_PLAYERS%":                  "ref|old {P2}|new",
		"ref|%DIR%/%ALL_PLAYERS%.exe":        "ref|bots/old {P2}.exe|bots/new.exe",
		"sh|-c|ref x/%ALL_PLAYERS%.py -q":    "sh|-c|ref x/old {P2}.py x/new.py -q",
		"sh|-c|${HOME}/ref %Y%m%d {PLAYERS}": "sh|-c|${HOME}/ref %Y%m%d ./a -x ./b",
	} {
		words := strings.Split(command, "|")
		if got := strings.Join(arguments(words, bots, 7), "|"); got != want || CheckCommand(words, 2) != nil {
			t.Errorf("%s: got %s and %v", command, got, CheckCommand(words, 2))
		}
	}
}

func TestNoPlaceholderReachesARefereeUnfilled(t *testing.T) {
	for words, want := range map[string]string{
		"{P1}": "do not fit", "%P1% %P2% %P3%": "do not fit", "{P1} {P3}": "do not fit", "{PLAYERS} {P3}": "do not fit",
		"%ALL_PLAYERS% %P0%": "do not fit", "{PLAYERS} {P10}": "{P10} cannot be filled", "%SEED%": "%SEED% cannot",
		"{DIR}/a {PLAYERS}": "{DIR} cannot", "--seed={seed}": "{seed} cannot", "%NAME%": "%NAME% cannot", "x{NO_SEED}": "{NO_SEED} cannot",
	} {
		err := CheckCommand(strings.Fields("ref "+words), 2)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", words, err, want)
		}
	}
}

func TestARefereeGetsTheSeedFlagThatItTakes(t *testing.T) {
	// The seed's flag and value follow the two players'.
	const (
		scores = `echo 1; echo 0; `
		refuse = `{ echo "UnrecognizedOptionException: Unrecognized option: $5" >&2; exit 1; }; `
	)
	for _, c := range []struct{ script, word, flags, problem string }{
		{`[ $5 = -d ] || ` + refuse + scores + `echo $6`, "", "-d -d", ""},
		{`[ $5 = -seed ] || set -- 1 2 3 4 5 -99; ` + scores + `echo seed=$6`, "", "-d -seed -seed", ""},
		{`[ $5 = -seed ] || ` + refuse + scores, "", "-d -seed -seed", ""},
		{scores, "", "-d -d", ""},
		{`echo "$@" >&2; exit 1`, "", "-d -d", "exited with status 1"},
		{`[ $5 = -d ] || ` + refuse + scores + `echo seed=99`, "", "-d -seed -d", ""},
		{scores + `echo seed=99`, "", "-d -seed -d", ""},
		{refuse, "", "-d -seed -d -seed", "from neither"},
		{scores + `echo seed=99`, "--map={SEED}", "./b ./b", ""},
		{scores + `echo seed=99`, "{NO_SEED}", "", ""},
	} {
		log := filepath.Join(t.TempDir(), "flags")
		referee := open(t, time.Minute, "echo $5 >> "+log+"; "+c.script, strings.Fields(c.word)...)
		for range 2 {
			_, err := referee.playSeed(t.Context(), bots, 0)
			if (err == nil) != (c.problem == "") || !strings.Contains(fmt.Sprint(err), c.problem) {
				t.Errorf("%s: got %v, want %q", c.script, err, c.problem)
			}
		}
		flags, _ := os.ReadFile(log)
		if got := strings.Join(strings.Fields(string(flags)), " "); got != c.flags {
			t.Errorf("%s was run with %q, not %q", c.script, got, c.flags)
		}
	}
}

func open(t *testing.T, limit time.Duration, script string, args ...string) *Referee {
	pool := process.NewPool(0)
	t.Cleanup(pool.Close)
	return &Referee{program: &process.Program{Command: append([]string{"sh", "-c", script, "sh"}, args...)}, pool: pool, limit: limit}
}

func run(ctx context.Context, t *testing.T, limit time.Duration, script string, args ...string) (arena.Result, error) {
	return open(t, limit, script, args...).playSeed(ctx, bots, 0)
}

func TestOnlyAWholeVerdictIsAResult(t *testing.T) {
	for _, c := range []struct{ script, placeholder, want string }{
		{`printf '3\r\n10\r\nseed=0\r\n'`, "", "[{2 3} {1 10}] false"},
		{`echo 0; echo 0; echo a warning >&2`, "", "[{1 0} {1 0}] false"},
		{`echo -1; echo 0`, "", "[{2 -1} {1 0}] true"},
		{`echo 1`, "", "void: printed 1 of the 2 scores"},
		{`echo Exception`, "", "void: printed 0 of the 2 scores"},
		{`echo WARNING: 1; echo League level: 4.; echo 2 players; echo 3; echo 12:00 done; echo 10`, "", "[{2 3} {1 10}] false"},
		{`echo 2.5; echo 1; echo 0`, "", `void: printed "2.5" as the score of player 1`},
		{`echo 1; echo null; echo 0`, "", `void: printed "null" as the score of player 2`},
		{`echo 1; echo 0; exit 1`, "", "void: exited with status 1"},
		{`yes >&2`, "", "void: wrote over 512 KiB to stderr"},
		{`yes 1`, "", "void: wrote over 512 KiB to stdout"},
		{`echo '{"ranks":[1,0],"errors":[1,0],"test_data":{}}'`, allCommands, "[{2 0} {1 0}] true"},
		{`echo '[{"ranks":[1,0],"errors":[false,0]},{"ranks":[0,1],"errors":[0,0]}]'`, allNames, "[{1 0} {1 0}] false"},
		{`echo '{"ranks":[0],"errors":[0,0]}'`, allCommands, "void: did not give each"},
		{`echo '{"ranks":[0,null],"errors":[0,0]}'`, allCommands, "void: did not give each"},
		{`true`, allCommands, "void: did not print one JSON object"},
	} {
		result, err := run(t.Context(), t, time.Minute, c.script, c.placeholder)
		got := fmt.Sprint(err)
		if failure, ok := errors.AsType[*Failure](err); ok {
			got = "void: " + failure.Reason
		} else if err == nil {
			got = fmt.Sprint(result.Standings, result.Records[0].Verdict() != nil)
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.script, got, c.want)
		}
	}
}

func TestWhatARefereeStartedEndsWithIt(t *testing.T) {
	result, err := run(t.Context(), t, time.Minute, `sleep 600 & echo $! >&2; echo 1; echo 0`)
	if err != nil {
		t.Fatal(err)
	}
	pid, err := strconv.Atoi(strings.TrimSpace(result.Records[0].Log[2].Text))
	if err != nil {
		t.Fatal(err)
	}
	testenv.AwaitExit(t, pid)
}

func TestAHangIsVoidButACancelledMatchIsNot(t *testing.T) {
	if _, err := run(t.Context(), t, time.Millisecond, "sleep 600"); err == nil || !strings.Contains(err.Error(), "did not finish within 1ms") {
		t.Errorf("got %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := run(ctx, t, time.Hour, "sleep 600"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
