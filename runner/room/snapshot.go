package room

import (
	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/protocol"
)

// snapshot is all that a room shows at one moment. Its parts, the frame apart, never
// change, so any goroutine can bring a client up to date by sending those that differ from
// what it has. Nothing is queued: a slow client just gets fewer snapshots.
type snapshot struct {
	// version rises with each change.
	version int
	status  *status
	// round is nil until there has been one.
	round *round
	// lineup is who plays the round, by seat. It is nil where no person does.
	lineup []*member
	frame  *frame
	// clocks is nil unless the frame's tick is waiting for people.
	clocks *clocks
	// end is nil until the round has ended.
	end *protocol.End
}

// round is what a room's clients are told as a round starts.
type round struct {
	start         protocol.Start
	hidden, turns bool
}

// people yields the seats that people play.
func (s *snapshot) people(yield func(int, *arena.Person) bool) {
	for seat, m := range s.lineup {
		if m == nil {
			continue
		}
		if person := m.person.Load(); person != nil && !yield(seat, person) {
			return
		}
	}
}
