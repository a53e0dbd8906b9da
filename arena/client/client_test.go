package client_test

import (
	"bytes"
	"net"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/client"
	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
	"github.com/botarena/botarena/rules/tron"
)

type tronMatch = client.Match[tron.Config, tron.View, tron.Action]

func TestSearchForeseesEachViewAcrossADrop(t *testing.T) {
	var gate socket.Gate
	remote, sockets := gate.Expect("token", time.Minute, nil), make(chan net.Conn, 2)
	server := httptest.NewUnstartedServer(&gate)
	server.Config.ConnState = func(conn net.Conn, state http.ConnState) {
		if state == http.StateHijacked {
			sockets <- conn
		}
	}
	server.Start()
	defer server.Close()

	var starts, foreseen int
	bot := client.New(tron.Game, func(match *tronMatch) func(*tron.View, *tron.Action) {
		starts++
		position, expected := match.NewPosition(), new(tron.View)
		return func(view *tron.View, action *tron.Action) {
			if expected.Tick > 0 && reflect.DeepEqual(view, expected) {
				foreseen++
			}
			if match.Tick == 2 && starts == 1 {
				_ = (<-sockets).Close()
			}
			action.Dir = grid.Down
			match.Logf("tick %d", match.Tick)
			position.Restore(match.Tick, view)
			position.Step([]tron.Action{*action, {}})
			position.Observe(match.Seat, expected)
		}
	})
	ended := make(chan error, 1)
	go func() { ended <- bot.Connect(t.Context(), "ws"+strings.TrimPrefix(server.URL, "http")+"/token") }()

	variant, err := tron.Game.Configure(rules.Settings{Preset: "classic", Options: map[string]any{"max_ticks": int64(8)}})
	if err != nil {
		t.Fatal(err)
	}
	player, release, err := remote.Reserve(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	result, err := arena.Run(t.Context(), arena.Match{
		Variant: variant, BotSeeds: []uint64{1, 2}, Limits: arena.Limits{Start: time.Minute, Move: time.Minute, Reconnect: time.Minute},
		Players: []arena.Player{player, arena.Inline(rules.BotFunc(func(*tron.View, *tron.Action) {}))},
	})
	if err != nil {
		t.Fatal(err)
	}
	release()
	remote.Dismiss(socket.CloseFinished, "done")
	if err := <-ended; err != nil {
		t.Fatal(err)
	}
	if record := result.Records[0]; len(record.Faults) > 0 || starts != 2 || foreseen != 7 || !strings.HasSuffix(arena.LogText(record.Log), "tick 6\ntick 7\n") {
		t.Errorf("%d starts, %d views foreseen, and the record %+v", starts, foreseen, record)
	}
}

func TestServe(t *testing.T) {
	variant, err := tron.Game.Configure(rules.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	start := `{"type":"start","game":"tron","players":2,"config":` + string(variant.Config) + "}\n"
	turn := `{"type":"turn","tick":3,"view":{"width":25}}` + "\n"
	const answers = `{"type":"ready","tick":0}` + "\n" + `{"tick":3,"action":{"dir":"up"},"log":"25","marks":[{"kind":"cell","x":2,"y":0}]}` + "\n"
	for _, c := range []struct{ in, out, problem string }{
		{in: start + `{"type":"news","tick":"soon"}` + "\n" + turn + `{"type":"end","ranks":[]}` + "\n" + start + turn, out: answers + answers},
		{in: strings.Replace(start, "tron", "snake", 1), problem: "this bot plays tron, and the match is of snake"},
		{in: strings.Replace(start, `"wrap"`, `"portals"`, 1), problem: "the server's version"},
	} {
		var out bytes.Buffer
		err := client.New(tron.Game, func(match *tronMatch) func(*tron.View, *tron.Action) {
			return func(view *tron.View, action *tron.Action) {
				action.Dir = grid.Up
				match.Logf("%d", view.Width)
				match.Mark(protocol.Mark{Kind: protocol.MarkCell, X: 2})
				match.Mark(protocol.Mark{Kind: protocol.MarkLabel, Text: strings.Repeat("x", protocol.MaxReply)})
			}
		}).Serve(strings.NewReader(c.in), &out)
		if out.String() != c.out || (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) {
			t.Errorf("%.60s: got %q and %v", c.in, &out, err)
		}
	}
}
