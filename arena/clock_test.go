package arena

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

const ms = time.Millisecond

// busyBot has had a share of a processor since the clock started, and waited for the rest.
type busyBot struct {
	Local
	elapsed          *time.Duration
	threads, perCent time.Duration
}

// Usage is as on a machine with two processors.
func (b busyBot) Usage() Usage {
	ran := *b.elapsed * b.perCent / 100
	return Usage{Ran: ran, Waited: *b.elapsed*b.threads - ran, Needed: ran / min(b.threads, 2)}
}

// expiry returns when a clock runs out, if each wake-up is late by what overrun says.
func expiry(limit time.Duration, local func(*time.Duration) Local, overrun func(elapsed time.Duration) time.Duration) time.Duration {
	var began time.Time
	var elapsed time.Duration
	for c := startClock(began, limit, local(&elapsed)); ; {
		elapsed = c.due.Sub(began)
		elapsed += overrun(elapsed)
		if c.expired(began.Add(elapsed)) {
			return elapsed
		}
	}
}

func remote(*time.Duration) Local          { return nil }
func punctual(time.Duration) time.Duration { return 0 }

func TestAStallIsNotChargedWhereverItFalls(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := time.Duration(rapid.IntRange(1, 3000).Draw(t, "limit")) * ms
		stall := time.Duration(rapid.IntRange(3, 5000).Draw(t, "stall")) * ms
		at := time.Duration(rapid.Int64Range(0, int64(limit)).Draw(t, "at"))
		stalled := false
		got := expiry(limit, remote, func(elapsed time.Duration) time.Duration {
			if stalled || elapsed < at {
				return 0
			}
			stalled = true
			return stall
		})
		if got < limit+stall || got > limit+stall+maxLap {
			t.Errorf("ran out after %v", got)
		}
	})
}

func TestADeadlineComesUnderAnyLoad(t *testing.T) {
	if got := expiry(80*ms, remote, func(time.Duration) time.Duration { return 90 * ms }); got != (8+maxExtensions)*100*ms {
		t.Errorf("ran out after %v", got)
	}
}

func TestTimeSpentWaitingForAProcessorIsGivenBack(t *testing.T) {
	for _, c := range []struct {
		name             string
		threads, perCent time.Duration
		low, high        time.Duration
	}{
		{"a core to itself", 1, 100, 1000 * ms, 1000 * ms},
		{"half a core", 1, 50, 1980 * ms, 2000 * ms},
		{"a compiler thread beside it, on two thirds of the machine", 2, 133, 1480 * ms, 1504 * ms},
		{"sixteen threads on two cores earn nothing", 16, 200, 1000 * ms, 1000 * ms},
	} {
		got := expiry(time.Second, func(elapsed *time.Duration) Local { return busyBot{nil, elapsed, c.threads, c.perCent} }, punctual)
		if got < c.low || got > c.high {
			t.Errorf("%s: ran out after %v", c.name, got)
		}
	}
}

func TestALogKeepsItsEndWithinItsBound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var log tailLog
		var all strings.Builder
		for i, size := range rapid.SliceOfN(rapid.IntRange(1, 2*MaxLog), 1, 20).Draw(t, "sizes") {
			text := strings.Repeat(string(rune('a'+i)), size)
			log.add(i/2, FromStderr, []byte(text))
			all.WriteString(text)
		}
		kept := LogText(log.export())
		if len(kept) > MaxLog || !strings.HasSuffix(all.String(), kept) || len(kept) < min(all.Len(), MaxLog-20*entryCost) || log.cut != (len(kept) < all.Len()) {
			t.Errorf("kept %d of %d bytes, cut %v", len(kept), all.Len(), log.cut)
		}
	})
}
