package runner_test

import (
	"context"
	"database/sql"
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

// unreliable loses, repeats and reorders reports, and breaks down after some of them.
type unreliable struct {
	local  runner.Executor
	random *rules.Rand
	// lasts is how many reports it takes before it breaks down.
	lasts int

	mutex   sync.Mutex
	delayed []runner.Report
}

var errBrokenDown = errors.New("the executor broke down")

func (u *unreliable) Patience() time.Duration { return time.Millisecond }

func (u *unreliable) Execute(ctx context.Context, jobs <-chan runner.Job, report func(runner.Report)) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	stop(u.local.Execute(ctx, jobs, func(played runner.Report) {
		u.mutex.Lock()
		defer u.mutex.Unlock()
		if u.lasts--; u.lasts < 0 {
			stop(errBrokenDown)
			return
		}
		for range u.random.IntN(3) {
			u.delayed = append(u.delayed, played)
		}
		rules.Shuffle(u.random, u.delayed)
		keep := u.random.IntN(len(u.delayed) + 1)
		for _, due := range u.delayed[keep:] {
			report(due)
		}
		u.delayed = u.delayed[:keep]
	}))
	return context.Cause(ctx)
}

func everyFormat(t *testing.T) map[string]config.Tournament {
	tournaments := map[string]config.Tournament{}
	add := func(name string, seats int, f format.Config, bots ...config.Bot) {
		tournament := cup(t, 0, bots...)
		tournament.Format, tournament.Game.Players = f, seats
		tournaments[name] = tournament
	}
	field := []config.Bot{builtin("a", "dice"), builtin("b", "dice"), builtin("c", "dice"), builtin("d", "two"), builtin("e", "one")}
	add("round robin", 2, format.Config{Games: 4}, field...)
	add("gauntlet", 3, format.Config{Kind: "gauntlet", Challengers: []string{"b"}, Games: 6}, field...)
	add("swiss", 2, format.Config{Kind: "swiss", Games: 5}, field...)
	add("swiss of three", 3, format.Config{Kind: "swiss", Games: 9}, field...)
	add("knockout", 2, format.Config{Kind: "knockout", BestOf: 9, ThirdPlace: true}, field...)
	add("double knockout", 2, format.Config{Kind: "knockout", Elimination: "double", BestOf: 4}, field...)
	add("stages", 2, format.Config{Stages: []format.Config{{Kind: "groups", Groups: 2, Games: 4, Advance: 4}, {Kind: "knockout", BestOf: 6}}}, field...)
	add("adaptive", 2, format.Config{Kind: "adaptive", Budget: 40}, field...)
	add("sprt", 2, format.Config{Kind: "sprt", Budget: 300, SPRTConfig: format.SPRTConfig{Elo1: 150}}, field[0], field[4])
	return tournaments
}

func structure(t *testing.T, options runner.Options) *format.Structure {
	t.Helper()
	ledger, err := leaderboard.OpenExisting(t.Context(), options.Database)
	if err != nil {
		t.Fatal(err)
	}
	defer ledger.Close()
	tournament, err := ledger.Tournament(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	structure, err := runner.Structure(t.Context(), ledger, tournament)
	if err != nil {
		t.Fatal(err)
	}
	return structure
}

// outcome is all that a run leaves behind, but for times.
func outcome(t *testing.T, standings *leaderboard.Standings, options runner.Options) []any {
	for i := range standings.Rows {
		standings.Rows[i].Think, standings.Rows[i].Slowest = 0, 0
	}
	return []any{*standings, *structure(t, options), stored(t, options, "")}
}

// runRoughly restarts a run until it is finished.
func runRoughly(t *testing.T, tournament config.Tournament, options runner.Options, random *rules.Rand) *leaderboard.Standings {
	for restarts := 0; ; restarts++ {
		options.Concurrency = 1 + random.IntN(4)
		options.Executor = func(local runner.Executor) runner.Executor {
			return &unreliable{local: local, random: random, lasts: 5<<restarts + random.IntN(10)}
		}
		standings, err := runner.Run(t.Context(), tournament, options)
		if err == nil && restarts > 0 {
			return standings
		} else if !errors.Is(err, errBrokenDown) {
			t.Fatalf("after %d restarts: %v", restarts, err)
		}
	}
}

func TestAnUnreliableExecutorAndRestartsChangeNothing(t *testing.T) {
	seeds := int64(3)
	if testing.Short() {
		seeds = 1
	}
	for name, tournament := range everyFormat(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for seed := range seeds {
				tournament.Seed = &seed
				calm, rough := scratch(t), scratch(t)
				calm.Concurrency = 1
				want := outcome(t, run(t, tournament, calm), calm)
				if got := outcome(t, runRoughly(t, tournament, rough, rules.NewRand(uint64(seed))), rough); !reflect.DeepEqual(got, want) {
					t.Errorf("seed %d:\n%+v\n%+v", seed, got, want)
				}
			}
		})
	}
}

// voiding makes the matches with some numbers void.
type voiding struct {
	runner.Executor
	numbers []int64
}

func (v voiding) Execute(ctx context.Context, jobs <-chan runner.Job, report func(runner.Report)) error {
	return v.Executor.Execute(ctx, jobs, func(played runner.Report) {
		if slices.Contains(v.numbers, played.Match.Number) {
			played.Match.Void = "the game failed"
		}
		report(played)
	})
}

func runVoiding(t *testing.T, tournament config.Tournament, options runner.Options, numbers ...int64) {
	t.Helper()
	options.Executor = func(local runner.Executor) runner.Executor { return voiding{local, numbers} }
	standings, err := runner.Run(t.Context(), tournament, options)
	if !errors.Is(err, runner.ErrVoid) || standings.Finished || standings.Void != int64(len(numbers)) {
		t.Fatalf("%+v, %v", standings, err)
	}
}

func TestVoidMatchesDecideNothingAndArePlayedAgain(t *testing.T) {
	for name, tournament := range everyFormat(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			calm, failing := scratch(t), scratch(t)
			want := outcome(t, run(t, tournament, calm), calm)
			runVoiding(t, tournament, failing, 2, 5)
			runVoiding(t, tournament, failing, 5)
			standings := run(t, tournament, failing)
			// Adaptive pairing keeps the matches that it chose without those results.
			if name == "adaptive" && standings.Finished && standings.Void == 0 {
				return
			}
			if got := outcome(t, standings, failing); !reflect.DeepEqual(got, want) {
				t.Errorf("\n%+v\n%+v", got, want)
			}
		})
	}
}

// An older botarena played on after a void match, as if nobody had won it.
func TestMatchesThatAVoidOneDecidedArePlannedAgain(t *testing.T) {
	tournament := everyFormat(t)["double knockout"]
	calm, old := scratch(t), scratch(t)
	want := outcome(t, run(t, tournament, calm), calm)
	run(t, tournament, old)
	_, err := database(t, old).Exec(`UPDATE tournaments SET finished = NULL, void = 1;
		UPDATE matches SET void = 'the game failed' WHERE id % 1000 = 2;
		UPDATE matches SET seats = json_array(seats -> 1, seats -> 0) WHERE id % 1000 > 20`)
	if err != nil {
		t.Fatal(err)
	}
	swapped := func(options runner.Options) (seats string) {
		if err := database(t, options).QueryRow(`SELECT group_concat(seats ->> '$[0][0]') FROM matches WHERE id % 1000 > 20`).Scan(&seats); err != nil {
			t.Fatal(err)
		}
		return seats
	}
	before := swapped(old)
	if got := outcome(t, run(t, tournament, old), old); !reflect.DeepEqual(got, want) {
		t.Errorf("\n%+v\n%+v", got, want)
	}
	backups, _ := filepath.Glob(filepath.Join(filepath.Dir(old.Database), "test-before-*.db"))
	if len(backups) != 1 || swapped(runner.Options{Database: backups[0]}) != before || swapped(old) == before {
		t.Errorf("the removed matches are not kept in %v", backups)
	}
}

func TestAKnockoutThatWasDrawnWithoutRegardToGroupsResumes(t *testing.T) {
	var bots []config.Bot
	for _, name := range "abcdef" {
		bots = append(bots, builtin(string(name), "dice"))
	}
	tournament, options := cup(t, 0, bots...), scratch(t)
	tournament.Format = format.Config{Stages: []format.Config{{Kind: "groups", Groups: 3, Games: 2, Advance: 6}, {Kind: "knockout", BestOf: 2}}}
	plain, calm := tournament, scratch(t)
	plain.Format = plain.Format.WithPlainDraw()
	want := outcome(t, run(t, plain, calm), calm)
	runVoiding(t, plain, options, 10)
	if got := outcome(t, run(t, tournament, options), options); !reflect.DeepEqual(got, want) {
		t.Errorf("\n%+v\n%+v", got, want)
	}
	apart := scratch(t)
	if reflect.DeepEqual(outcome(t, run(t, tournament, apart), apart), want) {
		t.Error("a new run has the same draw")
	}
}

func TestMatchesBeyondAStopAreNotStored(t *testing.T) {
	options := scratch(t)
	standings := run(t, everyFormat(t)["sprt"], options)
	path := structure(t, options).Stages[0].Test.Path
	if decided := path[len(path)-1].Matches; decided >= 300 || standings.Matches != decided || standings.Planned != decided {
		t.Errorf("decided after %d matches: %+v", decided, standings)
	}
}

func database(t *testing.T, options runner.Options) *sql.DB {
	db, err := sql.Open("sqlite", options.Database)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func TestTheChampionIsFirstWhateverItsElo(t *testing.T) {
	// Every match is drawn, so Elo cannot tell the bots apart.
	tournament, options := cup(t, 0, builtin("a", "one"), builtin("b", "one"), builtin("c", "one")), scratch(t)
	tournament.Format = format.Config{Kind: "knockout", BestOf: 2, Seeding: []string{"c", "a"}}
	s := run(t, tournament, options)
	if s.Rows[0].Name != "c" || s.Rows[2].Rank != 3 || s.Cross[0][1].Draws != 8 || s.Cross[0][2].Draws != 0 {
		t.Errorf("%+v", s)
	}
	var view string
	err := database(t, options).QueryRow(`SELECT group_concat(rank || bot) FROM standings`).Scan(&view)
	if err != nil || view != "1c,2a,3b" {
		t.Errorf("%s, %v", view, err)
	}
}

func TestAResumeThatWouldPlanOtherMatchesIsRefused(t *testing.T) {
	for _, kind := range []string{"round-robin", "swiss"} {
		tournament, options := cup(t, 10_000, builtin("a", "dice"), builtin("b", "dice")), scratch(t)
		tournament.Format.Kind = kind
		interrupt(t, tournament, options)
		if _, err := database(t, options).Exec(`UPDATE matches SET seats = json_array(seats -> 1, seats -> 0)`); err != nil {
			t.Fatal(err)
		}
		if _, err := runner.Run(t.Context(), tournament, options); err == nil || !strings.Contains(err.Error(), "is not the one") {
			t.Errorf("%s: %v", kind, err)
		}
	}
}

func TestABusyGuestKeepsOnlyOneWorker(t *testing.T) {
	absent := config.Bot{Name: "a", Connect: true}
	tournament, options := cup(t, 2, absent, builtin("b", "one"), config.Bot{Name: "c", Go: testgame.Always(2), Version: "1"}), scratch(t)
	tournament.Limits.Connect, options.Listen, options.Concurrency = time.Hour, "127.0.0.1:0", 2
	runUntilStored(t, tournament, options)
	if matches := stored(t, options, ""); len(matches) == 0 || matches[0].Number != 5 {
		t.Errorf("%+v", matches)
	}
}
