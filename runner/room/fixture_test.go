package room_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"go.uber.org/goleak"

	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/runner/room"
	"github.com/botarena/botarena/runner/room/wire"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const patience = time.Minute

// sums returns the test game under another name, with one preset and a changed spec.
func sums(name string, config testgame.Config, change func(*rules.Spec)) *rules.Game[testgame.Config, testgame.View, testgame.Action] {
	game := *testgame.Game
	game.Name, game.Presets = name, []rules.Preset[testgame.Config]{{Name: "only", Config: config}}
	game.Resolve = func(config *testgame.Config) (rules.Spec, error) {
		spec, err := testgame.Game.Resolve(config)
		spec.Tick = 10 * time.Millisecond
		change(&spec)
		return spec, err
	}
	return &game
}

const forever = 1 << 20

// endsOn returns a test game that goes on until a seat's input has a status, however long that takes.
func endsOn(name string, status rules.Status) rules.Ruleset {
	game := sums(name, testgame.Config{Ticks: forever}, func(spec *rules.Spec) { spec.DropIn = false })
	game.New = func(config *testgame.Config, seats int, seated rules.Seats, env *rules.Env) rules.State[testgame.View, testgame.Action] {
		return &ending{State: testgame.Game.New(config, seats, seated, env), on: status}
	}
	return game
}

type ending struct {
	rules.State[testgame.View, testgame.Action]
	on   rules.Status
	over bool
}

func (e *ending) Over() bool { return e.over }

func (e *ending) Step(inputs []rules.Input[testgame.Action], env *rules.Env) {
	e.State.Step(inputs, env)
	for _, input := range inputs {
		e.over = e.over || input.Status == e.on
	}
}

func games() []rules.Ruleset {
	closed := func(spec *rules.Spec) { spec.DropIn, spec.MinSeats = false, 2 }
	seatsOnly := *testgame.Drop
	seatsOnly.Name, seatsOnly.Picture = "seats-only", func(view *testgame.Columns, seat int) *rules.Picture {
		if seat < 0 {
			return nil
		}
		return testgame.Drop.Picture(view, seat)
	}
	return append(builtin.Games(), secrets, testgame.Drop, &seatsOnly, testgame.Cards, endsOn("sudden", rules.Acted),
		sums("short", testgame.Config{Ticks: 5, PanicOn: 13}, closed),
		sums("doubles", testgame.Config{Ticks: 5, Teams: 2}, closed),
		sums("long", testgame.Config{Ticks: forever}, closed),
		sums("party", testgame.Config{Ticks: forever, PanicOn: 13}, func(*rules.Spec) {}),
		sums("heavy", testgame.Config{Ticks: forever, Padding: 100 << 10}, func(*rules.Spec) {}),
	)
}

type site struct {
	testing.TB
	*room.Hub
	url string
}

func newSite(t *testing.T, options room.Options) *site {
	t.Parallel()
	return startSite(t, options)
}

func startSite(t testing.TB, options room.Options) *site {
	routes := http.NewServeMux()
	server := httptest.NewServer(routes)
	options.Games, options.URL = games(), server.URL
	if options.Timing.Countdown == 0 {
		options.Timing.Countdown = time.Millisecond
	}
	if options.Timing.Away == 0 {
		options.Timing.Away = patience
	}
	hub := room.NewHub(options)
	hub.Register(routes)
	t.Cleanup(server.Close)
	t.Cleanup(hub.Stop)
	return &site{t, hub, server.URL}
}

func (s *site) post(body string, reply any) int {
	s.Helper()
	response, err := http.Post(s.url+"/api/rooms", "application/json", strings.NewReader(body))
	if err != nil {
		s.Fatal(err)
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(reply); err != nil {
		s.Fatal(err)
	}
	return response.StatusCode
}

func (s *site) create(create wire.Create) string {
	s.Helper()
	var info wire.Info
	if status := s.post(string(rules.JSON.Append(nil, &create)), &info); status != http.StatusCreated {
		s.Fatalf("creating %+v: status %d", create, status)
	}
	return info.ID
}

func (s *site) socketURL(id, rest string) string {
	return "ws" + strings.TrimPrefix(s.url, "http") + "/api/rooms/" + id + "/" + rest
}

// visitor is a client that remembers the last room message and start that it has read.
type visitor struct {
	testing.TB
	conn        *socket.Conn
	room, start wire.Message
}

func (s *site) dial(url string, encoding rules.Encoding) *visitor {
	s.Helper()
	return s.visit(socket.Dial(s.Context(), url, encoding))
}

// joinWith joins in one subprotocol.
func (s *site) joinWith(subprotocol, id string, hello wire.Request) *visitor {
	s.Helper()
	return s.visit(socket.DialWith(s.Context(), s.socketURL(id, "socket"), subprotocol)).greet(hello)
}

func (s *site) visit(conn *socket.Conn, err error) *visitor {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
	timeout := time.AfterFunc(patience, func() { _ = conn.Close() })
	s.Cleanup(func() {
		timeout.Stop()
		_ = conn.Close()
	})
	return &visitor{TB: s.TB, conn: conn}
}

func (s *site) joinIn(encoding rules.Encoding, id string, hello wire.Request) *visitor {
	s.Helper()
	return s.dial(s.socketURL(id, "socket"), encoding).greet(hello)
}

func (v *visitor) greet(hello wire.Request) *visitor {
	v.Helper()
	hello.Type = wire.TypeHello
	v.send(hello)
	v.next(wire.TypeRoom)
	return v
}

func (s *site) join(id, name string) *visitor {
	s.Helper()
	return s.joinIn(rules.JSON, id, wire.Request{Name: name, Key: "key of " + name})
}

func (s *site) watch(id string) *visitor {
	s.Helper()
	return s.joinIn(rules.JSON, id, wire.Request{Watch: true})
}

func (v *visitor) send(request wire.Request) {
	v.Helper()
	if err := v.conn.Write(v.conn.Encoding().Append(nil, &request)); err != nil {
		v.Fatal(err)
	}
}

// flood sends messages until the server closes the connection for it, however slow the server is to read them.
func (v *visitor) flood() {
	v.Helper()
	done := make(chan struct{})
	defer close(done)
	go func() {
		for v.conn.Write([]byte("{}")) == nil {
			select {
			case <-done:
				return
			default:
			}
		}
	}()
	v.closed(wire.CloseRefused, "messages a second")
}

// add sends an input that is never too old.
func (v *visitor) add(seq, number int) {
	v.send(wire.Request{Seq: seq, Tick: forever, Action: v.conn.Encoding().Append(nil, &testgame.Action{Add: number})})
}

func (v *visitor) until(what string, holds func(wire.Message) bool) wire.Message {
	v.Helper()
	for {
		data, err := v.conn.Read()
		if err != nil {
			v.Fatalf("waiting for %s: %v; the room was %+v", what, err, v.room)
		}
		var message wire.Message
		if err := v.conn.Encoding().Decode(bytes.Clone(data), &message); err != nil {
			v.Fatal(err)
		}
		// Browsers and protobuf libraries refuse any other.
		if !utf8.ValidString(message.Reason) || v.conn.Encoding() == rules.JSON && !utf8.Valid(data) {
			v.Errorf("invalid UTF-8 in %q", data)
		}
		switch message.Type {
		case wire.TypeRoom:
			v.room = message
		case "start":
			v.start = message
		}
		if holds(message) {
			return message
		}
	}
}

func (v *visitor) next(kind string) wire.Message {
	v.Helper()
	return v.until(kind, func(m wire.Message) bool { return m.Type == kind })
}

// await returns the room as soon as something is true of it, which it may be already.
func (v *visitor) await(what string, holds func(wire.Message) bool) wire.Info {
	v.Helper()
	if !holds(v.room) {
		v.until(what, func(m wire.Message) bool { return m.Type == wire.TypeRoom && holds(m) })
	}
	return v.room.Room
}

func (v *visitor) phase(phase string) wire.Info {
	v.Helper()
	return v.await(phase, func(m wire.Message) bool { return m.Room.Phase == phase })
}

func (v *visitor) acked(seat, seq int) wire.Message {
	v.Helper()
	return v.until("an ack", func(m wire.Message) bool { return m.Type == wire.TypeFrame && m.Acks[seat] == seq })
}

func (v *visitor) refused(request wire.Request, words string) {
	v.Helper()
	v.send(request)
	if reason := v.next(wire.TypeError).Reason; !strings.Contains(reason, words) {
		v.Errorf("%+v was refused with %q, want %q in it", request, reason, words)
	}
}

func (v *visitor) closed(code int, words string) {
	v.Helper()
	for {
		if _, err := v.conn.Read(); err != nil {
			if got, reason := socket.CloseCode(err); got != code || !strings.Contains(reason, words) {
				v.Errorf("closed with %v, want %d and %q", err, code, words)
			}
			return
		}
	}
}

// secrets is a game whose view says whom it was made for, and which emits an event on every tick.
var secrets = &rules.Game[struct{}, secretView, testgame.Action]{
	Name: "secrets",
	Resolve: func(*struct{}) (rules.Spec, error) {
		return rules.Spec{MinSeats: 2, MaxSeats: 2, MaxTicks: forever, Tick: 10 * time.Millisecond, Hidden: true}, nil
	},
	New: func(*struct{}, int, rules.Seats, *rules.Env) rules.State[secretView, testgame.Action] {
		return secretState{}
	},
}

type secretView struct {
	For int `json:"for"`
}

type secretState struct{}

func (secretState) Acting() rules.Seats                                   { return rules.FirstSeats(2) }
func (secretState) Step(_ []rules.Input[testgame.Action], env *rules.Env) { env.Emit("dealt", 0, 1) }
func (secretState) Observe(seat int, view *secretView)                    { view.For = seat }
func (secretState) Over() bool                                            { return false }
func (secretState) Outcome(standings []rules.Standing) {
	rules.Rank(standings, func(_, _ int) int { return 0 })
}
