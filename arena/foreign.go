package arena

// Coloured is a [Player] that asks to be drawn in a colour of its own.
type Coloured interface {
	// Colour returns "#" and six hex digits, or "". It is safe on any goroutine.
	Colour() string
}

// ColourOf returns the colour that a player asks for, or "".
func ColourOf(player Player) string {
	if coloured, ok := player.(Coloured); ok {
		return coloured.Colour()
	}
	return ""
}

// Miss says that no answer to a tick will come, and why, so that the match need not wait
// for the deadline. It is for protocols whose answers do not name their tick.
func (s *Seat) Miss(tick int, fault Fault) {
	fault.Reply = quote([]byte(fault.Reply))
	s.update(func(box *mailbox) {
		box.spoke = true
		if tick == box.asked {
			s.put(box, answer{rejected: &fault})
		}
	})
}

// Heard says that the player is known to get its messages through, so that a timeout is
// not put down to output that it has failed to flush.
func (s *Seat) Heard() {
	s.update(func(box *mailbox) { box.spoke = true })
}
