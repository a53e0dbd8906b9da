package monitor

import (
	"testing"
	"time"
)

// A busy machine gives no bot several cores, so this is tested without processes too.
func TestOnlyTimeBeyondOneCoreIsOwed(t *testing.T) {
	var a cpuAccount
	run := func(cores, checks int) time.Duration {
		for range checks {
			a.charge(a.total+time.Duration(cores)*interval, a.at.Add(interval), false)
		}
		return a.debt
	}
	if debt := run(1, 100) + run(0, 100); debt != 0 {
		t.Errorf("one core owes %v", debt)
	}
	if debt := run(4, 2); debt != 6*interval {
		t.Errorf("four cores owe %v after two checks, however long they were idle before", debt)
	}
	if debt := run(0, 6); debt != 0 || a.whilePaused != 0 {
		t.Errorf("after waiting, %v is owed and %v was used while paused", debt, a.whilePaused)
	}
}
