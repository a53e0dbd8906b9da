// Package room is where people play and watch: rooms that visitors make, the live room
// of each running tournament, and the place of each person who is entered in one. All
// three speak the protocol of package wire.
package room

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/quota"
	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/room/wire"
)

// Options set up a [Hub]. Zero fields take their defaults.
type Options struct {
	// Games are those that rooms can be made for.
	Games []rules.Ruleset
	// URL is the site's root as others reach it, such as "http://127.0.0.1:7070/".
	// Invitations begin with it.
	URL string
	// Paced makes each match of a run wait for a viewer, and play at a speed to watch.
	Paced bool
	// EndsWithRun says that the site closes as soon as its run is over, so a room's last message has no links to it.
	EndsWithRun bool
	// MaxRooms defaults to 1,000, and MaxConnections to 10,000. One address may have half of each.
	MaxRooms, MaxConnections int
	Timing                   Timing
}

// Timing is how long a room waits for things.
type Timing struct {
	// Countdown comes before a round, and defaults to 3 s.
	Countdown time.Duration
	// Pause shows a round's results, and defaults to 4 s.
	Pause time.Duration
	// Turn is a person's time for a move in a game of turns, unless bots have longer. It defaults to 1 min.
	Turn time.Duration
	// Away is how long a seat is kept for one who lost their connection. It defaults to 15 s.
	Away time.Duration
	// Empty is how long a room lasts with nobody in it, and defaults to 2 min.
	Empty time.Duration
	// Stuck is how long a client may read nothing before it is closed, and defaults to 10 s.
	Stuck time.Duration
	// Request is how long a visitor has to send "hello" on a socket or, on a site, the
	// body of a request. It defaults to [DefaultRequest].
	Request time.Duration
}

// DefaultRequest is the default of [Timing].Request.
const DefaultRequest = 10 * time.Second

func (o Options) withDefaults() Options {
	o.MaxRooms = cmp.Or(o.MaxRooms, 1000)
	o.MaxConnections = cmp.Or(o.MaxConnections, 10_000)
	o.Timing.Countdown = cmp.Or(o.Timing.Countdown, 3*time.Second)
	o.Timing.Pause = cmp.Or(o.Timing.Pause, 4*time.Second)
	o.Timing.Turn = cmp.Or(o.Timing.Turn, time.Minute)
	o.Timing.Away = cmp.Or(o.Timing.Away, 15*time.Second)
	o.Timing.Empty = cmp.Or(o.Timing.Empty, 2*time.Minute)
	o.Timing.Stuck = cmp.Or(o.Timing.Stuck, 10*time.Second)
	o.Timing.Request = cmp.Or(o.Timing.Request, DefaultRequest)
	return o
}

// pace returns the speed of a match that people play or watch.
func (t Timing) pace(match *arena.Match) arena.Pace {
	spec := match.Variant.Spec
	pace := arena.Pace{Period: spec.Period(), Countdown: t.Countdown}
	if spec.Turns() {
		pace.Turn = max(t.Turn, match.Limits.Move)
	}
	return pace
}

// Hub holds a site's rooms. It is a runner.Host.
type Hub struct {
	// Ledger, if set before the first run, gives rooms the standings and the links to replays.
	Ledger *leaderboard.Ledger

	// ctx ends when the hub stops.
	ctx               context.Context
	cancel            context.CancelFunc
	options           Options
	games             []*game
	offered           []wire.Game
	gate              socket.Gate
	made, connections quota.Quota
	tasks             sync.WaitGroup
	// buffers are for the messages that are written to clients.
	buffers sync.Pool
	// opening is held while a run is set up.
	opening sync.Mutex

	mu sync.RWMutex
	// rooms is nil once the hub has stopped.
	rooms map[string]*room
	// runs are found by the variant, which is a run's own and outlasts changes to its plan.
	runs map[*rules.Variant]*hostedRun
	// finished has the last status of the latest rooms whose tournaments are over, oldest first.
	finished []wire.Info
	// serial counts the rooms opened.
	serial int
}

// room is a broadcaster, and the rules by which its members play.
type room struct {
	id     string
	serial int
	*broadcaster
	controller controller

	closing     sync.Once
	closeCode   int
	closeReason string
}

// controller is what differs between the kinds of room. For one client, its methods are
// called one at a time: enter, handle for each request, and leave.
type controller interface {
	enter(c *client, hello *wire.Request)
	// handle returns a refusal in words for the client.
	handle(c *client, request *wire.Request) error
	leave(c *client)
	// close stops all that the room has started.
	close(code int, reason string)
}

// NewHub returns a hub with no rooms. It must be stopped.
func NewHub(options Options) *Hub {
	options = options.withDefaults()
	ctx, cancel := context.WithCancel(context.Background())
	h := &Hub{
		ctx: ctx, cancel: cancel,
		options: options, offered: []wire.Game{},
		made:        quota.Quota{What: "rooms", Limit: options.MaxRooms},
		connections: quota.Quota{What: "connections", Limit: options.MaxConnections},
		buffers:     sync.Pool{New: func() any { return new([]byte) }},
		rooms:       map[string]*room{}, runs: map[*rules.Variant]*hostedRun{},
	}
	for _, ruleset := range options.Games {
		g := &game{ruleset: ruleset, Info: ruleset.Info()}
		h.games, h.offered = append(h.games, g), append(h.offered, g.describe())
	}
	return h
}

// Register adds the routes of rooms and of connecting bots.
func (h *Hub) Register(routes *http.ServeMux) {
	routes.Handle("GET /api/rooms", api(h.serveLobby))
	routes.Handle("POST /api/rooms", api(h.serveCreate))
	routes.Handle("GET /api/rooms/{id}", api(h.serveInfo))
	routes.Handle("GET /api/rooms/{id}/socket", api(h.serveSocket))
	routes.Handle("GET /api/rooms/{id}/bot", api(h.serveBot))
	routes.Handle("GET /bot/{token}", &h.gate)
}

const stopping = "the server is stopping"

// Stop closes every room, tells each client why, and waits for all that the hub started.
// Runs that it hosts should have ended first.
func (h *Hub) Stop() {
	h.cancel()
	h.mu.Lock()
	rooms := h.rooms
	h.rooms = nil
	h.mu.Unlock()
	for _, r := range rooms {
		r.close(socket.CloseStopping, stopping)
	}
	h.tasks.Wait()
}

// spawn runs a task that Stop waits for, and says whether it was in time to.
func (h *Hub) spawn(task func()) bool {
	h.mu.RLock()
	defer h.mu.RUnlock()
	if h.rooms != nil {
		h.tasks.Go(task)
	}
	return h.rooms != nil
}

func (h *Hub) add(r *room) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.rooms == nil {
		return refusal.New(http.StatusServiceUnavailable, "", stopping)
	}
	if h.rooms[r.id] != nil {
		return refusal.New(http.StatusConflict, "", "%s is already open on this site", r.info().Title)
	}
	h.finished = slices.DeleteFunc(h.finished, func(info wire.Info) bool { return info.ID == r.id })
	h.serial++
	h.rooms[r.id], r.serial = r, h.serial
	return nil
}

func (h *Hub) remove(r *room, code int, reason string) {
	h.mu.Lock()
	if h.rooms[r.id] == r {
		delete(h.rooms, r.id)
	}
	h.mu.Unlock()
	r.close(code, reason)
}

// maxFinished is how many rooms are remembered after their tournaments.
const maxFinished = 1000

// remember keeps a room's last status for those who follow its link later.
func (h *Hub) remember(info wire.Info) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.finished = append(h.finished[max(0, len(h.finished)+1-maxFinished):], info)
}

func (h *Hub) findFinished(id string) (wire.Info, bool) {
	h.mu.RLock()
	defer h.mu.RUnlock()
	for _, info := range h.finished {
		if info.ID == id {
			return info, true
		}
	}
	return wire.Info{}, false
}

// close tells clients the first reason given, since stopping the controller can bring a second.
func (r *room) close(code int, reason string) {
	r.closing.Do(func() { r.closeCode, r.closeReason = code, reason })
	r.controller.close(r.closeCode, r.closeReason)
	r.dismiss(r.closeCode, r.closeReason)
}

func (h *Hub) find(id string) *room {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return h.rooms[id]
}

// Room says how a room stands, if there is one with that ID.
func (h *Hub) Room(id string) (wire.Info, bool) {
	if r := h.find(id); r != nil {
		return r.info(), true
	}
	return wire.Info{}, false
}
