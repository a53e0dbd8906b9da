package room

import (
	"cmp"
	"slices"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/room/wire"
)

// defaultTick paces a game that names no tick of its own.
const defaultTick = 250 * time.Millisecond

// scene is all that a room shows at one moment. Nothing that it points to ever changes,
// so any goroutine can bring a client up to date by sending the parts that differ from
// what it has. Nothing is queued: a slow client just gets fewer scenes.
type scene struct {
	// version rises with each change.
	version int
	status  *status
	// round is nil until there has been one.
	round *round
	// cast is who plays the round, by seat. It is nil where no person does.
	cast  []*member
	frame *frame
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

// encoded is one message in each encoding. It is nil in one that nobody wanted.
type encoded [2][]byte

// encodings are those in which a message is wanted.
type encodings [2]bool

// frame is one tick, encoded once for all who see the same.
type frame struct {
	public encoded
	// private is by seat, in a game with hidden information.
	private []encoded
}

// camera turns positions into frames. It belongs to the goroutine that steps the game.
type camera struct {
	message wire.Frame
	scratch []byte
}

func (c *camera) shoot(sim rules.Sim, events []rules.Event, now *scene, wanted encodings) *frame {
	c.message.Type, c.message.Tick = wire.TypeFrame, sim.Tick()
	c.message.Events = slices.Grow(c.message.Events[:0], 1)
	c.message.Acks = slices.Grow(c.message.Acks[:0], 1)
	for seat := range now.round.start.Players {
		played := 0
		if person := now.person(seat); person != nil && !now.round.hidden {
			played = person.Played()
		}
		c.message.Acks = append(c.message.Acks, played)
	}
	if !now.round.hidden {
		for _, event := range events {
			c.message.Events = append(c.message.Events, wire.Event(event))
		}
		return &frame{public: c.encode(sim, rules.Public, wanted)}
	}
	shot := &frame{public: c.encode(sim, rules.Public, wanted), private: make([]encoded, len(c.message.Acks))}
	for seat := range shot.private {
		if person := now.person(seat); person != nil {
			// Even that somebody has moved may be a secret.
			c.message.Acks[seat] = person.Played()
			shot.private[seat] = c.encode(sim, seat, wanted)
			c.message.Acks[seat] = 0
		}
	}
	return shot
}

func (c *camera) encode(sim rules.Sim, seat int, wanted encodings) (message encoded) {
	for i := range wanted {
		if encoding := rules.Encoding(i); wanted[i] {
			c.message.View = sim.AppendView(c.message.View[:0], seat, encoding)
			c.scratch = encoding.Append(c.scratch[:0], &c.message)
			message[i] = slices.Clone(c.scratch)
		}
	}
	return message
}

func (s *scene) person(seat int) *arena.Person {
	if seat >= len(s.cast) || s.cast[seat] == nil {
		return nil
	}
	return s.cast[seat].person.Load()
}

func tickOf(variant *rules.Variant) time.Duration { return cmp.Or(variant.Spec.Tick, defaultTick) }

// describe returns a room in which nothing has happened yet.
func describe(id, kind string, variant *rules.Variant) wire.Info {
	info := wire.Info{
		ID: id, Kind: kind, Game: variant.Game, TickMS: int(tickOf(variant).Milliseconds()), Phase: wire.PhaseWaiting,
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
