package runner_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/botarena/botarena/internal/testbot"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	games "github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

func TestMain(m *testing.M) {
	testbot.Main()
	goleak.VerifyTestMain(m)
}

func cup(t *testing.T, games int, bots ...config.Bot) config.Tournament {
	return config.Tournament{
		Name: "cup", Seed: new(int64(7)), Dir: t.TempDir(), Game: config.Game{Rules: testgame.Game},
		Format: format.Config{Games: games}, Limits: config.Limits{Move: time.Minute, Start: time.Minute}, Bots: bots,
	}
}

func builtin(name, kind string) config.Bot { return config.Bot{Name: name, Builtin: kind} }

// program lists its files, so that workers may have it.
func program(name string, script testbot.Script) config.Bot {
	return config.Bot{Name: name, Command: script.Command(), Files: []string{}}
}

func scratch(t *testing.T) runner.Options {
	return runner.Options{Database: filepath.Join(t.TempDir(), "test.db")}
}

func run(t *testing.T, tournament config.Tournament, options runner.Options) *leaderboard.Standings {
	t.Helper()
	standings, err := runner.Run(t.Context(), tournament, options)
	if err != nil {
		t.Fatal(err)
	}
	return standings
}

// stored returns the matches of a run, without their times, having verified the whole database.
func stored(t *testing.T, options runner.Options, ref string) (matches []leaderboard.Match) {
	t.Helper()
	ledger, err := leaderboard.OpenExisting(t.Context(), options.Database)
	if err != nil {
		t.Fatal(err)
	}
	defer ledger.Close()
	if _, err := runner.Verify(t.Context(), ledger, append(games.Games(), testgame.Game), func(err error) { t.Error(err) }); err != nil {
		t.Fatal(err)
	}
	tournament, err := ledger.Tournament(t.Context(), ref)
	if errors.Is(err, leaderboard.ErrNotFound) {
		return nil
	} else if err != nil {
		t.Fatal(err)
	}
	for match, err := range ledger.Matches(t.Context(), tournament, leaderboard.Filter{WithReplay: true}) {
		if err != nil {
			t.Fatal(err)
		}
		match.Journal = nil
		for i := range match.Seats {
			match.Seats[i].Think, match.Seats[i].Slowest = 0, 0
		}
		matches = append(matches, match)
	}
	return matches
}

// rationed plays only so many jobs, and leaves the rest waiting.
type rationed struct {
	runner.Executor
	jobs int64
}

func (r rationed) Execute(ctx context.Context, jobs <-chan runner.Job, report func(runner.Report)) error {
	allowed := make(chan runner.Job)
	go func() {
		for range r.jobs {
			select {
			case job := <-jobs:
				select {
				case allowed <- job:
				case <-ctx.Done():
				}
			case <-ctx.Done():
				return
			}
		}
	}()
	return r.Executor.Execute(ctx, allowed, report)
}

// interrupt runs a tournament until its first results are stored. However long that takes, it plays
// no more than half of the matches that are left.
func interrupt(t *testing.T, tournament config.Tournament, options runner.Options) (reported int64) {
	t.Helper()
	var left int64
	options.Executor = func(local runner.Executor) runner.Executor { return rationed{local, max(left/2, 1)} }
	options.Notify = func(event runner.Event) {
		if began, ok := event.(runner.Began); ok {
			left = began.Tournament.Planned - began.Tournament.Played
		}
	}
	return runUntilStored(t, tournament, options)
}

// runUntilStored is interrupt for a tournament that has a match which does not end.
func runUntilStored(t *testing.T, tournament config.Tournament, options runner.Options) (reported int64) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	notify := options.Notify
	options.Notify = func(event runner.Event) {
		if stored, ok := event.(runner.Stored); ok {
			reported = stored.Played
			cancel()
		} else if notify != nil {
			notify(event)
		}
	}
	if _, err := runner.Run(ctx, tournament, options); !errors.Is(err, context.Canceled) {
		t.Fatalf("the run was not interrupted: %v", err)
	}
	return reported
}

func TestResultsDependOnNeitherConcurrencyNorOrderNorInterruptions(t *testing.T) {
	slow := program("slow", testbot.Script{Delay: time.Millisecond})
	tournament := cup(t, 15, builtin("a", "dice"), builtin("b", "dice"), builtin("c", "two"), slow)
	tournament.Game.Players = 3
	calm := scratch(t)
	calm.Concurrency = 1
	run(t, tournament, calm)

	rough := scratch(t)
	rough.Concurrency = 5
	tournament.Bots[0], tournament.Bots[3] = tournament.Bots[3], tournament.Bots[0]
	for range 2 {
		if reported := interrupt(t, tournament, rough); int64(len(stored(t, rough, ""))) != reported {
			t.Errorf("%d results were reported and %d stored", reported, len(stored(t, rough, "")))
		}
	}
	run(t, tournament, rough)
	if want, got := stored(t, calm, ""), stored(t, rough, ""); len(want) != 60 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %d matches, want %d:\n%+v\n%+v", len(got), len(want), got, want)
	}
}

func TestARotationSharesASeedThatNoBotIsTold(t *testing.T) {
	var told [8]atomic.Uint64
	var seated atomic.Int32
	spy := rules.NewBot(func(seating rules.Seating[testgame.Config]) func(*testgame.View, *testgame.Action) {
		told[seated.Add(1)-1].Store(seating.Seed)
		return func(*testgame.View, *testgame.Action) {}
	})
	options := scratch(t)
	run(t, cup(t, 4, config.Bot{Name: "a", Go: spy, Version: "1"}, config.Bot{Name: "b", Go: spy, Version: "1"}), options)
	m := stored(t, options, "")
	if m[0].Seed != m[1].Seed || m[2].Seed != m[3].Seed || m[0].Seats[0].Bot != m[1].Seats[1].Bot || m[0].SeedSharedUntil != 2 {
		t.Errorf("%+v", m)
	}
	distinct := map[uint64]bool{7: true, uint64(m[0].Seed): true, uint64(m[2].Seed): true}
	for i := range told {
		distinct[told[i].Load()] = true
	}
	if len(distinct) != 3+len(told) {
		t.Errorf("seeds repeat: %v", distinct)
	}
}

func TestTenMillionMatchesStartAtOnce(t *testing.T) {
	if reported := interrupt(t, cup(t, 10_000_000, builtin("a", "dice"), builtin("b", "dice")), scratch(t)); reported < 1 || reported > 100_000 {
		t.Errorf("%d matches were played", reported)
	}
}

// script writes a shell script that runs a test bot, as a bot that can be edited.
func script(t *testing.T, dir, preamble string, bot testbot.Script) config.Bot {
	if err := os.WriteFile(filepath.Join(dir, "bot.sh"), []byte(preamble+"\nexec \"$@\"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	return config.Bot{Name: "mine", Command: append([]string{"sh", "bot.sh"}, bot.Command()...), Files: []string{"bot.sh"}}
}

func TestTheDailyLoop(t *testing.T) {
	tournament, options := cup(t, 40, builtin("one", "one")), scratch(t)
	slow := testbot.Script{Delay: time.Millisecond}
	tournament.Seed, tournament.Bots = nil, append(tournament.Bots, script(t, tournament.Dir, "# first", slow))
	var began runner.Began
	options.Notify = func(event runner.Event) {
		if e, ok := event.(runner.Began); ok {
			began = e
		}
	}
	first := run(t, tournament, options)
	if again := run(t, tournament, options); !reflect.DeepEqual(again, first) || began.Tournament.Finished.IsZero() {
		t.Errorf("an unchanged tournament was played again: %+v", again)
	}

	script(t, tournament.Dir, "# second", slow)
	if second := run(t, tournament, options); second.Run != 2 || fmt.Sprint(began.Changes) != "[bot mine: bot.sh changed]" {
		t.Errorf("run %d, since %q", second.Run, began.Changes)
	}

	tournament.Format.Games = 1000
	played := interrupt(t, tournament, options)
	script(t, tournament.Dir, "# third", slow)
	tournament.Format.Games, tournament.Game.Options, tournament.Seed = 2, map[string]any{"ticks": 6}, new(int64(1))
	tournament.Bots[0].Name = "uno"
	_, err := runner.Run(t.Context(), tournament, options)
	for _, want := range []string{
		"cup@3", "format.games changed from 1000 to 2", "game.ticks changed from 5 to 6", "seed changed",
		"bot mine: bot.sh changed", "bot uno was added", "bot one was removed", "--fresh",
	} {
		if _, ok := errors.AsType[*runner.ChangedError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q in: %v", want, err)
		}
	}

	options.Fresh = true
	run(t, tournament, options)
	for ref, want := range map[string]int64{"cup@1": 40, "cup@2": 40, "cup@3": played, "cup@4": 2} {
		if got := len(stored(t, options, ref)); int64(got) != want {
			t.Errorf("%s has %d matches, want %d", ref, got, want)
		}
	}
}

func TestABotThatCannotStartStopsTheRunAndNothingIsRated(t *testing.T) {
	options := scratch(t)
	_, err := runner.Run(t.Context(), cup(t, 2, builtin("one", "one"), program("broken", testbot.Script{AtStart: testbot.Crash})), options)
	if failed, ok := errors.AsType[*bot.StartError](err); !ok || failed.Bot != "broken" || !strings.Contains(err.Error(), "last words") {
		t.Errorf("got %v", err)
	}
	if matches := stored(t, options, ""); matches != nil {
		t.Errorf("stored %v", matches)
	}
}

func TestALaterFailedStartForfeitsOnlyThatMatch(t *testing.T) {
	tournament, options := cup(t, 4, builtin("one", "one")), scratch(t)
	options.Concurrency = 1
	// The first start is the trial, so the third is for match 2.
	failsOnce := `echo >>starts; [ $(wc -l <starts) = 3 ] && exit 1`
	tournament.Bots = append(tournament.Bots, script(t, tournament.Dir, failsOnce, testbot.Script{AtEnd: testbot.Crash}))
	if mine := run(t, tournament, options).Rows[0]; mine.Name != "mine" || mine.Wins != 3 || mine.Losses != 1 || mine.Crashes != 1 {
		t.Errorf("%+v", mine)
	}
}

func TestEachFaultIsNamedAndEveryMatchEnds(t *testing.T) {
	testenv.WithSomeLimit(t, func(limit time.Duration) error {
		tournament, options := cup(t, 2,
			builtin("one", "one"),
			program("sleeper", testbot.Script{Do: map[int]testbot.Deed{0: testbot.Hang}}),
			program("quitter", testbot.Script{Do: map[int]testbot.Deed{2: testbot.Crash}}),
			config.Bot{Name: "absent", Connect: true},
		), scratch(t)
		tournament.Limits.Move, tournament.Limits.Connect, options.Listen = limit, 10*time.Millisecond, "127.0.0.1:0"
		options.Concurrency, options.Cores = 6, 6
		var reports []string
		options.Notify = func(event runner.Event) {
			if e, ok := event.(runner.Faulted); ok {
				reports = append(reports, e.Bot+" "+string(e.Fault.Kind))
			}
		}
		want := map[string][3]int64{"one": {}, "sleeper": {6, 0, 0}, "quitter": {0, 6, 0}, "absent": {0, 0, 6}}
		for _, row := range run(t, tournament, options).Rows {
			if got := [3]int64{row.Timeouts, row.Crashes, row.NoShows}; got != want[row.Name] || row.Played != 6 {
				return fmt.Errorf("%s has the faults %v in %d matches", row.Name, got, row.Played)
			}
		}
		if slices.Sort(reports); fmt.Sprint(reports) != "[absent no-show quitter crash sleeper timeout]" {
			return fmt.Errorf("reported %v", reports)
		}
		return nil
	})
}

func TestAPanicInTheRulesVoidsOnlyItsMatches(t *testing.T) {
	tournament := cup(t, 2, builtin("one", "one"), builtin("two", "two"), config.Bot{Name: "unlucky", Go: testgame.Always(13), Version: "1"})
	tournament.Game.Options = map[string]any{"panic_on": 13}
	standings, err := runner.Run(t.Context(), tournament, scratch(t))
	if !errors.Is(err, runner.ErrVoid) || standings.Void != 4 || standings.Rows[0].Name != "two" || standings.Rows[0].Played != 2 {
		t.Errorf("%+v, %v", standings, err)
	}
}

func TestASecondRunnerIsRefused(t *testing.T) {
	tournament, options := cup(t, 2, builtin("one", "one"), builtin("two", "two")), scratch(t)
	var second error
	first := options
	first.Notify = func(event runner.Event) {
		if _, ok := event.(runner.Began); ok {
			_, second = runner.Run(t.Context(), tournament, options)
		}
	}
	if run(t, tournament, first); !errors.Is(second, leaderboard.ErrClaimed) {
		t.Errorf("got %v", second)
	}
}

func TestASlowMatchDoesNotHoldBackTheResultsAfterIt(t *testing.T) {
	stuck := program("a", testbot.Script{Do: map[int]testbot.Deed{0: testbot.Hang}})
	tournament, options := cup(t, 1, stuck, builtin("b", "one"), builtin("c", "two")), scratch(t)
	options.Concurrency, options.Cores = 3, 3
	runUntilStored(t, tournament, options)
	if matches := stored(t, options, ""); len(matches) != 1 || matches[0].Number != 3 {
		t.Errorf("%+v", matches)
	}
}

func TestPlaySeatsBotsInTheOrderGiven(t *testing.T) {
	match, err := runner.Play(t.Context(), cup(t, 0, builtin("z", "one"), program("m", testbot.Script{}), builtin("a", "two")), runner.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(match.Bots, match.Standings, match.Seed); got != "[z m a] [{3 5} {1 15} {2 10}] 7" {
		t.Error(got)
	}
}
