package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// spent is what a program cost, from its start to its exit.
type spent struct {
	seconds, peakMB float64
	// cpu leaves out its children, and is 0 where the system does not tell.
	cpu time.Duration
}

// execute runs a command, and quotes its stderr if it fails.
func execute(cmd *exec.Cmd) (spent, error) {
	var stderr bytes.Buffer
	if cmd.Stderr == nil {
		cmd.Stderr = &stderr
	} else {
		cmd.Stderr = io.MultiWriter(&stderr, cmd.Stderr)
	}
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return spent{}, err
	}
	cpu := finalCPU(cmd.Process)
	if err := cmd.Wait(); err != nil {
		return spent{}, fmt.Errorf("%s: %w: %s", cmd, err, &stderr)
	}
	return spent{time.Since(began).Seconds(), peakMB(cmd.ProcessState), cpu}, nil
}

// command runs in dir.
func (b *bench) command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(b.ctx, program, args...)
	cmd.Dir = dir
	return cmd
}

// folder returns a new folder that holds one file.
func (b *bench) folder(name, text string) (string, error) {
	dir, err := os.MkdirTemp(b.dir, "run")
	if err != nil {
		return "", err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	return dir, errors.Join(root.WriteFile(name, []byte(text), 0o600), root.Close())
}

// micros returns the µs of CPU for each of some pieces of work.
func micros(cpu time.Duration, pieces int64) float64 {
	if cpu == 0 {
		return missing
	}
	return cpu.Seconds() * 1e6 / float64(pieces)
}

// cost is what an engine spent on some moves.
type cost struct{ perSecond, micros float64 }

func (s spent) on(moves int64) cost { return cost{float64(moves) / s.seconds, micros(s.cpu, moves)} }

func (c cost) beside(peer cost, work, peerName string) []figure {
	return []figure{
		{peerName + ", moves/s", peer.perSecond},
		{work + ", moves/s", c.perSecond},
		{"ours / " + peerName + ", moves/s", ratio(c.perSecond, peer.perSecond)},
		{peerName + ", µs of its CPU a move", peer.micros},
		{work + ", µs of our CPU a move", c.micros},
		{"ours / " + peerName + ", CPU a move", ratio(c.micros, peer.micros)},
	}
}
