// Package sandbox runs untrusted programs on Linux, under bubblewrap. A program sees the
// system's programs and libraries, the folders that it is given, and a small /tmp of its
// own. docs/sandbox.md says what is promised.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/sandbox/monitor"
)

// Spec says what to run, and what it may see and use.
type Spec struct {
	Command []string
	// Dir is the working folder, as the program sees it.
	Dir string
	// Mounts are read-only. What they hold must be readable by everyone.
	Mounts []Mount
	// Env holds NAME=value entries, besides HOME, LANG and a PATH of [SystemPath].
	Env    []string
	Limits monitor.Resources
}

// Mount shows the host's file or folder From at the path To.
type Mount struct{ From, To string }

// Sandbox is a way of starting programs that has been seen to work on this machine.
type Sandbox struct {
	pool *process.Pool
	// launcher is the part of the command line that is the same for all programs.
	launcher []string
}

// New tries the sandbox out, and says why if it does not work here. The pool sees to it
// that no program outlives this process.
func New(ctx context.Context, pool *process.Pool) (*Sandbox, error) {
	filter := syscallFilter()
	if filter == nil {
		return nil, fmt.Errorf("the sandbox needs Linux on amd64 or arm64, and this is %s/%s", runtime.GOOS, runtime.GOARCH)
	}
	bwrap, err := exec.LookPath("bwrap")
	if err != nil {
		return nil, errors.New("the sandbox needs the program bwrap: install the package bubblewrap")
	}
	s := &Sandbox{pool: pool, launcher: launcher(bwrap, filter)}
	if err := s.probe(ctx); err != nil {
		return nil, fmt.Errorf("the sandbox does not work here (it needs bubblewrap 0.7 or later, and a container or AppArmor may forbid namespaces; "+
			"for Ubuntu 24.04, see docs/sandbox.md#ubuntu-2404): %w", err)
	}
	return s, nil
}

// probeScript checks what the caps rely on.
const probeScript = `
fail() { echo "$1"; exit 1; }
test "$(id -u)" != 0 || fail "bots would run as root"
grep -q RssAnon /proc/self/status && test -r /proc/1/net/sockstat || fail "the kernel does not tell how much memory is used"
! prlimit --nproc=1 sh -c 'true & wait' 2>/dev/null || fail "the kernel does not limit processes"`

func (s *Sandbox) probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	var log []byte
	err := s.Run(ctx, Spec{
		Command: []string{"sh", "-c", probeScript},
		Limits:  monitor.Resources{Memory: 64 << 20, Disk: 1 << 20, Output: 1 << 20, Processes: 8},
	}, func(text []byte) { log = append(log, text...) }, nil)
	if err == nil {
		return nil
	}
	// Only its text, so that it is never taken for a bot's fault.
	return errors.New(cmp.Or(strings.TrimSpace(string(log)), err.Error()))
}

// Player returns a player for one match, which gets a new sandbox.
func (s *Sandbox) Player(spec Spec) arena.Local {
	return monitor.Player(func(ctx context.Context, _ uint64, stderr func([]byte)) (*monitor.Process, func(), error) {
		i, err := s.start(ctx, spec, stderr)
		if err != nil {
			return nil, nil, err
		}
		return i.Process, i.release, nil
	})
}

// Run runs a program to its end, with no input and with all its output going to log.
// If it succeeds, collect, if set, is given what it left in /tmp. A program that fails
// or breaks a limit gives an [arena.Fault].
func (s *Sandbox) Run(ctx context.Context, spec Spec, log func([]byte), collect func(tmp fs.FS) error) error {
	spec.Command = append([]string{"sh", "-c", `exec "$@" >&2 </dev/null`, "sh"}, spec.Command...)
	i, err := s.start(ctx, spec, log)
	if err != nil {
		return err
	}
	defer i.release()
	if err := i.Wait(ctx); err != nil || collect == nil {
		return err
	}
	return collect(i.tmp.FS())
}

// instance is a running sandbox, with handles on its /tmp that outlast its processes.
type instance struct {
	*monitor.Process
	meter monitor.Meter
	tmp   *os.Root
}

func (i *instance) release() {
	if i.tmp != nil {
		_ = i.tmp.Close()
	}
	_ = i.meter.Scratch.Close()
}
