//go:build unix

package sandbox_test

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/sandbox"
	"github.com/botarena/botarena/internal/sandbox/monitor"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/internal/testsandbox"
	"github.com/botarena/botarena/rules"
)

var limits = monitor.Resources{Memory: 64 << 20, Disk: 32 << 20, Output: 4 << 20, Processes: 16}

// doing returns the test bot, set to do a deed on its second turn.
func doing(t *testing.T, deed ...string) sandbox.Spec {
	t.Helper()
	testenv.Program(t, "/usr/bin/python3")
	script, err := os.ReadFile("testdata/bot.py")
	if err != nil {
		t.Fatal(err)
	}
	return sandbox.Spec{Command: append([]string{"/usr/bin/python3", "-S", "-c", string(script)}, deed...), Limits: limits}
}

func TestEachCapHoldsAndIsNamed(t *testing.T) {
	box := testsandbox.Need(t)
	const memory = "used more than 64 MiB of memory"
	for deed, reason := range map[string]string{
		"memory": memory, "memory_in_children": memory, "memory_in_files": memory,
		"memory_without_first_thread": memory, "memory_in_sockets": memory,
		"processes": "ran more than 16 processes", "disk": "filled its 32 MiB of disk",
		"output": "wrote more than 4 MiB", "segfault": "segmentation fault", "many_cores": "",
	} {
		t.Run(deed, func(t *testing.T) {
			spec := doing(t, deed)
			if deed == "processes" {
				spec.Limits.Memory = 1 << 30
			}
			match := testsandbox.Match(box.Player(spec))
			match.Players[1] = box.Player(doing(t, "nothing"))
			testsandbox.Play(t, match, reason)
		})
	}
}

func TestABotSeesNothingOfTheHostAndKeepsNothing(t *testing.T) {
	t.Setenv("BOTARENA_SECRET", "SECRET")
	box := testsandbox.Need(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	folder := t.TempDir()
	if err := os.Chmod(folder, 0o777); err != nil {
		t.Fatal(err)
	}
	inheritable, err := syscall.Open(folder, syscall.O_RDONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer syscall.Close(inheritable)
	spec := doing(t, "look_around", folder, port)
	spec.Mounts = []sandbox.Mount{{From: folder, To: "/bot"}}
	for range 2 {
		testsandbox.Play(t, testsandbox.Match(box.Player(spec)), "")
	}
}

func TestABotIsPausedBetweenItsTurns(t *testing.T) {
	player := testsandbox.Need(t).Player(doing(t, "ponder"))
	match := testsandbox.Match(player)
	match.Watch = func(sim rules.Sim, _ []rules.Event) {
		if sim.Tick() != 2 {
			return
		}
		began := time.Now()
		testenv.Await(t, "the bot to stop", func() bool {
			before := player.Usage()
			time.Sleep(200 * time.Millisecond)
			return before.Ran > 0 && player.Usage() == before
		})
		if time.Since(began) > 19*time.Second {
			t.Error("the bot ran until it stopped by itself")
		}
	}
	testsandbox.Play(t, match, "")
}

func TestABotThatWakesItselfIsKilled(t *testing.T) {
	player := testsandbox.Need(t).Player(doing(t, "wake_itself"))
	match := testsandbox.Match(player)
	match.Watch = func(sim rules.Sim, _ []rules.Event) {
		if sim.Tick() == 2 {
			testenv.Await(t, "its processes to end", func() bool {
				before := player.Usage()
				// In short naps, so that a second for which the machine stood still is not taken for rest.
				for range 50 {
					time.Sleep(20 * time.Millisecond)
				}
				return player.Usage() == before
			})
		}
	}
	testsandbox.Play(t, match, "kept running while it was paused")
}

func TestABotThatHangsTimesOut(t *testing.T) {
	match := testsandbox.Match(testsandbox.Need(t).Player(doing(t, "spin")))
	match.Limits.Move, match.Limits.FirstMove = 100*time.Millisecond, time.Minute
	testsandbox.Play(t, match, "gave no answer within 100ms")
}

func TestASandboxThatCannotBeSetUpIsNotTheBotsFault(t *testing.T) {
	spec := doing(t, "nothing")
	spec.Mounts = []sandbox.Mount{{From: filepath.Join(t.TempDir(), "absent"), To: "/bot"}}
	_, err := arena.Run(t.Context(), testsandbox.Match(testsandbox.Need(t).Player(spec)))
	if err == nil || !strings.Contains(err.Error(), "absent") {
		t.Errorf("got %v", err)
	}
}

func TestASandboxWorksUnderTheLimitsThatItInherits(t *testing.T) {
	box, spec := testsandbox.Need(t), sandbox.Spec{Command: []string{"true"}, Limits: limits}
	spec.Limits.Disk = 2 << 40
	// This lasts for the other tests, which it is too high to touch.
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 40, Max: 1 << 40}); err != nil {
		t.Skip("is already under a lower limit")
	}
	if err := box.Run(t.Context(), spec, func([]byte) {}, nil); err != nil {
		t.Error(err)
	}
}

func TestRunEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	spec := sandbox.Spec{Command: []string{"sh", "-c", "echo started; sleep 600"}, Limits: limits}
	if err := testsandbox.Need(t).Run(ctx, spec, func([]byte) { cancel() }, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestWithoutBubblewrapThereIsNoSandbox(t *testing.T) {
	testsandbox.Need(t)
	t.Setenv("PATH", t.TempDir())
	if _, err := sandbox.New(t.Context(), testsandbox.Pool(t)); err == nil || !strings.Contains(err.Error(), "install the package bubblewrap") {
		t.Errorf("got %v", err)
	}
}
