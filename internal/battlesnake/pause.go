package battlesnake

import "slices"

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
