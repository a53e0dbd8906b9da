package room

import (
	"cmp"
	"slices"
	"sync"

	"github.com/botarena/botarena/internal/delta"
	"github.com/botarena/botarena/internal/playback"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/room/wire"
)

// encoded is the frame that some viewers see.
type encoded struct {
	// whole holds it in each encoding, and is empty in one that nobody wanted.
	whole [2][]byte
	// deltas follows the JSON. A frame is added when it is first asked for, and pushed says that it has been.
	deltas delta.Stream
	pushed bool
}

// encodings are those in which a message is wanted.
type encodings [2]bool

// frame is a round's newest tick, encoded once for all who see the same. The next tick is written over it.
type frame struct {
	mu     sync.Mutex
	tick   int
	public encoded
	// private is what each person sees in a game with hidden information or a picture.
	private map[*member]*encoded
}

// frameReader is what one connection has had of a round's frames.
type frameReader struct {
	// next is the lowest tick that is news to it.
	next     int
	position delta.Position
}

// appendFor appends the frame in a connection's form, unless it has had it. It is copied,
// so that the match never waits for a write.
func (f *frame) appendFor(dst []byte, conn *socket.Conn, viewer *member, reader *frameReader) []byte {
	f.mu.Lock()
	defer f.mu.Unlock()
	seen := cmp.Or(f.private[viewer], &f.public)
	whole := seen.whole[conn.Encoding()]
	if f.tick < reader.next || len(whole) == 0 {
		return dst
	}
	reader.next = f.tick + 1
	if !conn.Deltas() {
		return append(dst, whole...)
	}
	if !seen.pushed {
		seen.deltas.Push(whole)
		seen.pushed = true
	}
	return seen.deltas.AppendSince(dst, &reader.position)
}

// frameEncoder turns positions into frames. It belongs to the goroutine that steps the game.
type frameEncoder struct {
	message wire.Frame
}

func (c *frameEncoder) encodeFrame(sim rules.Sim, events []rules.Event, now *snapshot, wanted encodings) *frame {
	f := now.frame
	if f == nil {
		f = new(frame)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	m, seats := &c.message, now.round.start.Players
	f.tick, m.Type, m.Tick = sim.Tick(), wire.TypeFrame, sim.Tick()
	// Grown, since an empty list must not be null.
	m.Events, m.Acks = slices.Grow(m.Events[:0], 1), slices.Grow(m.Acks[:0], seats)[:seats]
	clear(m.Acks)
	if !now.round.hidden {
		for seat, person := range now.people {
			m.Acks[seat] = person.Played()
		}
		for _, event := range events {
			m.Events = append(m.Events, wire.Event(event))
		}
	}
	c.encode(&f.public, sim, now.round, rules.Public, wanted)
	before := f.private
	f.private = nil
	if now.round.hidden || len(m.Picture) > 0 || wanted != (encodings{}) && hasOwnPicture(sim, now) {
		f.private = c.encodePrivate(before, sim, now, wanted)
	}
	return f
}

// hasOwnPicture says whether the game draws a picture for any person's seat, as it may without one for spectators.
func hasOwnPicture(sim rules.Sim, now *snapshot) bool {
	for seat := range now.people {
		if picture, err := sim.Picture(seat); picture != nil || err != nil {
			return true
		}
	}
	return false
}

// encodePrivate adds only a person's own ack: even that somebody has moved may be a secret.
func (c *frameEncoder) encodePrivate(before map[*member]*encoded, sim rules.Sim, now *snapshot, wanted encodings) map[*member]*encoded {
	private := map[*member]*encoded{}
	for seat, person := range now.people {
		own, public := before[now.lineup[seat]], c.message.Acks[seat]
		if own == nil {
			own = new(encoded)
		}
		private[now.lineup[seat]], c.message.Acks[seat] = own, person.Played()
		c.encode(own, sim, now.round, seat, wanted)
		c.message.Acks[seat] = public
	}
	return private
}

func (c *frameEncoder) encode(dst *encoded, sim rules.Sim, round *round, observer int, wanted encodings) {
	m, viewer := &c.message, observer
	if !round.hidden {
		viewer = rules.Public
	}
	m.Picture, m.Acting = m.Picture[:0], m.Acting[:0]
	if wanted != (encodings{}) {
		m.Picture = playback.AppendPicture(m.Picture, sim, observer)
	}
	if round.turns && !sim.Over() {
		m.Acting = slices.AppendSeq(m.Acting, (sim.Acting() & round.turnsShownTo(observer)).All())
	}
	dst.pushed = false
	for i := range dst.whole {
		dst.whole[i] = dst.whole[i][:0]
		if wanted[i] {
			encoding := rules.Encoding(i)
			m.View = sim.AppendView(m.View[:0], viewer, encoding)
			dst.whole[i] = encoding.Append(dst.whole[i], m)
		}
	}
}
