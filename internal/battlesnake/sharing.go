package battlesnake

import (
	"slices"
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

// wake lets a server that we started run for this player.
func (p *player) wake() {
	if p.process == nil {
		return
	}
	s := p.server
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.awake, p) {
		s.awake = append(s.awake, p)
	}
	p.process.Wake()
}

// rest pauses the server, unless it has a turn in another seat.
func (p *player) rest(pause func()) {
	s := p.server
	s.mu.Lock()
	defer s.mu.Unlock()
	s.awake = slices.DeleteFunc(s.awake, func(other *player) bool { return other == p })
	if len(s.awake) == 0 {
		pause()
	}
}
