//go:build unix

package process

import (
	"crypto/rand"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
)

// guardScript keeps the process groups that are alive in numbered slots, and each line sets or empties one. When
// its input ends, which even kill -9 of this process brings about, it kills them. Where
// there is a /proc it also kills what has left its group but has the mark $1 in its environment.
const guardScript = `
trap '' HUP INT TERM
slots=0
while read -r slot group; do
	eval "group$slot=$group"
	[ "$slot" -lt $slots ] || slots=$((slot + 1))
done
while [ $slots -gt 0 ]; do
	slots=$((slots - 1))
	eval "group=\$group$slots"
	[ "$group" = 0 ] || kill -9 "-$group"
done
for pass in 1 2 3 4 5; do
	marked=$(grep -lsF "$1" /proc/[0-9]*/environ)
	[ -n "$marked" ] || break
	for file in $marked; do file=${file#/proc/}; kill -9 "${file%/environ}"; done
done
`

// guard makes sure that no bot outlives this process, however that ends. It is a
// shell, so that programs that embed us need no entry point of ours.
type guard struct {
	mu    sync.Mutex
	shell *exec.Cmd
	input io.WriteCloser
	// groups are the shell's slots, with 0 in an empty one.
	groups []int
	// Each program has mark and its number in its environment, and passes that on to its children.
	mark    string
	started atomic.Int64
	scanner scanner
}

// start runs cmd in a process group of its own.
func (g *guard) start(cmd *exec.Cmd) (*group, error) {
	if err := g.startShell(); err != nil {
		return nil, fmt.Errorf("starting the shell that cleans up after bots: %w", err)
	}
	mark := fmt.Sprint(g.mark, g.started.Add(1))
	cmd.Env = append(cmd.Environ(), mark)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, blame(err)
	}
	leader := cmd.Process
	g.replace(0, leader.Pid)
	return &group{leader: leader, guard: g, tree: g.scanner.follow(leader.Pid, mark)}, nil
}

func (g *guard) forget(t *tree) {
	g.scanner.forget(t)
	g.replace(t.root, 0)
}

func (g *guard) startShell() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.shell != nil {
		return nil
	}
	mark := "BOTARENA_RUN_" + rand.Text() + "="
	shell := exec.Command("/bin/sh", "-c", guardScript, "botarena-guard", mark)
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := shell.StdinPipe()
	if err == nil {
		err = shell.Start()
	}
	if err == nil {
		g.shell, g.input, g.mark, g.groups = shell, input, mark, nil
	}
	return err
}

// replace puts a group in the slot that holds old, or else in a new one.
func (g *guard) replace(old, group int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	slot := slices.Index(g.groups, old)
	if slot < 0 {
		slot, g.groups = len(g.groups), append(g.groups, 0)
	}
	g.groups[slot] = group
	_, _ = fmt.Fprintln(g.input, slot, group)
}

// close returns once nothing that the guard started is left.
func (g *guard) close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.shell != nil {
		_ = g.input.Close()
		_ = g.shell.Wait()
		g.shell = nil
	}
}
