package contest_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/runner/room"
	"github.com/botarena/botarena/runner/room/wire"
)

// The parts that a connection can have: three in a visitor's room, two in a person's room of a tournament, and one in its live room.
const (
	host = iota
	player
	spectator
	person
	onlooker
	viewer
	parts
)

var partNames = [parts]string{"the host", "a player", "a spectator", "a tournament's person", "an onlooker", "a live viewer"}

// A message changes the room, does nothing, or is refused with some words.
const (
	changes, nothing         = "a change", "nothing"
	notHost, notHere, noSeat = "only the host", "the tournament decides", "no seat to take"
)

type outcomes [parts]string

// messageRows has a row for each type of request. An account makes no difference to any.
func messageRows() map[*wire.Request]outcomes {
	forHost := outcomes{changes, notHost, notHost, notHere, notHere, noSeat}
	harmless := outcomes{nothing, nothing, nothing, nothing, nothing, nothing}
	return map[*wire.Request]outcomes{
		{Seq: 1, Action: []byte(`{"add":1}`)}:       harmless,
		{Type: wire.TypePing}:                       harmless,
		{Type: wire.TypeHello, Key: "key of first"}: {nothing, nothing, nothing, notHere, notHere, noSeat},
		{Type: wire.TypeSit}:                        {nothing, nothing, changes, notHere, notHere, noSeat},
		{Type: wire.TypeStand}:                      {changes, changes, nothing, notHere, notHere, noSeat},
		{Type: wire.TypeBegin}:                      forHost,
		{Type: wire.TypeAddBot, Bot: "one"}:         forHost,
		{Type: wire.TypeRemoveBot, Seat: 1}:         forHost,
		{Type: wire.TypeReady}:                      {nothing, nothing, nothing, changes, notHere, noSeat},
	}
}

func (w *world) tryMessages() {
	w.hide("a seat's key", "key of ")
	known := []string{wire.TypeRoom, wire.TypeFrame, wire.TypeClock, wire.TypePong, wire.TypeError}
	for request, want := range messageRows() {
		known = append(known, request.Type)
		for visitor := range visitors {
			for part := range parts {
				if got := w.tryMessage(*request, visitor, part); !strings.Contains(got, want[part]) {
					w.t.Errorf("%+v from %s as %s: got %q, want %q", request, visitorNames[visitor], partNames[part], got, want[part])
				}
			}
		}
	}
	text, err := os.ReadFile("../../../runner/room/wire/wire.go")
	w.must(err)
	declared := regexp.MustCompile(`\bType\w+ += "(\w+)"`).FindAllStringSubmatch(string(text), -1)
	for _, kind := range declared {
		if !slices.Contains(known, kind[1]) {
			w.t.Errorf("the table has no row for the message %s", kind[1])
		}
	}
	// An input has no type.
	if len(declared) != len(known)-1 {
		w.t.Errorf("package wire declares %q, and the table has %q", declared, known)
	}
}

func (w *world) tryMessage(request wire.Request, visitor, part int) (outcome string) {
	id, others := w.roomFor(part)
	c := w.visit(w.sessions[visitor], id, wire.Request{Watch: part == spectator || part == onlooker, Key: "key of mine"})
	if part == host {
		c.try(wire.Request{Type: wire.TypeAddBot, Bot: "two"})
	}
	state := func() string {
		info, _ := w.site.Room(id)
		return fmt.Sprint(info.Phase, info.Seats)
	}
	before := state()
	if outcome = c.try(request); state() != before {
		outcome = changes
	} else if outcome == "" {
		outcome = nothing
	}
	w.inspect(visitor, "a socket of room "+id, c.heard)
	for _, c := range append(others, c) {
		c.conn.Close()
	}
	return outcome
}

// roomFor returns a room in which whoever comes next can have a part, and those who are in it.
func (w *world) roomFor(part int) (id string, others []*caller) {
	switch part {
	case viewer:
		return room.LiveID("club"), nil
	case person, onlooker:
		id = path.Base(w.invited["Hal"])
		w.awaitAbsence(id)
		return id, nil
	}
	id = w.makeRoom(`{"game":"hands","seats":5,"private":true}`)
	if part != host {
		first := w.visit("", id, wire.Request{Key: "key of first"})
		first.try(wire.Request{Type: wire.TypeAddBot, Bot: "two"})
		others = append(others, first)
	}
	return id, others
}

func (w *world) awaitAbsence(booth string) {
	testenv.Await(w.t, "the last connection to be gone", func() bool {
		info, _ := w.site.Room(booth)
		return !slices.ContainsFunc(info.Seats, func(seat wire.Seat) bool { return seat.Kind == wire.SeatPerson && !seat.Away })
	})
}

// playClubMatch plays a round in a room, and the club's first match, whose seed stays
// private. Each connection must be shown its own hand and no other.
func (w *world) playClubMatch() {
	id, hal := w.makeRoom(`{"game":"hands","seats":2}`), path.Base(w.invited["Hal"])
	w.awaitAbsence(hal)
	admin := w.sessions[admin]
	watching := []*caller{w.visit(admin, id, wire.Request{Watch: true}), w.visit(admin, hal, wire.Request{Watch: true}), w.visit(admin, room.LiveID("club"), wire.Request{})}
	playing := []*caller{
		w.visit("", id, wire.Request{}), w.visit("", id, wire.Request{}),
		w.visit("", hal, wire.Request{}), w.visit("", path.Base(w.invited["Ida"]), wire.Request{}),
	}
	for _, c := range playing[2:] {
		c.send(wire.Request{Type: wire.TypeReady})
	}
	w.await("the club's match", func() bool { return w.stored("club").Played == 1 })
	match, err := w.Ledger.Match(w.t.Context(), w.stored("club"), 1)
	w.must(err)
	w.hide("a seed that is still in use", match.Seed)

	for i, c := range append(watching, playing...) {
		seat := c.next("start").Seat
		c.next(wire.TypeFrame)
		c.next("end")
		hand := handOf(seat)
		if (seat == wire.NoSeat) != (i < len(watching)) || strings.Count(c.heard, hand) != strings.Count(c.heard, `"padding":"`) {
			w.t.Errorf("connection %d, in seat %d, heard %s", i, seat, c.heard)
		}
		if strings.Count(c.heard, `"bot_seed":0`) != strings.Count(c.heard, `seed"`) {
			w.t.Errorf("connection %d heard a seed: %s", i, c.heard)
		}
		w.inspect(guest, "a socket of room "+c.room, c.heard)
	}
}

// caller is a connection to a room, which keeps all that it has heard.
type caller struct {
	*served
	conn        *websocket.Conn
	room, heard string
}

// visit enters a room, with the cookie of a session unless that is empty.
func (s *served) visit(session, id string, hello wire.Request) *caller {
	s.t.Helper()
	address := strings.Replace(s.URL(), "http", "ws", 1) + "api/rooms/" + id + "/socket"
	conn, response, err := new(websocket.Dialer).Dial(address, withCookie(session, &http.Request{Header: http.Header{}}).Header)
	s.must(err)
	s.must(response.Body.Close())
	s.t.Cleanup(func() { conn.Close() })
	c := &caller{served: s, conn: conn, room: id}
	hello.Type = wire.TypeHello
	c.send(hello)
	c.next(wire.TypeRoom)
	return c
}

func (c *caller) send(request wire.Request) { c.must(c.conn.WriteJSON(&request)) }

func (c *caller) read() (message wire.Message, err error) {
	c.must(c.conn.SetReadDeadline(time.Now().Add(time.Minute)))
	_, data, err := c.conn.ReadMessage()
	if c.heard += string(data); err == nil {
		err = json.Unmarshal(data, &message)
	}
	return message, err
}

func (c *caller) next(kinds ...string) wire.Message {
	c.t.Helper()
	for {
		message, err := c.read()
		if c.must(err); slices.Contains(kinds, message.Type) {
			return message
		}
	}
}

// try returns once a request has been dealt with, and gives the reason if it was refused.
func (c *caller) try(request wire.Request) (refusal string) {
	c.t.Helper()
	c.send(request)
	c.send(wire.Request{Type: wire.TypePing, Stamp: 1})
	for message := (wire.Message{}); message.Stamp != 1; refusal += message.Reason {
		message = c.next(wire.TypeError, wire.TypePong)
	}
	return refusal
}

func (c *caller) closed(words string) {
	c.t.Helper()
	_, err := c.read()
	for err == nil {
		_, err = c.read()
	}
	if !strings.Contains(err.Error(), words) {
		c.t.Errorf("closed with %v, want %q", err, words)
	}
}
