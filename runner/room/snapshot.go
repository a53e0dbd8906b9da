package room

import (
	"slices"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/room/wire"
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
	// end is nil until the round has ended.
	end *protocol.End
}

// status is how the room stands.
type status struct {
	info wire.Info
	// until is when the phase ends, if it ends by the clock.
	until time.Time
	seats []*member
	host  *member
}

// now returns the room's description as of this moment.
func (s *status) now() wire.Info {
	info := s.info
	if !s.until.IsZero() {
		info.LeftMS = max(1, int(time.Until(s.until).Milliseconds()))
	}
	return info
}

type round struct {
	start  protocol.Start
	hidden bool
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

// describe returns a room in which nothing has happened yet.
func describe(id, kind string, variant *rules.Variant) wire.Info {
	info := wire.Info{
		ID: id, Kind: kind, Game: variant.Game, TickMS: int(variant.Spec.Period().Milliseconds()), Phase: wire.PhaseWaiting,
		Seats: []wire.Seat{}, MinSeats: variant.Players, Bots: []string{}, Results: []wire.Result{},
	}
	if kind == wire.KindOpen {
		info.DropIn, info.MinSeats = variant.Spec.DropIn, variant.Spec.MinSeats
	}
	if info.DropIn {
		info.MinSeats = 1
	}
	return info
}

// setResults describes the end of a round.
func setResults(info *wire.Info, seats []wire.Seat, result *arena.Result) {
	info.Phase, info.RoundMS, info.Results = wire.PhaseResults, result.Ticks*info.TickMS, []wire.Result{}
	for seat, standing := range result.Standings {
		if standing.Rank > 0 {
			info.Results = append(info.Results, wire.Result{Name: seats[seat].Name, Seat: seat, Rank: standing.Rank, Score: standing.Score})
		}
	}
	slices.SortStableFunc(info.Results, func(a, b wire.Result) int { return a.Rank - b.Rank })
}

// setPhase describes a round that is under way.
func setPhase(info *wire.Info, phase string) {
	info.Phase, info.Notice, info.Results, info.RoundMS, info.Replay = phase, "", []wire.Result{}, 0, ""
}
