package monitor

import (
	"testing"
	"time"
)

// A busy machine gives no bot several cores, so this is tested without processes too.
func TestOnlyTimeBeyondOneCoreIsOwed(t *testing.T) {
	var a account
	run := func(cores, looks int) time.Duration {
		for range looks {
			a.charge(a.total+time.Duration(cores)*interval, a.at.Add(interval), false)
		}
		return a.debt
	}
	if debt := run(1, 100) + run(0, 100); debt != 0 {
		t.Errorf("one core owes %v", debt)
	}
	if debt := run(4, 2); debt != 6*interval {
		t.Errorf("four cores owe %v after two looks, however long they were idle before", debt)
	}
	if debt := run(0, 6); debt != 0 || a.stolen != 0 {
		t.Errorf("after waiting, %v is owed and %v stolen", debt, a.stolen)
	}
}
