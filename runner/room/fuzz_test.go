package room_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/brawl"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/runner/room"
	"github.com/botarena/botarena/runner/room/wire"
)

// FuzzRequests sends any two messages from the host of a round, and then as a newcomer's
// first. The room must go on answering, in valid text.
func FuzzRequests(f *testing.F) {
	for _, encoding := range []rules.Encoding{rules.JSON, rules.Proto} {
		input := encoding.Append(nil, &wire.Request{Seq: 1, Tick: forever, Action: encoding.Append(nil, &brawl.Action{Aim: 5, Fire: true})})
		for _, request := range []wire.Request{
			{Type: wire.TypeHello, Name: "Zoë\x1b", Key: "k"}, {Type: wire.TypeAddBot, Bot: "\xff"},
			{Type: wire.TypeRemoveBot, Seat: -1}, {Type: wire.TypeStand}, {Type: wire.TypePing, Stamp: -1},
		} {
			f.Add(encoding == rules.Proto, encoding.Append(nil, &request), input)
		}
	}
	f.Add(false, []byte("{\"\xff"), []byte(strings.Repeat("[", wire.MaxRequest)))
	f.Add(true, []byte("\x0a\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"), []byte("\x1a\x02\xff"))
	shared := startSite(f, room.Options{Timing: room.Timing{Away: time.Millisecond}, MaxRooms: 1 << 20})
	f.Fuzz(func(t *testing.T, proto bool, first, second []byte) {
		if max(len(first), len(second)) > wire.MaxRequest {
			t.Skip()
		}
		s, encoding := &site{t, shared.Hub, shared.url}, rules.JSON
		if proto {
			encoding = rules.Proto
		}
		id := s.create(wire.Create{Game: "brawl", Seats: 3, Quick: true})
		host, newcomer := s.joinIn(encoding, id, wire.Request{}), s.dial(s.socketURL(id, "socket"), encoding)
		for _, v := range []*visitor{host, newcomer} {
			_, _ = v.conn.Write(first), v.conn.Write(second)
			v.send(wire.Request{Type: wire.TypeHello})
			v.send(wire.Request{Type: wire.TypePing, Stamp: 77})
		}
		host.until("the pong", func(m wire.Message) bool { return m.Stamp == 77 })
		// It is either let in or sent away.
		if _, err := newcomer.conn.Read(); err != nil && !strings.Contains(err.Error(), "hello") {
			t.Errorf("the newcomer got %v", err)
		}
		info, _ := s.Room(id)
		for _, seat := range info.Seats {
			requireTidy(t, seat.Name)
		}
	})
}

func requireTidy(t *testing.T, text string) {
	if !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		t.Errorf("others are shown %q", text)
	}
}

// FuzzCreate makes a room or is refused with a reason, whatever the body.
func FuzzCreate(f *testing.F) {
	f.Add(`{"game":"snake","preset":"party","seats":16,"title":"a\u202e\n","private":true,"quick":true,"bot":"random"}`)
	f.Add(`{"game":"brawl","seats":9223372036854775807}`)
	f.Fuzz(func(t *testing.T, body string) {
		hub, routes, answer := room.NewHub(room.Options{Games: builtin.Games()}), http.NewServeMux(), httptest.NewRecorder()
		defer hub.Stop()
		hub.Register(routes)
		routes.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, "/api/rooms", strings.NewReader(body)))
		var got struct{ ID, Title, Error string }
		err := json.Unmarshal(answer.Body.Bytes(), &got)
		if _, made := hub.Room(got.ID); err != nil || made != (answer.Code == http.StatusCreated) || made == (got.Error != "") {
			t.Errorf("got %d %s", answer.Code, answer.Body)
		}
		requireTidy(t, got.Title)
	})
}
