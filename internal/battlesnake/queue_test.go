package battlesnake

import (
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/botarena/botarena/arena"
)

func TestAServerIsAskedForOneMoveAtATimeUntilItProvesQuick(t *testing.T) {
	var asked, thinking, overlaps atomic.Int32
	bot := (&mock{onMove: func(http.ResponseWriter, *http.Request, int) bool {
		asked.Add(1)
		if thinking.Add(1) > 1 {
			overlaps.Add(1)
		}
		defer thinking.Add(-1)
		time.Sleep(20 * time.Millisecond)
		return false
	}}).serve(t)
	pool := newPool(t)
	play(t, newMatch(t, pool, 1, bot, bot, bot))
	if asked.Load() != 3 || overlaps.Load() > 0 {
		t.Errorf("of %d first moves, %d were asked for while it was thinking", asked.Load(), overlaps.Load())
	}

	s := pool.servers[0]
	s.seats = make([]*arena.Seat, 3)
	for slowest, queues := range map[time.Duration]bool{80 * time.Millisecond: false, 90 * time.Millisecond: true} {
		s.slowest = slowest
		p := &player{server: s, timeout: 500 * time.Millisecond}
		if got := p.Queue() == s.queue; got != queues {
			t.Errorf("with three seats and moves of %v, queueing is %v", slowest, got)
		}
	}
}
