//go:build unix

package testbot

import (
	"syscall"
	"time"
)

// compute spends processor time, however long that takes on the wall clock.
func compute(amount time.Duration) {
	for until := processorTime() + amount; amount > 0; {
		amount = until - processorTime()
	}
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
