//go:build unix

package process

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestSignalsAreSentOnlyWhereRestsAreSlow(t *testing.T) {
	pool := NewPool(0)
	defer pool.Close()
	started, err := pool.Start(&Program{Command: []string{"sleep", "100"}}, func([]byte) {})
	if err != nil {
		t.Fatal(err)
	}
	defer started.Close()
	synctest.Test(t, func(t *testing.T) {
		p := &pauser{group: started.group}
		// pauses counts the rests in which the program was paused at once, and at all.
		pauses := func(rests int, rest func(), length time.Duration) (counts [2]int) {
			for range rests {
				rest()
				for i, wait := range []time.Duration{0, length} {
					time.Sleep(wait)
					if !p.PausedSince().IsZero() {
						counts[i]++
					}
				}
				p.Wake()
				if !p.PausedSince().IsZero() {
					t.Fatal("it is paused on its turn")
				}
			}
			return counts
		}
		for _, c := range []struct {
			name   string
			rests  int
			rest   func()
			length time.Duration
			want   [2]int
		}{
			{"instant opponents", 1000, p.Rest, 100 * time.Microsecond, [2]int{0, 0}},
			{"between matches", 3, func() { p.rest(true) }, time.Second, [2]int{0, 3}},
			{"instant opponents after that", 1000, p.Rest, 100 * time.Microsecond, [2]int{0, 0}},
			{"slow opponents", 30, p.Rest, 50 * time.Millisecond, [2]int{29, 30}},
			{"instant opponents again", 1000, p.Rest, 100 * time.Microsecond, [2]int{maxPromptPauses, maxPromptPauses}},
		} {
			if got := pauses(c.rests, c.rest, c.length); got != c.want {
				t.Errorf("%s: paused at once and at all %v times, want %v", c.name, got, c.want)
			}
		}
	})
}
