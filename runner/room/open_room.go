package room

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/refusal"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/room/wire"
)

// keptPlaces is how many places at the head of the queue are kept for people who lose their connection.
const keptPlaces = 256

// openRoom is a room that a visitor made: who sits where, who waits, and who is host.
type openRoom struct {
	hub  *Hub
	room *room
	game *game
	// position, if set, is the variant of every round, which begins at firstTick of a stored match.
	position  *rules.Variant
	firstTick int
	// release gives the room back to its maker's quota.
	release func()

	mu sync.Mutex
	status
	queue []*member
	// keyed are the people who can come back.
	keyed map[[sha256.Size]byte]*member
	// present counts the connections of people and bots.
	present int
	// playing is nil between rounds.
	playing *openRound
	rounds  int
	// pause ends the results, and expiry closes a room that is empty.
	pause, expiry *time.Timer
	// stalled keeps a round that failed from starting again by itself.
	stalled, closed bool
}

func newOpenRoom(hub *Hub, game *game, variant *rules.Variant, info wire.Info) *openRoom {
	o := &openRoom{hub: hub, game: game, status: status{info: info, seats: make([]*member, variant.Players)}, keyed: map[[sha256.Size]byte]*member{}}
	o.room = newRoom(hub, info, variant, o)
	return o
}

// change applies a change under the lock, and then settles the room.
func (o *openRoom) change(apply func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	apply()
	o.settle()
}

// settle fills seats, picks a host, starts or stops a round as needed, and announces the status.
func (o *openRoom) settle() {
	if o.closed {
		return
	}
	o.seatQueue()
	if o.host == nil {
		line := slices.Concat(o.seats, o.queue)
		if i := slices.IndexFunc(line, func(m *member) bool { return m != nil && m.kind == wire.SeatPerson }); i >= 0 {
			o.host = line[i]
		}
	}
	if o.present == 0 && o.host == nil {
		o.abandon()
	} else if o.info.Phase == wire.PhaseWaiting && o.filled() == len(o.seats) && o.present > 0 && !o.stalled {
		o.startRound()
	}
	o.announce()
}

// seatQueue gives the free seats to those who wait. Somebody who is away keeps their place in line.
func (o *openRoom) seatQueue() {
	for {
		next := slices.IndexFunc(o.queue, func(m *member) bool { return !m.away() })
		seat := o.freeSeat()
		if next < 0 || seat < 0 {
			return
		}
		o.sit(o.queue[next], seat)
	}
}

// abandon stops playing to nobody, and closes the room unless somebody comes.
func (o *openRoom) abandon() {
	if o.playing != nil {
		o.playing.cancel()
	}
	if o.expiry != nil {
		return
	}
	o.after(&o.expiry, o.hub.options.Timing.Empty, func() {
		o.closed = true
		o.hub.spawn(func() { o.hub.remove(o.room, socket.CloseFinished, "the room was empty, and has closed") })
	})
}

// after runs action as a change, later. Once stop has been called on the timer, it never runs.
func (o *openRoom) after(timer **time.Timer, wait time.Duration, action func()) {
	var set *time.Timer
	set = time.AfterFunc(wait, func() {
		o.change(func() {
			if *timer == set {
				*timer = nil
				action()
			}
		})
	})
	*timer = set
}

func stop(timer **time.Timer) {
	if *timer != nil {
		(*timer).Stop()
		*timer = nil
	}
}

func (o *openRoom) announce() {
	info := o.info
	info.Seats, info.MinSeats = make([]wire.Seat, len(o.seats)), o.needed()
	for i, m := range o.seats {
		switch {
		case m != nil:
			info.Seats[i] = wire.Seat{Kind: m.kind, Name: m.name, Host: m == o.host, Away: m.away(), Ready: true, Wins: m.wins}
		case o.lockedInRound(i):
			// Its piece is still on the board.
			info.Seats[i] = wire.Seat{Kind: wire.SeatEmpty, Name: o.playing.named[i].Name}
		default:
			info.Seats[i].Kind = wire.SeatEmpty
		}
	}
	o.room.announce(status{info: info, until: o.until, seats: slices.Clone(o.seats), host: o.host})
}

func (o *openRoom) filled() (count int) {
	for _, m := range o.seats {
		if m != nil {
			count++
		}
	}
	return count
}

// needed returns how many players the next round needs. Teams must be equal, unless more can drop in.
func (o *openRoom) needed() int {
	if teams := o.info.Teams; teams > 0 && !o.info.DropIn {
		return max(o.info.MinSeats, (o.filled()+teams-1)/teams*teams)
	}
	return o.info.MinSeats
}

// lockedInRound says that a seat belongs to a round which nobody can drop into.
func (o *openRoom) lockedInRound(seat int) bool {
	return o.playing != nil && !o.info.DropIn && seat < len(o.playing.lineup)
}

// freeSeat returns the first seat that can be taken, or -1.
func (o *openRoom) freeSeat() int {
	for seat, m := range o.seats {
		if m == nil && !o.lockedInRound(seat) {
			return seat
		}
	}
	return -1
}

func (o *openRoom) sit(m *member, seat int) {
	o.dequeue(m)
	m.name = o.distinct(m.name)
	o.seats[seat] = m
	o.dropIn(seat)
}

// seatBot gives a bot a seat, which it never waits for.
func (o *openRoom) seatBot(m *member) error {
	seat := o.freeSeat()
	if seat < 0 {
		return errFull
	}
	o.sit(m, seat)
	return nil
}

// distinct numbers a name that is already in the room.
func (o *openRoom) distinct(name string) string {
	candidate := name
	for n := 2; slices.ContainsFunc(o.seats, func(m *member) bool { return m != nil && strings.EqualFold(m.name, candidate) }); n++ {
		candidate = fmt.Sprintf("%s %d", name, n)
	}
	return candidate
}

func (o *openRoom) enqueue(m *member) {
	if !slices.Contains(o.seats, m) && !slices.Contains(o.queue, m) {
		o.queue = append(o.queue, m)
		m.client.Load().setQueued(true)
	}
}

func (o *openRoom) dequeue(m *member) {
	o.queue = slices.DeleteFunc(o.queue, func(other *member) bool { return other == m })
	if c := m.client.Load(); c != nil {
		c.setQueued(false)
	}
}

// stand takes a member out of its seat or the queue.
func (o *openRoom) stand(m *member) {
	o.dequeue(m)
	if seat := slices.Index(o.seats, m); seat >= 0 {
		o.seats[seat] = nil
		o.dropOut(seat)
	}
}

// forget removes a member for good.
func (o *openRoom) forget(m *member) {
	o.stand(m)
	delete(o.keyed, m.key)
	if o.host == m {
		o.host = nil
	}
}

func (o *openRoom) arrive() {
	o.present++
	stop(&o.expiry)
}

func (o *openRoom) enter(c *client, hello *wire.Request) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.arrive()
	key := sha256.Sum256([]byte(cmp.Or(hello.Key, rand.Text())))
	m, known := o.keyed[key]
	if known && hello.Watch && !m.away() {
		// A second window that only watches leaves the first its seat.
		known, hello.Key, key = false, "", sha256.Sum256([]byte(rand.Text()))
	}
	if !known {
		m = &member{kind: wire.SeatPerson, key: key, name: cmp.Or(oneLine(hello.Name, wire.MaxName), "guest")}
		m.device = sha256.Sum256([]byte(cmp.Or(hello.Device, hello.Key, rand.Text())))
		if hello.Key != "" {
			o.keyed[key] = m
		}
	}
	stop(&m.expiry)
	m.attach(c)
	c.setQueued(slices.Contains(o.queue, m))
	if !hello.Watch {
		o.enqueue(m)
	}
	// One more in a crowd is left for the broadcaster to count.
	if known || o.present <= crowd || o.filled() < len(o.seats) || o.host == nil {
		o.settle()
	}
}

func (o *openRoom) leave(c *client) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.present--
	m := c.member.Load()
	wasCurrent := m.detach(c)
	if !wasCurrent {
		return
	}
	matters := m == o.host || slices.Contains(o.seats, m)
	queued := slices.Contains(o.queue[:min(len(o.queue), keptPlaces)], m)
	if (matters || queued) && o.keyed[m.key] == m && !o.closed {
		o.after(&m.expiry, o.hub.options.Timing.Away, func() { o.forget(m) })
	} else {
		o.forget(m)
	}
	if matters || o.present == 0 {
		o.settle()
	}
}

var errFull = refusal.New(http.StatusConflict, "", "no seat is free; wait for the round to end, or ask the host to remove a bot")

func (o *openRoom) handle(c *client, request *wire.Request) (err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch m := c.member.Load(); request.Type {
	case wire.TypeSit:
		if m.client.Load() == c {
			o.enqueue(m)
		}
	case wire.TypeStand:
		o.stand(m)
	case wire.TypeBegin, wire.TypeAddBot, wire.TypeRemoveBot:
		if m != o.host {
			return errors.New("only the host can do that")
		}
		err = o.command(request)
	default:
		return nil
	}
	if err == nil {
		o.settle()
	}
	return err
}

func (o *openRoom) command(request *wire.Request) error {
	switch request.Type {
	case wire.TypeAddBot:
		m, err := o.builtin(request.Bot)
		if err != nil {
			return err
		}
		return o.seatBot(m)
	case wire.TypeRemoveBot:
		if request.Seat < 0 || request.Seat >= len(o.seats) || o.seats[request.Seat] == nil || o.seats[request.Seat].bot == nil {
			return errors.New("there is no bot in that seat")
		}
		m := o.seats[request.Seat]
		o.stand(m)
		if m.hangUp != nil {
			m.hangUp(socket.CloseFinished, "the host has removed this bot")
		}
		return nil
	}
	switch {
	case o.playing != nil:
		return errors.New("a round is under way")
	case o.filled() < o.needed():
		return fmt.Errorf("a round needs %d players; add a bot, or share the room's link", o.needed())
	}
	o.startRound()
	return nil
}

func (o *openRoom) builtin(name string) (*member, error) {
	if len(o.info.Bots) == 0 {
		return nil, rules.Invalid("bot", "%s has no built-in bots", o.info.Game)
	}
	if err := rules.OneOf("bot", name, o.info.Bots...); err != nil {
		return nil, err
	}
	return &member{kind: wire.SeatBuiltin, name: o.distinct(name), bot: arena.Inline(o.game.Bots[name])}, nil
}

func (o *openRoom) close(code int, reason string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
	o.release()
	stop(&o.pause)
	stop(&o.expiry)
	if o.playing != nil {
		o.playing.cancel()
	}
	for _, m := range o.keyed {
		stop(&m.expiry)
	}
	for _, m := range o.seats {
		if m != nil && m.hangUp != nil {
			m.hangUp(code, reason)
		}
	}
}
