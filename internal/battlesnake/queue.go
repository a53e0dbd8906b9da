package battlesnake

import (
	"time"

	"github.com/botarena/botarena/arena"
)

// Queue implements [arena.Shared]. Many servers think about one request at a time, so a move
// could be late only because it waited behind another match's. Moves therefore take turns,
// unless the server has been quick enough to answer all its seats in half the limit.
func (p *player) Queue() arena.Cores {
	s := p.server
	s.mu.Lock()
	defer s.mu.Unlock()
	seats := time.Duration(len(s.seats))
	if seats < 2 || s.slowest > 0 && s.slowest*seats < p.timeout/2 {
		return arena.Cores{}
	}
	return s.queue
}

// noteMove records a move's time and shout, for the other snakes and for Queue.
func (p *player) noteMove(latency time.Duration, shout string) {
	p.shared.note(p.index, latency, shout)
	p.server.mu.Lock()
	defer p.server.mu.Unlock()
	p.server.slowest = max(p.server.slowest, latency)
}
