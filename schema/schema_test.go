package schema_test

import (
	"bytes"
	"encoding/json"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/internal/schema"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/rules/tron"
	"github.com/botarena/botarena/runner/room"
	"github.com/botarena/botarena/runner/room/wire"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestViewsAndActionsOfRealMatches(t *testing.T) {
	for _, game := range builtin.Games() {
		info := game.Info()
		f := families()[slices.IndexFunc(families(), func(f family) bool { return f.name == info.Name })]
		view, action := load(t, f.name, f.messages[0]), load(t, f.name, f.messages[1])
		for _, preset := range info.Presets {
			variant, err := game.Configure(rules.Settings{Preset: preset})
			must(t, err)
			sim := variant.New(1, rules.FirstSeats(variant.Players))
			// A seat that is never steered leaves the board, where numbers go below zero.
			act := sim.Bind(0, info.Bots["greedy"], 1)
			for ; !sim.Over() && sim.Tick() < 60; sim.Step() {
				for seat := range sim.Acting().All() {
					sim.SetStatus(seat, rules.Missed)
				}
				if sim.Acting().Has(0) {
					act()
					_, sent := sim.Input(0)
					checkBothForms(t, action, sent)
				}
				if sim.Tick()%4 == 0 {
					checkBothForms(t, view, sim.AppendView(nil, 0, rules.JSON))
				}
			}
			checkBothForms(t, view, sim.AppendView(nil, rules.Public, rules.JSON))
			must(t, view.check(sim.AppendView(nil, rules.Public, rules.Proto), rules.Proto))
		}
		if action.check([]byte(`{"misspelt":1}`), rules.JSON) == nil || view.check([]byte(`{"tick":0}`), rules.JSON) == nil {
			t.Errorf("the schema of %s accepts a bad action or view", info.Name)
		}
	}
}

func checkBothForms(t *testing.T, p published, text []byte) {
	t.Helper()
	must(t, p.check(text, rules.JSON))
	value := reflect.New(p.goType).Interface()
	must(t, rules.JSON.Decode(text, value))
	must(t, p.agree(value, rules.Proto.Append(nil, value)))
}

func TestAnyValueOfEveryMessage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, f := range families() {
		for _, message := range slices.Concat(f.messages, f.protoOnly) {
			p := load(t, f.name, message)
			for range 40 {
				value := reflect.New(p.goType)
				scramble(value.Elem(), random)
				if err := p.agree(value.Interface(), rules.Proto.Append(nil, value.Interface())); err != nil {
					t.Error(err)
					break
				}
			}
		}
	}
}

// scramble fills a value in, with many zeros, and numbers of every size and sign.
func scramble(value reflect.Value, random *rand.Rand) {
	switch t := value.Type(); {
	case random.IntN(3) == 0:
	case t.Kind() == reflect.Map:
		value.Set(reflect.ValueOf(map[string]float64{"depth": random.NormFloat64(), "": 0}))
	case t.Kind() == reflect.Pointer:
		value.Set(reflect.New(t.Elem()))
		scramble(value.Elem(), random)
	case t.Kind() == reflect.Struct:
		for _, field := range schema.Fields(t) {
			scramble(value.FieldByIndex(field.Index), random)
		}
	case schema.IsList(t):
		count := random.IntN(14)
		value.Set(reflect.MakeSlice(t, count, count))
		for i := range count {
			scramble(value.Index(i), random)
		}
	case t.Kind() == reflect.Bool:
		value.SetBool(true)
	case value.CanInt():
		value.SetInt(int64(random.Uint64()) >> random.IntN(64))
	case value.CanFloat():
		value.SetFloat(random.NormFloat64())
	case value.CanUint():
		value.SetUint(random.Uint64() >> random.IntN(64))
	default:
		value.Set(reflect.ValueOf(strings.Repeat("é", random.IntN(80))).Convert(t))
	}
}

// listen checks each message of a connection against the type that it names, until it has
// heard all the types given. answer is told of each.
func listen(t *testing.T, conn *socket.Conn, types map[string]published, answer func(kind string, tick int)) {
	t.Helper()
	defer time.AfterFunc(time.Minute, func() { _ = conn.Close() }).Stop()
	for heard := map[string]bool{}; len(heard) < len(types); {
		message, err := conn.Read()
		if err != nil {
			t.Fatalf("after hearing %v: %v", heard, err)
		}
		var m wire.Message
		must(t, conn.Encoding().Decode(message, &m))
		if _, known := types[m.Type]; !known {
			t.Fatalf("no schema for %q", message)
		}
		must(t, types[m.Type].check(message, conn.Encoding()))
		heard[m.Type] = true
		answer(m.Type, m.Tick)
	}
}

func dial(t *testing.T, url string, encoding rules.Encoding, sent published) (conn *socket.Conn, send func(any)) {
	t.Helper()
	conn, err := socket.Dial(t.Context(), "ws"+strings.TrimPrefix(url, "http"), encoding)
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn, func(message any) {
		encoded := encoding.Append(nil, message)
		must(t, sent.check(encoded, encoding))
		must(t, conn.Write(encoded))
	}
}

func TestARealMatchWithABot(t *testing.T) {
	types := map[string]published{
		protocol.TypeStart: load(t, "bot", protocol.Start{}), protocol.TypeTurn: load(t, "bot", protocol.Turn{}),
		protocol.TypeMiss: load(t, "bot", protocol.Miss{}), protocol.TypeEnd: load(t, "bot", protocol.End{}),
	}
	variant, err := tron.Game.Configure(rules.Settings{})
	must(t, err)
	for _, encoding := range []rules.Encoding{rules.JSON, rules.Proto} {
		ended := make(chan error, 1)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			conn, err := socket.Accept(w, r)
			if err == nil {
				_, err = arena.Run(t.Context(), arena.Match{
					Variant: variant, BotSeeds: []uint64{1 << 52, 2}, Limits: arena.Limits{Start: time.Minute, Move: time.Minute},
					Players: []arena.Player{arena.NewStream(conn, encoding), arena.Inline(tron.Game.Bots["greedy"])},
				})
			}
			ended <- err
		}))
		t.Cleanup(server.Close)
		conn, send := dial(t, server.URL, encoding, load(t, "bot", protocol.Reply{}))
		listen(t, conn, types, func(kind string, tick int) {
			switch kind {
			case protocol.TypeStart:
				send(&protocol.Reply{Type: protocol.TypeReady})
			case protocol.TypeTurn:
				// The first answer names the wrong tick, to earn a miss.
				send(&protocol.Reply{Tick: max(tick, 1), Action: encoding.Append(nil, &tron.Action{Turn: tron.TurnLeft}), Log: "left", Marks: []protocol.Mark{{Kind: protocol.MarkCell, X: 1.5}}})
			}
		})
		must(t, <-ended)
	}
}

func TestARealRoom(t *testing.T) {
	hub, routes := room.NewHub(room.Options{Games: builtin.Games(), Timing: room.Timing{Countdown: time.Millisecond}}), http.NewServeMux()
	hub.Register(routes)
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	t.Cleanup(hub.Stop)
	call := func(t *testing.T, method, body string, reply any) []byte {
		request, err := http.NewRequestWithContext(t.Context(), method, server.URL+"/api/rooms", strings.NewReader(body))
		must(t, err)
		request.Header.Set("Content-Type", "application/json")
		response, err := server.Client().Do(request)
		must(t, err)
		defer response.Body.Close()
		text, err := io.ReadAll(response.Body)
		must(t, err)
		must(t, load(t, "room", reply).check(bytes.TrimSpace(text), rules.JSON))
		return text
	}
	types := map[string]published{
		protocol.TypeStart: load(t, "bot", protocol.Start{}), protocol.TypeEnd: load(t, "bot", protocol.End{}),
		wire.TypeRoom: load(t, "room", wire.Room{}), wire.TypeFrame: load(t, "room", wire.Frame{}),
		wire.TypePong: load(t, "room", wire.Pong{}), wire.TypeError: load(t, "room", wire.Error{}),
	}
	call(t, http.MethodPost, `{"game":"chess"}`, wire.Problem{})
	for name, encoding := range map[string]rules.Encoding{"json": rules.JSON, "proto": rules.Proto} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var info wire.Info
			must(t, json.Unmarshal(call(t, http.MethodPost, `{"game":"tron","quick":true}`, wire.Info{}), &info))
			call(t, http.MethodGet, "", wire.Lobby{})
			conn, send := dial(t, server.URL+"/api/rooms/"+info.ID+"/socket", encoding, load(t, "room", wire.Request{}))
			send(&wire.Request{Type: wire.TypeHello, Name: "ann", Key: "a key that is long enough"})
			send(&wire.Request{Type: wire.TypePing, Stamp: 1 << 40})
			send(&wire.Request{Type: wire.TypeAddBot, Bot: "nobody"})
			listen(t, conn, types, func(kind string, tick int) {
				if kind == wire.TypeFrame {
					send(&wire.Request{Tick: tick, Seq: tick + 1, Action: encoding.Append(nil, &tron.Action{Turn: tron.TurnLeft})})
				}
			})
		})
	}
}
