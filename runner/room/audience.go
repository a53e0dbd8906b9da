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

// audience is a room's connections, and the scene that they are shown. The players of
// the round are written to by whoever changes the scene. Everybody else is served by a
// goroutine that lives while there is something to send, so a crowd cannot slow a match.
type audience struct {
	hub *Hub
	// proto says that the game has a protobuf form.
	proto  bool
	camera camera

	mu    sync.Mutex
	scene scene
	// These two are replaced, never changed, so they can be read without the lock.
	clients, players []*client
	// callers have yet to say hello.
	callers map[*client]bool
	// listeners counts the clients of each encoding.
	listeners [2]int
	// serving says that the goroutine is running, and counting that a count is due.
	serving, counting bool
	// farewell is set once the room has closed.
	farewell *farewell
}

type farewell struct {
	code   int
	reason string
}

func newRoom(hub *Hub, info wire.Info, variant *rules.Variant, keeper keeper) *room {
	a := &audience{hub: hub, proto: variant.Proto, scene: scene{status: &status{info: info}}, callers: map[*client]bool{}}
	return &room{id: info.ID, audience: a, keeper: keeper}
}

func (a *audience) current() scene {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.scene
}

func (a *audience) info() wire.Info { return a.current().status.now() }

// show changes the scene, and has everybody brought up to date.
func (a *audience) show(change func(*scene)) {
	a.mu.Lock()
	change(&a.scene)
	a.scene.version++
	now, players := a.scene, a.players
	if len(a.clients) > len(players) && !a.serving {
		a.serving = a.hub.spawn(a.serveAll)
	}
	a.mu.Unlock()
	for _, c := range players {
		c.catchUp(&now)
	}
}

func (a *audience) serveAll() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for served := -1; served != a.scene.version; {
		now, clients := a.scene, a.clients
		a.mu.Unlock()
		for _, c := range clients {
			c.catchUp(&now)
		}
		served = now.version
		a.mu.Lock()
	}
	a.serving = false
}

// announce shows how the room stands. It keeps next, and fills in the watchers.
func (a *audience) announce(next status) {
	a.show(func(*scene) { a.setStatus(next) })
}

func (a *audience) setStatus(next status) {
	next.info.Watchers = 0
	for _, c := range a.clients {
		if seatOf(c.member.Load(), next.seats) == wire.NoSeat {
			next.info.Watchers++
		}
	}
	a.scene.status = &next
}

// recount announces the number of watchers, at once or soon.
func (a *audience) recount() {
	count := func() {
		a.show(func(s *scene) {
			a.counting = false
			a.setStatus(*s.status)
		})
	}
	a.mu.Lock()
	few := len(a.clients) <= crowd
	if !few && !a.counting {
		a.counting = true
		time.AfterFunc(countEvery, count)
	}
	a.mu.Unlock()
	if few {
		count()
	}
}

// begin opens a round. Its first frame is to follow.
func (a *audience) begin(match *arena.Match, cast []*member) {
	variant := match.Variant
	next := &round{hidden: variant.Spec.Hidden, start: protocol.Start{
		Type: protocol.TypeStart, Match: match.ID, Game: variant.Game, Players: variant.Players,
		Config: variant.Config, MoveMS: tickOf(variant).Milliseconds(),
	}}
	a.show(func(s *scene) {
		s.round, s.frame, s.end = next, nil, nil
		a.setCast(cast)
	})
}

// recast says who now plays the round.
func (a *audience) recast(cast []*member) { a.show(func(*scene) { a.setCast(cast) }) }

func (a *audience) setCast(cast []*member) {
	a.scene.cast, a.players = slices.Clone(cast), nil
	for _, c := range a.clients {
		if seatOf(c.member.Load(), cast) != wire.NoSeat {
			a.players = append(a.players, c)
		}
	}
}

// film shows a position. One goroutine at a time may call it.
func (a *audience) film(sim rules.Sim, events []rules.Event) {
	// The first and last stay up for a while, so a newcomer cannot wait for the next.
	lasting := sim.Tick() == 0 || sim.Over()
	a.mu.Lock()
	now := a.scene
	wanted := encodings{lasting || a.listeners[rules.JSON] > 0, lasting && a.proto || a.listeners[rules.Proto] > 0}
	a.mu.Unlock()
	shot := a.camera.shoot(sim, events, &now, wanted)
	a.show(func(s *scene) { s.frame = shot })
}

// finish ends the round. It has no result if it was abandoned.
func (a *audience) finish(result *arena.Result) {
	end := &protocol.End{Type: protocol.TypeEnd, Ranks: []int{}}
	if result != nil {
		for _, standing := range result.Standings {
			end.Ranks = append(end.Ranks, standing.Rank)
		}
	}
	a.show(func(s *scene) { s.end = end })
}

// call notes a new connection, so that it is told if the room closes.
func (a *audience) call(c *client) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.callers[c] = true
	if a.farewell != nil {
		c.shut(a.farewell.code, a.farewell.reason)
	}
}

// admit starts to show the scene to a client that has its place in the room.
func (a *audience) admit(c *client) {
	a.mu.Lock()
	delete(a.callers, c)
	a.clients = append(slices.Clip(a.clients), c)
	a.listeners[c.encoding]++
	if seatOf(c.member.Load(), a.scene.cast) != wire.NoSeat {
		a.setCast(a.scene.cast)
	}
	a.mu.Unlock()
	a.recount()
	c.refresh()
}

func (a *audience) part(c *client) {
	a.mu.Lock()
	admitted := !a.callers[c]
	delete(a.callers, c)
	if admitted {
		gone := func(other *client) bool { return other == c }
		a.clients, a.players = slices.DeleteFunc(slices.Clone(a.clients), gone), slices.DeleteFunc(slices.Clone(a.players), gone)
		a.listeners[c.encoding]--
	}
	a.mu.Unlock()
	if admitted {
		a.recount()
	}
}

// dismiss shows everybody the last scene, and closes their connections.
func (a *audience) dismiss(code int, reason string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.farewell = &farewell{code, reason}
	for _, c := range a.clients {
		c.catchUp(&a.scene)
		c.shut(code, reason)
	}
	for c := range a.callers {
		c.shut(code, reason)
	}
}

func seatOf(m *member, seats []*member) int {
	if m == nil {
		return wire.NoSeat
	}
	return slices.Index(seats, m)
}
