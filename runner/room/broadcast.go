package room

import (
	"slices"
	"sync"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/room/wire"
)

const (
	// In a room with more clients than crowd, the number of watchers is announced only
	// every countEvery, since each announcement goes to all of them.
	crowd      = 32
	countEvery = time.Second
)

// broadcaster is a room's connections, and the snapshot that they are shown. The players of
// the round are written to by whoever changes the snapshot. Everybody else is served by a
// goroutine that lives while there is something to send, so a crowd cannot slow a match.
type broadcaster struct {
	hub *Hub
	// proto says that the game has a protobuf form.
	proto   bool
	encoder frameEncoder

	mu       sync.Mutex
	snapshot snapshot
	// These two are replaced, never changed, so they can be read without the lock.
	clients, players []*client
	// pending have yet to say hello.
	pending map[*client]bool
	// listeners counts the clients of each encoding.
	listeners [2]int
	// serving says that the goroutine is running, and counting that a count is due.
	serving, counting bool
	// closeMessage is set once the room has closed.
	closeMessage *closeMessage
}

type closeMessage struct {
	code   int
	reason string
}

func newRoom(hub *Hub, info wire.Info, variant *rules.Variant, controller controller) *room {
	b := &broadcaster{hub: hub, proto: variant.Proto, snapshot: snapshot{status: &status{info: info}}, pending: map[*client]bool{}}
	return &room{id: info.ID, broadcaster: b, controller: controller}
}

func (b *broadcaster) current() snapshot {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.snapshot
}

func (b *broadcaster) info() wire.Info { return b.current().status.now() }

// show changes the snapshot, and has everybody brought up to date.
func (b *broadcaster) show(change func(*snapshot)) {
	b.mu.Lock()
	change(&b.snapshot)
	b.snapshot.version++
	now, players := b.snapshot, b.players
	if len(b.clients) > len(players) && !b.serving {
		b.serving = b.hub.spawn(b.serveAll)
	}
	b.mu.Unlock()
	for _, c := range players {
		c.catchUp(&now)
	}
}

func (b *broadcaster) serveAll() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for served := -1; served != b.snapshot.version; {
		now, clients := b.snapshot, b.clients
		b.mu.Unlock()
		for _, c := range clients {
			c.catchUp(&now)
		}
		served = now.version
		b.mu.Lock()
	}
	b.serving = false
}

// announce shows how the room stands. It keeps next, and fills in the watchers.
func (b *broadcaster) announce(next status) {
	b.show(func(*snapshot) { b.setStatus(next) })
}

func (b *broadcaster) setStatus(next status) {
	next.info.Watchers = 0
	for _, c := range b.clients {
		if seatOf(c.member.Load(), next.seats) == wire.NoSeat {
			next.info.Watchers++
		}
	}
	b.snapshot.status = &next
}

// recount announces the number of watchers, at once or soon.
func (b *broadcaster) recount() {
	count := func() {
		b.show(func(s *snapshot) {
			b.counting = false
			b.setStatus(*s.status)
		})
	}
	b.mu.Lock()
	few := len(b.clients) <= crowd
	if !few && !b.counting {
		b.counting = true
		time.AfterFunc(countEvery, count)
	}
	b.mu.Unlock()
	if few {
		count()
	}
}

// begin opens a round. Its first frame is to follow.
func (b *broadcaster) begin(match *arena.Match, lineup []*member) {
	variant := match.Variant
	next := &round{hidden: variant.Spec.Hidden, turns: variant.Spec.Turns(), start: protocol.Start{
		Type: protocol.TypeStart, Match: match.ID, Game: variant.Game, Players: variant.Players,
		Config: variant.Config, MoveMS: variant.Spec.Period().Milliseconds(),
	}}
	b.show(func(s *snapshot) {
		s.round, s.frame, s.clocks, s.end = next, nil, nil, nil
		b.setLineup(lineup)
	})
}

// changeLineup says who now plays the round.
func (b *broadcaster) changeLineup(lineup []*member) { b.show(func(*snapshot) { b.setLineup(lineup) }) }

func (b *broadcaster) setLineup(lineup []*member) {
	b.snapshot.lineup, b.players = slices.Clone(lineup), nil
	for _, c := range b.clients {
		if seatOf(c.member.Load(), lineup) != wire.NoSeat {
			b.players = append(b.players, c)
		}
	}
}

// showFrame shows a position. One goroutine at a time may call it.
func (b *broadcaster) showFrame(sim rules.Sim, events []rules.Event) {
	b.mu.Lock()
	now := b.snapshot
	// The first, the last and a turn's stay up for a while, so a newcomer cannot wait for the next.
	lasting := now.frame == nil || sim.Over() || now.round.turns
	wanted := encodings{lasting || b.listeners[rules.JSON] > 0, lasting && b.proto || b.listeners[rules.Proto] > 0}
	b.mu.Unlock()
	next := b.encoder.encodeFrame(sim, events, &now, wanted)
	b.show(func(s *snapshot) { s.frame, s.clocks = next, nil })
}

// finish ends the round. It has no result if it was abandoned.
func (b *broadcaster) finish(result *arena.Result) {
	end := &protocol.End{Type: protocol.TypeEnd, Ranks: []int{}}
	if result != nil {
		for _, standing := range result.Standings {
			end.Ranks = append(end.Ranks, standing.Rank)
		}
	}
	b.show(func(s *snapshot) { s.end, s.clocks = end, nil })
}

// register notes a new connection, so that it is told if the room closes.
func (b *broadcaster) register(c *client) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pending[c] = true
	if b.closeMessage != nil {
		c.shut(b.closeMessage.code, b.closeMessage.reason)
	}
}

// admit starts to show the snapshot to a client that has its place in the room.
func (b *broadcaster) admit(c *client) {
	b.mu.Lock()
	delete(b.pending, c)
	b.clients = append(slices.Clip(b.clients), c)
	b.listeners[c.encoding]++
	if seatOf(c.member.Load(), b.snapshot.lineup) != wire.NoSeat {
		b.setLineup(b.snapshot.lineup)
	}
	b.mu.Unlock()
	b.recount()
	c.refresh()
}

func (b *broadcaster) unregister(c *client) {
	b.mu.Lock()
	admitted := !b.pending[c]
	delete(b.pending, c)
	if admitted {
		gone := func(other *client) bool { return other == c }
		b.clients, b.players = slices.DeleteFunc(slices.Clone(b.clients), gone), slices.DeleteFunc(slices.Clone(b.players), gone)
		b.listeners[c.encoding]--
	}
	b.mu.Unlock()
	if admitted {
		b.recount()
	}
}

// dismiss shows everybody the last snapshot, and closes their connections.
func (b *broadcaster) dismiss(code int, reason string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closeMessage = &closeMessage{code, reason}
	for _, c := range b.clients {
		c.catchUp(&b.snapshot)
		c.shut(code, reason)
	}
	for c := range b.pending {
		c.shut(code, reason)
	}
}

func seatOf(m *member, seats []*member) int {
	if m == nil {
		return wire.NoSeat
	}
	return slices.Index(seats, m)
}
