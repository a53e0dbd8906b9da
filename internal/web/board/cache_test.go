package board

import (
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/botarena/botarena/leaderboard"
)

type weighing int

func (w weighing) weight() int { return int(w) }

func TestVisitorsShareFits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c cache[weighing]
		var fits atomic.Int64
		fit := func() (weighing, error) {
			time.Sleep(time.Second)
			return weighing(fits.Add(1)), t.Context().Err()
		}
		var visitors sync.WaitGroup
		for progress := range 100 {
			visitors.Go(func() { must(c.get(1, progress, false, fit)) })
		}
		visitors.Wait()
		for _, step := range []struct {
			why      string
			wait     time.Duration
			progress int
			final    bool
			fits     weighing
		}{
			{"a fit rests", 8 * time.Second, 200, false, 1},
			{"but not for ever", 2 * time.Second, 200, false, 2},
			{"no progress needs no fit", time.Hour, 200, false, 2},
			{"progress does", 0, 201, false, 3},
			{"the end is shown at once", 0, 202, true, 4},
		} {
			time.Sleep(step.wait)
			if got := must(c.get(1, step.progress, step.final, fit)); got != step.fits {
				t.Errorf("%s: got fit %d, want %d", step.why, got, step.fits)
			}
		}
	})
}

func TestCacheIsBoundedAndKeepsNoFailure(t *testing.T) {
	var c cache[weighing]
	loaded := func(id int64, w weighing) (did bool) {
		must(c.get(id, 0, true, func() (weighing, error) { did = true; return w, nil }))
		return did
	}
	if _, err := c.get(0, 0, true, func() (weighing, error) { return 0, errors.New("disk") }); err == nil || !loaded(0, 1) {
		t.Error("a failed load was hidden or kept")
	}
	for id := range int64(2 * maxCached) {
		if loaded(id, 1); loaded(0, 1) {
			t.Fatal("the value in use was dropped")
		}
	}
	if len(c.entries) != maxCached {
		t.Errorf("it holds %d values, want %d", len(c.entries), maxCached)
	}
	if loaded(-1, 2*maxCachedWeight); len(c.entries) != 1 || loaded(-1, 0) {
		t.Errorf("a heavy value should be kept alone, but it holds %d", len(c.entries))
	}
}

func TestLargeKnockoutsFitInTheCacheTogether(t *testing.T) {
	const bots = 2000
	s := &leaderboard.Standings{Rows: make([]leaderboard.Row, bots)}
	for bot := range bots {
		s.Cross = append(s.Cross, map[int]leaderboard.Record{bot ^ 1: {}, bot / 2: {}})
	}
	if weight := weightOf(s); 10*weight > maxCachedWeight {
		t.Errorf("one weighs %d of %d", weight, maxCachedWeight)
	}
}
