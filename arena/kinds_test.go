package arena_test

import (
	"context"
	"io"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/client"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/internal/testbot"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
)

func TestMain(m *testing.M) {
	testbot.Main()
	goleak.VerifyTestMain(m)
}

// patient are limits that no test reaches by accident.
var patient = arena.Limits{Start: time.Minute, Move: time.Minute, Reconnect: time.Minute, Strikes: 3}

// A kind sets up a scripted bot, and returns the function that gives its player for each match.
type kind func(t *testing.T, script testbot.Script) func() arena.Player

var kinds = map[string]kind{
	"inline":  inlineBot,
	"process": processBot,
	"json":    socketBot(rules.JSON),
	"proto":   socketBot(rules.Proto),
	"bridge":  bridgedBot,
}

func inlineBot(_ *testing.T, script testbot.Script) func() arena.Player {
	bot := rules.NewBot(func(rules.Seating[testgame.Config]) func(*testgame.View, *testgame.Action) {
		if script.AtStart == testbot.Crash {
			panic("last words")
		}
		return func(view *testgame.View, action *testgame.Action) {
			if script.Do[view.Tick] == testbot.Crash {
				panic("last words")
			}
			time.Sleep(script.Delay)
			action.Add = 3
		}
	})
	return func() arena.Player { return arena.Inline(bot) }
}

func processBot(t *testing.T, script testbot.Script) func() arena.Player {
	pool, program := process.NewPool(2), &process.Program{Command: script.Command()}
	t.Cleanup(pool.Close)
	return func() arena.Player { return pool.Player(program) }
}

// expect starts a server that awaits one bot.
func expect(t *testing.T, wait time.Duration) (url string, next func() arena.Player) {
	var gate socket.Gate
	bot, server := gate.Expect("secret", wait, nil), httptest.NewServer(&gate)
	t.Cleanup(func() {
		bot.Dismiss(socket.CloseFinished, "done")
		server.Close()
	})
	return "ws" + strings.TrimPrefix(server.URL, "http") + "/secret", func() arena.Player {
		player, release, err := bot.Reserve(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		release()
		return player
	}
}

// background runs a function until the test ends.
func background(t *testing.T, run func(ctx context.Context)) {
	var running sync.WaitGroup
	running.Go(func() { run(t.Context()) })
	t.Cleanup(running.Wait)
}

// playOver connects once and follows the script. A crash is announced, as the bridge does.
func playOver(ctx context.Context, url string, encoding rules.Encoding, script testbot.Script, announce bool) (heard [][]byte) {
	conn, err := socket.Dial(ctx, url, encoding)
	if err != nil {
		return nil
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	heard, crashed := script.Play(conn, encoding, io.Discard, ctx.Done())
	if crashed && announce {
		conn.Shutdown(socket.CloseCrashed, "exited with status 3")
		for err == nil {
			_, err = conn.Read()
		}
	}
	return heard
}

func socketBot(encoding rules.Encoding) kind {
	return func(t *testing.T, script testbot.Script) func() arena.Player {
		url, next := expect(t, time.Minute)
		// A socket that merely closes between matches is at no fault, like a process that exits.
		announce := script.AtEnd != testbot.Crash
		background(t, func(ctx context.Context) {
			for ctx.Err() == nil {
				playOver(ctx, url, encoding, script, announce)
			}
		})
		return next
	}
}

func bridgedBot(t *testing.T, script testbot.Script) func() arena.Player {
	url, next := expect(t, time.Minute)
	bridge := client.Bridge{URL: url, Program: process.Program{Command: script.Command()}, Patience: time.Minute, Stderr: io.Discard, Report: func(string) {}}
	background(t, func(ctx context.Context) { _ = bridge.Run(ctx) })
	return next
}

// duel is a five-tick match of a player, in seat 0, against a bot that names 1.
func duel(player arena.Player, limits arena.Limits) arena.Match {
	return arena.Match{
		ID: "test", Variant: testgame.Variant(2, nil), Seed: 987654321, BotSeeds: []uint64{5, 6}, Limits: limits,
		Players: []arena.Player{player, arena.Inline(testgame.Always(1))}, Cores: arena.NewCores(1),
	}
}

// play also holds every match to its replay.
func play(t *testing.T, match arena.Match) arena.Result {
	t.Helper()
	result, err := arena.Run(t.Context(), match)
	if err != nil {
		t.Fatal(err)
	}
	if err := replay.New(match, nil, result).Verify(); err != nil {
		t.Errorf("the replay differs from the match: %v", err)
	}
	return result
}
