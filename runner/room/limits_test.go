package room_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/room"
	"github.com/botarena/botarena/runner/room/wire"
)

func TestBadRoomsAreRefusedWithAdvice(t *testing.T) {
	s := newSite(t, room.Options{})
	for body, words := range map[string]string{
		`{"game":"chess"}`:                       "tron, snake, brawl",
		`{"game":"tron","preset":"x"}`:           "duel",
		`{"game":"tron","seats":-1}`:             "seats 2 to",
		`{"game":"tron","quick":true,"bot":"x"}`: "greedy",
		`{"game":"tron","sets":3}`:               "sets",
		`[`:                                      `{"game":"tron"}`,
		`{"title":"` + strings.Repeat("x", wire.MaxRequest) + `"}`: "4 KiB",
	} {
		var problem wire.Problem
		if status := s.post(body, &problem); status != http.StatusBadRequest || !strings.Contains(problem.Error, words) {
			t.Errorf("%.40s got %d %q, want %q in it", body, status, problem.Error, words)
		}
	}
	if rooms := s.Lobby().Rooms; len(rooms) > 0 {
		t.Errorf("refusals left %+v", rooms)
	}
}

func TestTheLobbyListsPublicRoomsWithTidyText(t *testing.T) {
	s := newSite(t, room.Options{})
	s.create(wire.Create{Game: "tron", Private: true})
	s.create(wire.Create{Game: "snake"})
	if long, _ := s.Room(s.create(wire.Create{Game: "tron", Private: true, Title: strings.Repeat("é", 61)})); long.Title != strings.Repeat("é", 60) {
		t.Errorf("the title is %q", long.Title)
	}
	s.join(s.create(wire.Create{Game: "tron", Title: " a\x1b[2J\u202e\n<b> "}), strings.Repeat("é", 100))
	rooms := s.Lobby().Rooms
	if len(rooms) != 2 || rooms[0].Title != "a[2J <b>" || rooms[1].Title != "snake classic" || rooms[0].Seats[0].Name != strings.Repeat("é", wire.MaxName) {
		t.Errorf("the lobby has %+v", rooms)
	}
}

func TestOneAddressHasHalfOfEachLimit(t *testing.T) {
	s := newSite(t, room.Options{MaxRooms: 2, MaxConnections: 4})
	id := s.create(wire.Create{Game: "tron"})
	var problem wire.Problem
	if status := s.post(`{"game":"tron"}`, &problem); status != http.StatusTooManyRequests || !strings.Contains(problem.Error, "1 rooms") {
		t.Errorf("a second room got %d %q", status, problem.Error)
	}
	s.watch(id)
	s.watch(id)
	if _, err := socket.Dial(t.Context(), s.socketURL(id, "socket"), rules.JSON); err == nil || !strings.Contains(err.Error(), "2 connections") {
		t.Errorf("a third connection got %v", err)
	}
}

func TestManyAddressesFillTheWholeLimit(t *testing.T) {
	s := newSite(t, room.Options{MaxRooms: 2})
	routes := http.NewServeMux()
	s.Register(routes)
	for _, c := range []struct {
		from   string
		status int
	}{
		{"[2001:db8::1]:1", http.StatusCreated}, {"[2001:db8::2]:1", http.StatusTooManyRequests},
		{"[2001:db8:0:1::1]:1", http.StatusCreated}, {"192.0.2.1:1", http.StatusServiceUnavailable},
	} {
		r, answer := httptest.NewRequest(http.MethodPost, "/api/rooms", strings.NewReader(`{"game":"tron"}`)), httptest.NewRecorder()
		r.RemoteAddr = c.from
		if routes.ServeHTTP(answer, r); answer.Code != c.status {
			t.Errorf("%s got %d %s, want %d", c.from, answer.Code, answer.Body, c.status)
		}
	}
}

func TestOneWhoSaysNothingIsSentAway(t *testing.T) {
	s := newSite(t, room.Options{Timing: room.Timing{Request: time.Millisecond}})
	s.dial(s.socketURL(s.create(wire.Create{Game: "tron"}), "socket"), rules.JSON).closed(wire.CloseRefused, "hello")
}

func TestAHugeMessageIsRefusedByItsLengthAlone(t *testing.T) {
	s := newSite(t, room.Options{})
	for _, route := range []string{"socket", "bot"} {
		conn, response, err := new(websocket.Dialer).Dial(s.socketURL(s.create(wire.Create{Game: "tron"}), route), nil)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		defer conn.Close()
		// The head of a masked text frame of 64 KiB and a byte.
		_, _ = conn.NetConn().Write([]byte("\x81\xff\x00\x00\x00\x00\x00\x01\x00\x01mask"))
		if _, _, err := conn.ReadMessage(); !websocket.IsCloseError(err, websocket.CloseMessageTooBig) {
			t.Errorf("%s: got %v", route, err)
		}
	}
}

func TestBadMessages(t *testing.T) {
	s := newSite(t, room.Options{})
	id := s.create(wire.Create{Game: "party", Quick: true})
	v := s.join(id, "Ada")
	v.phase(wire.PhasePlaying)
	v.refused(wire.Request{Tick: forever, Action: []byte(`{"ad":1}`)}, "bad action")
	v.refused(wire.Request{Action: []byte(`{`)}, "unreadable")
	_ = v.conn.Write([]byte(`{"type":"ping","stamp":"now"}`))
	if reason := v.next(wire.TypeError).Reason; !strings.Contains(reason, `"stamp" must be a whole number`) {
		t.Errorf("a value of the wrong type was refused with %q", reason)
	}
	v.send(wire.Request{Type: wire.TypePing, Stamp: 77})
	if pong := v.next(wire.TypePong); pong.Stamp != 77 {
		t.Errorf("got %+v", pong)
	}

	rude := s.dial(s.socketURL(id, "socket"), rules.JSON)
	rude.send(wire.Request{Type: wire.TypeSit})
	rude.closed(wire.CloseRefused, "hello")

	wordy := s.watch(id)
	wordy.send(wire.Request{Name: strings.Repeat("x", wire.MaxRequest)})
	wordy.closed(wire.CloseRefused, "4 KiB")

	busy := s.watch(id)
	for range 500 {
		busy.send(wire.Request{Type: wire.TypeStand})
	}
	busy.refused(wire.Request{Type: wire.TypeStand}, "commands a second")
	busy.flood()

	v.add(1, 1)
	v.acked(0, 1)
}

func TestASlowViewerSkipsToTheNewestFrame(t *testing.T) {
	s := newSite(t, room.Options{Timing: room.Timing{Stuck: patience}})
	id := s.create(wire.Create{Game: "heavy", Quick: true})
	slow, player := s.joinWith(protocol.SubprotocolJSON, id, wire.Request{Watch: true}), s.join(id, "Ada")
	const ticks = 40
	player.until("the match to go on", func(m wire.Message) bool { return m.Tick >= ticks })
	frames := 0
	slow.until("a new frame", func(m wire.Message) bool {
		if m.Type == wire.TypeFrame {
			frames++
		}
		return m.Tick >= ticks
	})
	if frames > ticks/2 {
		t.Errorf("the slow viewer was made to read %d frames of %d", frames, ticks)
	}
}

func TestAStuckViewerIsLetGo(t *testing.T) {
	s := newSite(t, room.Options{Timing: room.Timing{Stuck: 200 * time.Millisecond}})
	id := s.create(wire.Create{Game: "heavy", Seats: 1})
	s.joinWith(protocol.SubprotocolJSON, id, wire.Request{Watch: true})
	s.joinWith(protocol.SubprotocolJSON, id, wire.Request{Name: "Ada", Key: "key"})
	testenv.Await(t, "both, who read nothing, to be gone", func() bool {
		info, _ := s.Room(id)
		return info.Watchers == 0 && info.Seats[0].Away
	})
}

func TestBotsInRoomsHaveLimitsToo(t *testing.T) {
	s := newSite(t, room.Options{})
	busy := s.dial(s.socketURL(s.create(wire.Create{Game: "party"}), "bot"), rules.JSON)
	busy.flood()

	id := s.create(wire.Create{Game: "heavy", Quick: true})
	deaf := s.dial(s.socketURL(id, "bot"), rules.JSON)
	deaf.next("start")
	deaf.send(wire.Request{Type: wire.TypeReady})
	testenv.Await(t, "the bot that reads nothing to be gone", func() bool {
		info, _ := s.Room(id)
		return info.Seats[0].Kind == wire.SeatEmpty
	})
}

func TestACrowdIsCounted(t *testing.T) {
	s := newSite(t, room.Options{})
	id := s.create(wire.Create{Game: "tron"})
	host := s.join(id, "Ada")
	for range 50 {
		s.watch(id)
	}
	host.await("the count", func(m wire.Message) bool { return m.Room.Watchers == 50 })
}

func TestABotThatNeverGetsReadyIsSentAway(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for five seconds")
	}
	s := newSite(t, room.Options{})
	s.dial(s.socketURL(s.create(wire.Create{Game: "long", Quick: true}), "bot"), rules.JSON).closed(socket.CloseNotReady, "5s")
}

func TestOnlyTheHeadOfAQueueKeepsItsPlaceWhileAway(t *testing.T) {
	s := newSite(t, room.Options{Timing: room.Timing{Away: time.Hour, Stuck: time.Hour, Countdown: time.Hour}})
	id := s.create(wire.Create{Game: "long"})
	s.join(id, "Ada")
	s.join(id, "Bob")
	var queue []*visitor
	for place := range 257 {
		queue = append(queue, s.join(id, fmt.Sprint(place+1)))
	}
	for _, c := range []struct {
		place int
		kept  bool
	}{{257, false}, {256, true}} {
		_ = queue[c.place-1].conn.Close()
		testenv.Await(t, "the room to notice", func() bool {
			info, _ := s.Room(id)
			return info.Watchers == 256
		})
		if back := s.joinIn(rules.JSON, id, wire.Request{Key: fmt.Sprint("key of ", c.place), Watch: true}); back.room.Queued != c.kept {
			t.Errorf("place %d was kept: %v", c.place, back.room.Queued)
		}
	}
}
