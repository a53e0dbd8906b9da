package monitor

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"syscall"
	"time"
)

// Meter measures processes through Linux's /proc. A nil Meter finds nothing.
type Meter struct {
	Proc fs.FS
	// Pids is a pattern for the processes in Proc that count.
	Pids string
	// Scratch, if set, is the processes' own tmpfs. They then have their own network
	// namespace too, and all its sockets are charged to them.
	Scratch *os.File
	// Allowance is memory that is not charged, being ours.
	Allowance int64
}

const (
	// clockTick is the unit of times in /proc, on every architecture that Go supports.
	clockTick = 10 * time.Millisecond
	// socketCost is about what a socket's full buffer takes.
	socketCost = 256 << 10
)

// use is what a meter finds.
type use struct {
	memory, allowance int64
	threads           int
	processor         time.Duration
	diskFull          bool
}

func (m *Meter) scratchUse() (used use) {
	if m != nil && m.Scratch != nil {
		used.memory, used.diskFull = tmpfsUse(m.Scratch)
	}
	return used
}

func (m *Meter) measure() (use, error) {
	used := m.scratchUse()
	if m == nil {
		return used, nil
	}
	used.allowance = m.Allowance
	if m.Scratch != nil {
		sockets, err := fs.ReadFile(m.Proc, "1/net/sockstat")
		if err != nil {
			return used, ignoreEnded(err)
		}
		used.memory += number(sockets, "sockets: used") * socketCost
	}
	pids, err := fs.Glob(m.Proc, m.Pids)
	for _, pid := range pids {
		err = errors.Join(err, ignoreEnded(m.add(&used, pid)))
	}
	return used, err
}

func ignoreEnded(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ESRCH) {
		return nil
	}
	return err
}

func (m *Meter) add(used *use, pid string) error {
	stat, err := fs.ReadFile(m.Proc, pid+"/stat")
	if err != nil {
		return err
	}
	// The fields that follow the name, which may hold anything, start with the third.
	const utime, cstime, threads = 14 - 3, 17 - 3, 20 - 3
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= threads {
		return fmt.Errorf("%s/stat has only %d fields", pid, len(fields))
	}
	for _, ticks := range fields[utime : cstime+1] {
		used.processor += time.Duration(number(ticks, "")) * clockTick
	}
	used.threads += int(number(fields[threads], ""))

	statuses := []string{pid + "/status"}
	if string(fields[0]) == "Z" {
		// The first thread has ended, but others may live on and hold the memory.
		statuses, _ = fs.Glob(m.Proc, pid+"/task/*/status")
	}
	for _, name := range statuses {
		status, err := fs.ReadFile(m.Proc, name)
		if ignoreEnded(err) != nil {
			return err
		}
		if kib := number(status, "\nRssAnon:") + number(status, "\nVmSwap:") + number(status, "\nVmPTE:"); kib > 0 {
			used.memory += kib << 10
			break
		}
	}
	return nil
}

// number returns the number that follows a label, or 0.
func number(text []byte, label string) int64 {
	_, rest, _ := bytes.Cut(text, []byte(label))
	for word := range bytes.FieldsSeq(rest) {
		value, _ := strconv.ParseInt(string(word), 10, 64)
		return value
	}
	return 0
}
