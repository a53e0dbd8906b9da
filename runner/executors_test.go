package runner_test

import (
	"errors"
	"log/slog"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/testbot"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/tron"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/workers"
)

// oneWorker returns a coordinator that has one worker, over a real server.
func oneWorker(t *testing.T) *workers.Coordinator {
	server, err := workers.Embed(workers.ServerOptions{Listen: "127.0.0.1:0", Dir: filepath.Join(t.TempDir(), "queue"), Key: []byte("key")})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	server.Link.Log = slog.New(slog.NewTextHandler(t.Output(), nil))
	coordinator, err := workers.Coordinate(t.Context(), workers.CoordinatorOptions{Link: server.Link})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(coordinator.Close)
	ended, options := make(chan error), workers.WorkerOptions{
		Link:  workers.Link{URL: server.WorkerURL, Log: server.Link.Log},
		Games: []rules.Ruleset{tron.Game, testgame.Game}, Cache: t.TempDir(), Concurrency: 3,
	}
	go func() { ended <- workers.Work(t.Context(), options) }()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	testenv.Await(t, "the worker", func() bool { return coordinator.Slots() > 0 })
	return coordinator
}

// overExecutors runs a test with its matches played here, by a worker, and by both.
func overExecutors(t *testing.T, test func(t *testing.T, fresh func() runner.Options)) {
	for _, where := range []string{"here", "worker", "both"} {
		t.Run(where, func(t *testing.T) {
			t.Parallel()
			var remote runner.Workers
			if where != "here" {
				remote = oneWorker(t)
			}
			test(t, func() runner.Options {
				options := scratch(t)
				options.Workers, options.OnlyWorkers = remote, where == "worker"
				return options
			})
		})
	}
}

func TestEveryExecutorPlaysEveryFormatAlike(t *testing.T) {
	tournaments, want := everyFormat(t), map[string][]any{}
	for name, tournament := range tournaments {
		calm := scratch(t)
		calm.Concurrency = 1
		want[name] = outcome(t, run(t, tournament, calm), calm)
	}
	overExecutors(t, func(t *testing.T, fresh func() runner.Options) {
		for name, tournament := range tournaments {
			options := fresh()
			if got := outcome(t, run(t, tournament, options), options); !reflect.DeepEqual(got, want[name]) {
				t.Errorf("%s:\n%+v\n%+v", name, got, want[name])
			}
		}
	})
}

func TestEveryExecutorResumes(t *testing.T) {
	tournament, calm := cup(t, 40, builtin("a", "dice"), builtin("b", "dice")), scratch(t)
	want := outcome(t, run(t, tournament, calm), calm)
	overExecutors(t, func(t *testing.T, fresh func() runner.Options) {
		options := fresh()
		if got := outcome(t, runRoughly(t, tournament, options, rules.NewRand(1)), options); !reflect.DeepEqual(got, want) {
			t.Errorf("\n%+v\n%+v", got, want)
		}
	})
}

func TestEveryExecutorKeepsFaultsAndLogs(t *testing.T) {
	overExecutors(t, func(t *testing.T, fresh func() runner.Options) {
		options, told := fresh(), ""
		options.Notify = func(event runner.Event) {
			if faulted, ok := event.(runner.Faulted); ok {
				told += faulted.Bot + " " + string(faulted.Fault.Kind)
			}
		}
		standings := run(t, cup(t, 2, builtin("a", "one"), program("b", testbot.Script{Do: map[int]testbot.Deed{1: testbot.Crash}})), options)
		if loser := standings.Rows[1]; loser.Crashes != 2 || told != "b crash" {
			t.Errorf("%+v, %q", loser, told)
		}
		var journals int
		if err := database(t, options).QueryRow(`SELECT count(journal) FROM replays`).Scan(&journals); err != nil || journals != 2 {
			t.Error(journals, err)
		}
	})
}

func TestEveryExecutorVoidsAMatchInWhichTheGameFails(t *testing.T) {
	overExecutors(t, func(t *testing.T, fresh func() runner.Options) {
		tournament, options := cup(t, 2, builtin("a", "one"), builtin("b", "two")), fresh()
		tournament.Game.Options = map[string]any{"panic_on": 2}
		_, err := runner.Run(t.Context(), tournament, options)
		if matches := stored(t, options, ""); !errors.Is(err, runner.ErrVoid) || len(matches) != 2 || !strings.Contains(matches[0].Void, "an unlucky number") {
			t.Errorf("%v, %+v", err, matches)
		}
	})
}

func TestTheRunnerAloneLinksNeitherNATSNorMetrics(t *testing.T) {
	listed, err := exec.Command("go", "list", "-deps", ".").Output()
	if deps := string(listed); err != nil || strings.Contains(deps, "nats-io") || strings.Contains(deps, "VictoriaMetrics") {
		t.Errorf("%v: %s", err, deps)
	}
}
