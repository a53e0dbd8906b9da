//go:build unix

package dialect_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/dialect"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/snake"
	"github.com/botarena/botarena/rules/tron"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type options = map[string]any

func configure(t *testing.T, preset string, players int, changes options) *rules.Variant {
	t.Helper()
	variant, err := tron.Game.Configure(rules.Settings{Preset: preset, Players: players, Options: changes})
	if err != nil {
		t.Fatal(err)
	}
	return variant
}

// turn is a shell function that copies one turn's input to stderr. Both protocols count its lines in the first.
var turn = map[string]string{
	"codingame":  `turn() { read -r n p; echo "$n $p" >&2; rows $n; }`,
	"google2010": `turn() { read -r w h; echo "$w $h" >&2; rows $h; }`,
}

func script(name, text string) process.Program {
	const rows = `rows() { i=0; while [ $i -lt $1 ]; do IFS= read -r row; echo "$row" >&2; i=$((i+1)); done; }`
	return process.Program{Command: []string{"sh", "-c", rows + "\n" + turn[name] + "\n" + text + "\nsleep 600"}}
}

func newMatch(t *testing.T, name string, changes options, scripts ...string) (arena.Match, dialect.Dialect, *process.Pool) {
	d, _ := dialect.Find(name)
	pool := process.NewPool(0)
	t.Cleanup(pool.Close)
	variant := configure(t, name, len(scripts), changes)
	match := arena.Match{Variant: variant, BotSeeds: make([]uint64, len(scripts)), Limits: arena.Limits{Move: time.Minute, Strikes: variant.Limits.Strikes}}
	for _, text := range scripts {
		match.Players = append(match.Players, d.Player(pool, script(name, text)))
	}
	return match, d, pool
}

func play(t *testing.T, match arena.Match) arena.Result {
	t.Helper()
	result, err := arena.Run(t.Context(), match)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func outcome(result arena.Result) (text string) {
	for seat, standing := range result.Standings {
		text += fmt.Sprint(" ", standing.Rank)
		if fault := result.Records[seat].Verdict(); fault != nil {
			text += fmt.Sprintf(":%s@%d", fault.Kind, fault.Tick)
		}
	}
	return text[1:]
}

var threeStarts = options{"starts": "fixed", "slots": []options{{"x": 4, "y": 7}, {"x": 22, "y": 3}, {"x": 0, "y": 10}}}

func TestCodinGameBotsSeeStartsHeadsAndTheFallen(t *testing.T) {
	match, _, _ := newMatch(t, "codingame", threeStarts,
		`turn; echo "DOWN a message"; turn; printf 'right\r\n'`, `turn; echo UP; turn; echo thinking`, `turn; echo LEFT`)
	result := play(t, match)
	const want = "3 1\n4 7 4 8\n22 3 22 3\n0 10 0 10\n" + "3 1\n4 7 5 8\n22 3 22 2\n-1 -1 -1 -1\n"
	if got := arena.LogText(result.Records[1].Log); got != want || outcome(result) != "1 2:invalid@4 3" {
		t.Errorf("the outcome is %s, and seat 1 was sent\n%s", outcome(result), got)
	}
	if fault := result.Records[1].Verdict(); !fault.Forfeit || fault.Reply != "thinking" {
		t.Errorf("fault %+v", fault)
	}
}

var corridor = options{"map": "7 4\n#######\n#1   2#\n#     #\n#######\n"}

func TestEach2010BotSeesItselfAsOne(t *testing.T) {
	match, _, _ := newMatch(t, "google2010", corridor, `turn; printf 'go 2'; turn; echo 1`, `turn; echo 3; turn; echo 4`)
	result := play(t, match)
	const want = "7 4\n#######\n#2   1#\n#     #\n#######\n" + "7 4\n#######\n##2  ##\n#    1#\n#######\n"
	if got := arena.LogText(result.Records[1].Log); got != want || outcome(result) != "2 1" {
		t.Errorf("the outcome is %s, and seat 1 was sent\n%s", outcome(result), got)
	}
}

func TestIn2010NoAnswerIsACrashLikeAnyOther(t *testing.T) {
	for _, c := range []struct{ first, second, want string }{
		{"exit", "echo 1", "1:crash@0 1"},
		{"exit", "echo 4", "2:crash@0 1"},
		{"", "echo 1", "1:timeout@0 1"},
		{"yes 2", "yes 4", "1 1"},
	} {
		testenv.WithSomeLimit(t, func(limit time.Duration) error {
			match, _, _ := newMatch(t, "google2010", corridor, c.first, c.second)
			if c.first == "" {
				match.Limits.Move = limit
			}
			if got := outcome(play(t, match)); got != c.want {
				return fmt.Errorf("%q against %q: got %s, want %s", c.first, c.second, got, c.want)
			}
			return nil
		})
	}
}

func TestALateReplyNeverCountsForTheNextTurn(t *testing.T) {
	// Only the second turn's input lets the first reply out, and that reply would be fatal.
	lenient := options{"map": corridor["map"], "max_ticks": 2}
	testenv.WithSomeLimit(t, func(limit time.Duration) error {
		match, _, _ := newMatch(t, "google2010", lenient, "turn; turn; echo 1; echo 3", "echo 3; echo 4")
		match.Limits.Move, match.Limits.Strikes = limit, 3
		if got := outcome(play(t, match)); got != "1:timeout@0 1" {
			return fmt.Errorf("got %s", got)
		}
		return nil
	})
}

func TestATrialNeedsAFirstMove(t *testing.T) {
	for text, want := range map[string]string{"turn; echo UP": "<nil>", "exit 2": "exited with status 2", "echo hello": "UP, DOWN", "": "flush"} {
		match, d, pool := newMatch(t, "codingame", nil, "", "")
		if text == "" {
			match.Limits.Move = time.Millisecond
		}
		match.Players[0] = d.Trial(pool, script(d.Name, text), match)
		if _, err := arena.Greet(t.Context(), match); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAProtocolRefusesRulesThatItCannotExpress(t *testing.T) {
	snakes, _ := snake.Game.Configure(rules.Settings{})
	for _, c := range []struct {
		name    string
		variant *rules.Variant
		want    string
	}{
		{"codingame", configure(t, "codingame", 4, nil), "<nil>"},
		{"codingame", configure(t, "codingame", 2, options{"width": 20}), "never sends the size"},
		{"codingame", configure(t, "codingame", 2, options{"border": true}), "never sends walls"},
		{"codingame", configure(t, "codingame", 2, options{"trails": "stay"}), "vanish"},
		{"codingame", configure(t, "codingame", 5, options{"max_players": 5}), "2 to 4 players"},
		{"codingame", configure(t, "duel", 2, nil), "in-turn"},
		{"google2010", configure(t, "google2010", 2, corridor), "<nil>"},
		{"google2010", configure(t, "google2010", 2, options{"wrap": true}), "edges join"},
		{"google2010", configure(t, "google2010", 2, options{"fatal_reverse": false}), "heading"},
		{"google2010", configure(t, "codingame", 3, nil), "marks for two"},
		{"google2010", snakes, "cannot describe snake"},
	} {
		d, _ := dialect.Find(c.name)
		if err := d.Check(c.variant); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s with %s: got %v, want %s", c.name, c.variant.Config, err, c.want)
		}
	}
}

func TestPythonRunsUnbuffered(t *testing.T) {
	t.Setenv("PYTHONUNBUFFERED", "")
	const bot = `turn; echo "unbuffered=$PYTHONUNBUFFERED" >&2; echo UP`
	match, _, _ := newMatch(t, "codingame", options{"max_ticks": 1}, bot, bot)
	if log := arena.LogText(play(t, match).Records[0].Log); !strings.Contains(log, "unbuffered=1") {
		t.Errorf("the bot wrote %q", log)
	}
}
