package room

import (
	"slices"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/room/wire"
)

// status is how a room stands. Every kind of room goes through the phases of a round with its methods.
type status struct {
	info wire.Info
	// until is when the phase ends, if it ends by the clock.
	until time.Time
	// seats has nil where no member sits.
	seats []*member
	host  *member
}

// describe returns a room in which nothing has happened yet.
func describe(id, kind string, variant *rules.Variant) wire.Info {
	info := wire.Info{
		ID: id, Kind: kind, Game: variant.Game, TickMS: int(variant.Spec.Period().Milliseconds()), Phase: wire.PhaseWaiting,
		Turns: variant.Spec.Turns(),
		Seats: []wire.Seat{}, MinSeats: variant.Players, Bots: []string{}, Results: []wire.Result{}, Teams: int(variant.Spec.Teams),
	}
	if kind == wire.KindOpen {
		info.DropIn, info.MinSeats = variant.Spec.DropIn, variant.Spec.Seatings()[0]
	}
	if info.DropIn {
		info.MinSeats = 1
	}
	return info
}

// now returns the room's description as of this moment.
func (s *status) now() wire.Info {
	info := s.info
	if !s.until.IsZero() {
		info.LeftMS = max(1, int(time.Until(s.until).Milliseconds()))
	}
	return info
}

// enterPhase begins a phase that ends after length, or that has no set end if that is 0.
func (s *status) enterPhase(phase string, length time.Duration) {
	s.info.Phase, s.info.Notice, s.until = phase, "", time.Time{}
	if length > 0 {
		s.until = time.Now().Add(length)
	}
}

// wait keeps the last results.
func (s *status) wait(notice string) {
	s.enterPhase(wire.PhaseWaiting, 0)
	s.info.Notice = notice
}

// advance follows a round to a tick, and is needed only up to tick 1. It is called before the
// round too. The countdown starts again at tick 0, since the bots may have been slow to get ready.
func (s *status) advance(tick int, countdown time.Duration) {
	s.info.Results, s.info.RoundMS, s.info.Replay = []wire.Result{}, 0, ""
	if tick == 0 && countdown > 0 {
		s.enterPhase(wire.PhaseCountdown, countdown)
	} else {
		s.enterPhase(wire.PhasePlaying, 0)
	}
}

// showResults ends a round.
func (s *status) showResults(seats []wire.Seat, result *arena.Result, pause time.Duration) {
	s.enterPhase(wire.PhaseResults, pause)
	results := []wire.Result{}
	for seat, standing := range result.Standings {
		if standing.Rank > 0 {
			results = append(results, wire.Result{Name: seats[seat].Name, Seat: seat, Rank: standing.Rank, Score: standing.Score})
		}
	}
	slices.SortStableFunc(results, func(a, b wire.Result) int { return a.Rank - b.Rank })
	s.info.Results = results
	if !s.info.Turns {
		s.info.RoundMS = result.Ticks * s.info.TickMS
	}
}
