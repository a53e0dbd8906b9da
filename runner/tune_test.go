//go:build unix

package runner_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

// peaked names a number that is highest when the n of its start message is 7.
const peaked = `echo >>"$1"
while read -r line; do case $line in
*'"type":"start"'*) n=${line#*'"n":'}; n=${n%%[,\}]*}; echo '{"type":"ready"}' ;;
*'"type":"turn"'*) echo "{\"tick\":0,\"action\":{\"add\":$((50 - (n-7)*(n-7)))}}" ;;
esac; done`

// tuning returns a search for that n, and a function that counts how often the bot was started.
func tuning(t *testing.T, budget int, field ...config.Bot) (_ config.Tournament, starts func() int) {
	notes := filepath.Join(t.TempDir(), "starts")
	mine := config.Bot{Name: "mine", Command: []string{"sh", "bot.sh"}, Files: []string{"bot.sh"}}
	mine.Params = bot.Params{"n": bot.Range{Min: 0, Max: 12, Start: 1, Whole: true}, "style": "calm"}
	tournament := cup(t, 0, append(field, mine)...)
	tournament.Format, tournament.Game.Options = format.Config{Kind: "tune", Budget: budget}, map[string]any{"ticks": 1}
	tournament.Game.Players = 2
	put(t, tournament.Dir, "bot.sh", "set -- '"+notes+"'; "+peaked)
	return tournament, func() int {
		text, _ := os.ReadFile(notes)
		return len(text)
	}
}

func openRun(t *testing.T, options runner.Options) (*leaderboard.Ledger, *leaderboard.Tournament) {
	t.Helper()
	ledger, err := leaderboard.OpenExisting(t.Context(), options.Database)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ledger.Close() })
	last, err := ledger.Tournament(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	return ledger, last
}

func tuned(t *testing.T, options runner.Options) *format.Tuning {
	t.Helper()
	ledger, last := openRun(t, options)
	structure, err := runner.Structure(t.Context(), ledger, last)
	if err != nil {
		t.Fatal(err)
	}
	return structure.Stages[0].Tuning
}

func TestTuningEndsAlikeAfterAnyStopsAndKeepsItsProcesses(t *testing.T) {
	tournament, starts := tuning(t, 400)
	calm := scratch(t)
	calm.Concurrency = 1
	run(t, tournament, calm)
	want := tuned(t, calm)
	// One start is the trial's.
	if want.Params[0].Value != 7 || starts() > 3 {
		t.Errorf("it found %+v, and started the bot %d times", want.Params, starts())
	}
	rough := scratch(t)
	rough.Concurrency = 5
	for range 3 {
		interrupt(t, tournament, rough)
	}
	run(t, tournament, rough)
	if got := tuned(t, rough); !reflect.DeepEqual(got, want) || !reflect.DeepEqual(stored(t, rough, ""), stored(t, calm, "")) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTuningWaitsForAVoidMatchAndEndsAsIfThereWasNone(t *testing.T) {
	tournament, _ := tuning(t, 120)
	calm, failing := scratch(t), scratch(t)
	run(t, tournament, calm)
	runVoiding(t, tournament, failing, 5)
	if played := len(stored(t, failing, "")); played > 100 {
		t.Errorf("it went on to %d matches without the result", played)
	}
	// This one is in the final test.
	runVoiding(t, tournament, failing, 115)
	run(t, tournament, failing)
	if got, want := tuned(t, failing), tuned(t, calm); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestEveryExecutorTunesAlike(t *testing.T) {
	tournament, _ := tuning(t, 120)
	calm := scratch(t)
	run(t, tournament, calm)
	want := stored(t, calm, "")
	overExecutors(t, func(t *testing.T, fresh func() runner.Options) {
		options := fresh()
		run(t, tournament, options)
		if !reflect.DeepEqual(stored(t, options, ""), want) {
			t.Errorf("it found %+v", tuned(t, options))
		}
	})
}

func TestAHigherBudgetGoesOnAndEachMatchsParamsCanBeWorkedOut(t *testing.T) {
	tournament, _ := tuning(t, 100)
	options := scratch(t)
	run(t, tournament, options)
	before := stored(t, options, "")
	for _, budget := range []int{200, 300, 300} {
		tournament.Format.Budget = budget
		if standings := run(t, tournament, options); standings.Run != 1 || standings.Matches != int64(budget) || !standings.Finished {
			t.Fatalf("a budget of %d: %+v", budget, standings)
		}
	}
	after := stored(t, options, "")
	if !reflect.DeepEqual(after[:100], before) {
		t.Error("the first matches have changed")
	}
	ledger, last := openRun(t, options)
	for _, number := range []int{1, 2, 77, 95, 150, 199, 260, 300} {
		match := after[number-1]
		params, err := runner.SeatParams(t.Context(), ledger, last, &match)
		if err != nil {
			t.Fatal(err)
		}
		for seat, text := range params {
			n, err := strconv.ParseInt(strings.TrimSuffix(strings.TrimPrefix(string(text), `{"style":"calm","n":`), "}"), 10, 64)
			if err != nil || match.Seats[seat].Score != 50-(n-7)*(n-7) {
				t.Errorf("match %d, seat %d: %s cannot have scored %d", number, seat, text, match.Seats[seat].Score)
			}
		}
	}
}

func TestAnotherRangeIsAnotherSearch(t *testing.T) {
	tournament, _ := tuning(t, 400)
	options := scratch(t)
	interrupt(t, tournament, options)
	tournament.Bots[0].Params["n"] = bot.Range{Min: 0, Max: 13, Start: 1, Whole: true}
	_, err := runner.Run(t.Context(), tournament, options)
	if changed, ok := errors.AsType[*runner.ChangedError](err); !ok || !strings.Contains(changed.Error(), "ranges changed") {
		t.Error(err)
	}
}

func TestCandidatesStayOffTheLeaderboard(t *testing.T) {
	search, _ := tuning(t, 40, builtin("a", "dice"))
	contest, options := search, scratch(t)
	contest.Name, contest.Format = "real", format.Config{Games: 4}
	leaderboardOf := func(options runner.Options) *leaderboard.Standings {
		ledger, last := openRun(t, options)
		pool, err := ledger.PoolStandings(t.Context(), last.Pool)
		if err != nil {
			t.Fatal(err)
		}
		for i := range pool.Rows {
			pool.Rows[i].Think, pool.Rows[i].Slowest = 0, 0
		}
		return pool
	}
	run(t, search, options)
	if pool := leaderboardOf(options); len(pool.Rows) > 0 || pool.Matches > 0 {
		t.Errorf("%+v", pool)
	}
	alone := scratch(t)
	run(t, contest, alone)
	run(t, contest, options)
	if got, want := leaderboardOf(options), leaderboardOf(alone); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
