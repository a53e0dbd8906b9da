package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"syscall"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/sandbox/monitor"
)

// start sets up a sandbox, and lets its program run once the watch has begun. No error
// is a fault, since until then only our own commands have run.
func (s *Sandbox) start(ctx context.Context, spec Spec, stderr func([]byte)) (*instance, error) {
	if err := sealDescriptors(); err != nil {
		return nil, fmt.Errorf("keeping open files from a sandbox: %w", err)
	}
	var running atomic.Bool
	var complaint []byte
	started, err := monitor.Start(s.pool, s.command(spec), spec.Limits, func(text []byte) {
		if running.Load() {
			stderr(text)
		} else {
			complaint = append(complaint, text...)
		}
	})
	if err != nil {
		return nil, err
	}
	i := &instance{Process: started}
	// This line starts the launcher, and the next opens the gate. Neither can fill a pipe.
	_ = i.Write(nil)
	keep := context.AfterFunc(ctx, func() { _ = i.Close() })
	err = i.attach()
	if !keep() || err != nil {
		_ = i.Close()
		i.release()
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, fmt.Errorf("setting up a sandbox: %s: %s", err.Error(), bytes.TrimSpace(complaint))
	}
	i.Explain = explainSignal
	i.Watch(&i.meter)
	running.Store(true)
	_ = i.Write(nil)
	return i, nil
}

// attach reads what bubblewrap reports, up to the gate's word, and opens the sandbox's file systems.
func (i *instance) attach() error {
	var report []byte
	for !bytes.HasSuffix(report, []byte(gateWord)) {
		line, err := i.Read()
		if err != nil {
			return err
		}
		report = append(report, line...)
	}
	var info struct {
		Pid int `json:"child-pid"`
	}
	if err := json.Unmarshal(bytes.TrimSuffix(report, []byte(gateWord)), &info); err != nil {
		return err
	}
	root := fmt.Sprintf("/proc/%d/root", info.Pid)
	scratch, scratchErr := os.Open(root + "/tmp")
	tmp, tmpErr := os.OpenRoot(root + "/tmp")
	i.tmp, i.meter = tmp, monitor.Meter{Proc: os.DirFS(root + "/proc"), Pids: "[0-9]*", Scratch: scratch}
	return errors.Join(scratchErr, tmpErr)
}

// explainSignal undoes bubblewrap's way of reporting a signal.
func explainSignal(status int) error {
	const signalled, lastSignal = 128, 31
	if status <= signalled || status > signalled+lastSignal {
		return nil
	}
	return arena.Faultf(arena.Crash, "ended with signal: %v", syscall.Signal(status-signalled))
}
