package room

import (
	"cmp"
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

// table keeps a room that a visitor made: who sits where, who waits, and who is host.
type table struct {
	hub  *Hub
	room *room
	game rules.Ruleset
	// release gives the room back to its maker's quota.
	release func()

	mu   sync.Mutex
	info wire.Info
	// seats has nil where a seat is empty.
	seats []*member
	queue []*member
	host  *member
	// keyed are the people who can come back.
	keyed map[[sha256.Size]byte]*member
	// present counts the connections of people and bots.
	present int
	// playing is nil between rounds.
	playing *game
	rounds  int
	// until is when the phase ends, if it ends by the clock.
	until time.Time
	// pause ends the results, and expiry closes a room that is empty.
	pause, expiry *time.Timer
	// stalled keeps a round that failed from starting again by itself.
	stalled, closed bool
}

func newTable(hub *Hub, game rules.Ruleset, variant *rules.Variant, info wire.Info) *table {
	t := &table{hub: hub, game: game, info: info, seats: make([]*member, variant.Players), keyed: map[[sha256.Size]byte]*member{}}
	t.room = newRoom(hub, info, variant, t)
	return t
}

// change makes a change, draws its consequences and announces the outcome.
func (t *table) change(apply func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	apply()
	t.settle()
}

func (t *table) settle() {
	if t.closed {
		return
	}
	for len(t.queue) > 0 && t.sit(t.queue[0]) {
		t.dequeue(t.queue[0])
	}
	if t.host == nil {
		line := slices.Concat(t.seats, t.queue)
		if i := slices.IndexFunc(line, func(m *member) bool { return m != nil && m.kind == wire.SeatPerson }); i >= 0 {
			t.host = line[i]
		}
	}
	if t.present == 0 && t.host == nil {
		t.abandon()
	} else if t.info.Phase == wire.PhaseWaiting && t.filled() == len(t.seats) && t.present > 0 && !t.stalled {
		t.startRound()
	}
	t.announce()
}

// abandon stops playing to nobody, and closes the room unless somebody comes.
func (t *table) abandon() {
	if t.playing != nil {
		t.playing.cancel()
	}
	if t.expiry != nil {
		return
	}
	t.after(&t.expiry, t.hub.options.Timing.Empty, func() {
		t.closed = true
		t.hub.spawn(func() { t.hub.remove(t.room, socket.CloseFinished, "the room was empty, and has closed") })
	})
}

// after sets a timer whose action is a change, and which stop can surely prevent.
func (t *table) after(timer **time.Timer, wait time.Duration, action func()) {
	var set *time.Timer
	set = time.AfterFunc(wait, func() {
		t.change(func() {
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

func (t *table) announce() {
	info := t.info
	info.Seats = make([]wire.Seat, len(t.seats))
	for i, m := range t.seats {
		switch {
		case m != nil:
			info.Seats[i] = wire.Seat{Kind: m.kind, Name: m.name, Host: m == t.host, Away: m.away(), Ready: true, Wins: m.wins}
		case t.spent(i):
			// Its piece is still on the board.
			info.Seats[i] = wire.Seat{Kind: wire.SeatEmpty, Name: t.playing.named[i].Name}
		default:
			info.Seats[i].Kind = wire.SeatEmpty
		}
	}
	t.room.announce(status{info: info, until: t.until, seats: slices.Clone(t.seats), host: t.host})
}

func (t *table) filled() (count int) {
	for _, m := range t.seats {
		if m != nil {
			count++
		}
	}
	return count
}

// spent says that a seat belongs to a round which nobody can drop into.
func (t *table) spent(seat int) bool {
	return t.playing != nil && !t.info.DropIn && seat < len(t.playing.cast)
}

// sit gives a member the first seat that can be had, if there is one.
func (t *table) sit(m *member) bool {
	for seat, sitter := range t.seats {
		if sitter == nil && !t.spent(seat) {
			m.name = t.distinct(m.name)
			t.seats[seat] = m
			t.dropIn(seat)
			return true
		}
	}
	return false
}

// distinct numbers a name that is already at the table.
func (t *table) distinct(name string) string {
	candidate := name
	for n := 2; slices.ContainsFunc(t.seats, func(m *member) bool { return m != nil && strings.EqualFold(m.name, candidate) }); n++ {
		candidate = fmt.Sprintf("%s %d", name, n)
	}
	return candidate
}

func (t *table) enqueue(m *member) {
	if !slices.Contains(t.seats, m) && !slices.Contains(t.queue, m) {
		t.queue = append(t.queue, m)
		m.client.Load().setQueued(true)
	}
}

func (t *table) dequeue(m *member) {
	t.queue = slices.DeleteFunc(t.queue, func(other *member) bool { return other == m })
	if c := m.client.Load(); c != nil {
		c.setQueued(false)
	}
}

// stand takes a member out of its seat or the queue.
func (t *table) stand(m *member) {
	t.dequeue(m)
	if seat := slices.Index(t.seats, m); seat >= 0 {
		t.seats[seat] = nil
		t.dropOut(seat)
	}
}

// forget is the end of a member.
func (t *table) forget(m *member) {
	t.stand(m)
	delete(t.keyed, m.key)
	if t.host == m {
		t.host = nil
	}
}

func (t *table) arrive() {
	t.present++
	stop(&t.expiry)
}

func (t *table) enter(c *client, hello *wire.Request) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.arrive()
	key := sha256.Sum256([]byte(hello.Key))
	m, known := t.keyed[key]
	if known && hello.Watch && !m.away() {
		// A second window that only watches leaves the first its seat.
		known, hello.Key = false, ""
	}
	if !known {
		m = &member{kind: wire.SeatPerson, name: cmp.Or(tidy(hello.Name, wire.MaxName), "guest")}
		if hello.Key != "" {
			m.key, t.keyed[key] = key, m
		}
	}
	stop(&m.expiry)
	m.attach(c)
	c.setQueued(slices.Contains(t.queue, m))
	if !hello.Watch {
		t.enqueue(m)
	}
	// One more in a crowd is left for the audience to count.
	if known || t.present <= crowd || t.filled() < len(t.seats) || t.host == nil {
		t.settle()
	}
}

func (t *table) leave(c *client) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.present--
	m := c.member.Load()
	if !m.detach(c) {
		return
	}
	t.dequeue(m)
	matters := m == t.host || slices.Contains(t.seats, m)
	if matters && t.keyed[m.key] == m && !t.closed {
		t.after(&m.expiry, t.hub.options.Timing.Away, func() { t.forget(m) })
	} else {
		t.forget(m)
	}
	if matters || t.present == 0 {
		t.settle()
	}
}

var errFull = refusal.New(http.StatusConflict, "", "no seat is free; wait for the round to end, or ask the host to remove a bot")

func (t *table) handle(c *client, request *wire.Request) (err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch m := c.member.Load(); request.Type {
	case wire.TypeSit:
		if m.client.Load() == c {
			t.enqueue(m)
		}
	case wire.TypeStand:
		t.stand(m)
	case wire.TypeBegin, wire.TypeAddBot, wire.TypeRemoveBot:
		if m != t.host {
			return errors.New("only the host can do that")
		}
		err = t.command(request)
	default:
		return nil
	}
	if err == nil {
		t.settle()
	}
	return err
}

func (t *table) command(request *wire.Request) error {
	switch request.Type {
	case wire.TypeAddBot:
		m, err := t.builtin(request.Bot)
		if err == nil && !t.sit(m) {
			return errFull
		}
		return err
	case wire.TypeRemoveBot:
		if request.Seat < 0 || request.Seat >= len(t.seats) || t.seats[request.Seat] == nil || t.seats[request.Seat].bot == nil {
			return errors.New("there is no bot in that seat")
		}
		m := t.seats[request.Seat]
		if t.stand(m); m.hangUp != nil {
			m.hangUp(socket.CloseFinished, "the host has removed this bot")
		}
		return nil
	}
	switch {
	case t.playing != nil:
		return errors.New("a round is under way")
	case t.filled() < t.info.MinSeats:
		return fmt.Errorf("a round needs %d players; add a bot, or share the room's link", t.info.MinSeats)
	}
	t.startRound()
	return nil
}

func (t *table) builtin(name string) (*member, error) {
	if err := rules.OneOf("bot", name, t.info.Bots...); err != nil {
		return nil, err
	}
	return &member{kind: wire.SeatBuiltin, name: t.distinct(name), bot: arena.Inline(t.game.Info().Bots[name])}, nil
}

func (t *table) close(code int, reason string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.closed = true
	t.release()
	stop(&t.pause)
	stop(&t.expiry)
	if t.playing != nil {
		t.playing.cancel()
	}
	for _, m := range t.keyed {
		stop(&m.expiry)
	}
	for _, m := range t.seats {
		if m != nil && m.hangUp != nil {
			m.hangUp(code, reason)
		}
	}
}
