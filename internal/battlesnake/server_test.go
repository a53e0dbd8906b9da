package battlesnake

import (
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules"
)

// serveAsProgram is a bot that prints its process id on turn 0. With "fragile" it exits on turn 1.
func serveAsProgram(args []string) {
	if args[0] != os.Getenv("PORT") || slices.Contains(args, "broken") {
		log.Fatal("no good")
	}
	log.Fatal(http.ListenAndServe("127.0.0.1:"+args[0], &mock{onMove: func(_ http.ResponseWriter, _ *http.Request, turn int) bool {
		if turn == 0 {
			fmt.Println(os.Getpid())
		} else if slices.Contains(args, "fragile") {
			os.Exit(3)
		}
		return false
	}}))
}

func program(habits ...string) *Bot {
	return &Bot{URL: "http://127.0.0.1:" + Port, Program: &process.Program{Command: append([]string{os.Args[0], "serve", Port}, habits...)}}
}

func pidIn(t *testing.T, record arena.Record) int {
	t.Helper()
	for _, entry := range record.Log {
		if pid, err := strconv.Atoi(strings.TrimSpace(entry.Text)); err == nil && entry.Tick == 0 {
			return pid
		}
	}
	t.Fatalf("no process id in %+v", record)
	return 0
}

func TestParallelMatchesGetCopiesWhichAreKeptAndThenStopped(t *testing.T) {
	pool, bot := newPool(t), program()
	var inner arena.Result
	outer := newMatch(t, pool, 2, bot)
	if _, local := outer.Players[0].(arena.Local); !local {
		t.Error("a server that we start takes no core")
	}
	outer.Watch = func(sim rules.Sim, _ []rules.Event) {
		if sim.Tick() == 1 {
			inner = play(t, newMatch(t, pool, 2, bot))
		}
	}
	first := pidIn(t, play(t, outer).Records[0])
	second, third := pidIn(t, inner.Records[0]), pidIn(t, play(t, newMatch(t, pool, 2, bot)).Records[0])
	if first == second || third != first && third != second {
		t.Errorf("the processes were %d, %d and %d", first, second, third)
	}
	if pool.Close(); runtime.GOOS == "linux" {
		testenv.AwaitExit(t, first)
		testenv.AwaitExit(t, second)
	}
}

func TestAServerThatExitsMissesItsMovesAndIsStartedAgain(t *testing.T) {
	pool, bot := newPool(t), program("fragile")
	for range 2 {
		record := play(t, newMatch(t, pool, 2, bot)).Records[0]
		if len(record.Faults) != 1 || record.Faults[0].Tick != 1 || record.Faults[0].Kind != arena.Crash || record.Faults[0].Forfeit {
			t.Fatalf("faults %+v", record.Faults)
		}
	}
}

func TestAServerThatCannotStartSaysWhy(t *testing.T) {
	pool, taken := newPool(t), program()
	taken.URL = new(mock).serve(t).URL
	for bot, want := range map[*Bot]string{program("broken"): "exited with status 1", taken: "another program listens"} {
		match := newMatch(t, pool, 2, bot)
		match.Players[0] = pool.Trial(bot, match)
		output, err := arena.Greet(t.Context(), match)
		_, blamed := errors.AsType[*arena.Fault](err)
		if err == nil || !strings.Contains(err.Error(), want) || blamed == (bot == taken) || blamed != strings.Contains(arena.LogText(output), "no good") {
			t.Errorf("got %v and %v, want %q", err, output, want)
		}
	}
}
