package room

import (
	"slices"
	"sync"

	"github.com/botarena/botarena/internal/playback"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/room/wire"
)

// encoded is one message in each encoding. It is empty in one that nobody wanted.
type encoded [2][]byte

// encodings are those in which a message is wanted.
type encodings [2]bool

// frame is a round's newest tick, encoded once for all who see the same. The next tick
// is written over it, unless somebody is reading it just then.
type frame struct {
	mu     sync.RWMutex
	tick   int
	public encoded
	// private is what each person sees in a game with hidden information or a picture.
	private map[*member]*encoded
}

// writeTo sends the frame unless it is no newer than the tick sent, and returns the newest sent.
func (f *frame) writeTo(conn *socket.Conn, viewer *member, sent int) int {
	f.mu.RLock()
	defer f.mu.RUnlock()
	message := f.public[conn.Encoding()]
	if own := f.private[viewer]; own != nil {
		message = own[conn.Encoding()]
	}
	if f.tick <= sent || len(message) == 0 {
		return sent
	}
	_ = conn.Write(message)
	return f.tick
}

// frameEncoder turns positions into frames. It belongs to the goroutine that steps the game.
type frameEncoder struct {
	message wire.Frame
}

func (c *frameEncoder) encodeFrame(sim rules.Sim, events []rules.Event, now *snapshot, wanted encodings) *frame {
	f := now.frame
	reusable := f != nil && f.mu.TryLock()
	if !reusable {
		f = new(frame)
		f.mu.Lock()
	}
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
	f.private = nil
	if now.round.hidden || len(m.Picture) > 0 {
		f.private = c.encodePrivate(sim, now, wanted)
	}
	return f
}

// encodePrivate adds only a person's own ack: even that somebody has moved may be a secret.
func (c *frameEncoder) encodePrivate(sim rules.Sim, now *snapshot, wanted encodings) map[*member]*encoded {
	private := map[*member]*encoded{}
	for seat, person := range now.people {
		own, public := new(encoded), c.message.Acks[seat]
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
	for i := range dst {
		dst[i] = dst[i][:0]
		if wanted[i] {
			encoding := rules.Encoding(i)
			m.View = sim.AppendView(m.View[:0], viewer, encoding)
			dst[i] = encoding.Append(dst[i], m)
		}
	}
}
