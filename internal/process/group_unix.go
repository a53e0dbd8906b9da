//go:build unix

package process

import (
	"os"
	"syscall"

	"github.com/botarena/botarena/arena"
)

// group is a program and all that it has started: its process group and, on Linux, the
// descendants that have left that.
type group struct {
	leader *os.Process
	guard  *guard
	tree   *tree
}

func (g *group) pause() {
	_ = syscall.Kill(-g.leader.Pid, syscall.SIGSTOP)
	g.guard.scanner.scan(false)
	g.tree.signalStrays(syscall.SIGSTOP)
}

func (g *group) resume() {
	g.tree.signalStrays(syscall.SIGCONT)
	_ = syscall.Kill(-g.leader.Pid, syscall.SIGCONT)
}

func (g *group) kill() {
	// Before the signal, while children can still be told by their parents.
	g.guard.scanner.scan(true)
	_ = syscall.Kill(-g.leader.Pid, syscall.SIGKILL)
	// In case it has moved itself to another group.
	_ = g.leader.Kill()
	// A stray may start another while it is being killed.
	const passes = 10
	joined := g.tree.signalStrays(syscall.SIGKILL)
	for range passes {
		g.guard.scanner.scan(false)
		before := joined
		joined = g.tree.signalStrays(syscall.SIGKILL)
		if joined == before {
			break
		}
	}
	g.guard.forget(g.tree)
}

func (g *group) usage() arena.Usage {
	g.guard.scanner.scan(false)
	return g.tree.usage()
}

func (g *group) size() int {
	g.guard.scanner.scan(false)
	return g.tree.size()
}
