package socket_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/internal/testsandbox"
	"github.com/botarena/botarena/rules"
)

func serve(t *testing.T, handler http.HandlerFunc) (url string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return "ws" + strings.TrimPrefix(server.URL, "http")
}

// pair returns our end of a connection, and the plain library's.
func pair(t *testing.T) (ours *socket.Conn, theirs *websocket.Conn) {
	accepted := make(chan *socket.Conn, 1)
	theirs, response, err := websocket.DefaultDialer.Dial(serve(t, func(w http.ResponseWriter, r *http.Request) {
		conn, _ := socket.Accept(w, r)
		accepted <- conn
	}), nil)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	ours = <-accepted
	t.Cleanup(func() { ours.Close(); theirs.Close() })
	return ours, theirs
}

func TestTheReadLimitCountsAllFramesOfAMessage(t *testing.T) {
	ours, theirs := pair(t)
	go func() {
		// The library cuts these into frames of 4 KiB.
		_ = theirs.WriteMessage(websocket.TextMessage, make([]byte, protocol.MaxReply))
		_ = theirs.WriteMessage(websocket.TextMessage, make([]byte, protocol.MaxReply+1))
	}()
	if message, err := ours.Read(); err != nil || len(message) != protocol.MaxReply {
		t.Fatalf("%d bytes, %v", len(message), err)
	}
	_, err := ours.Read()
	if fault, ok := errors.AsType[*arena.Fault](err); !ok || fault.Reason != "sent a message of over 64 KiB" {
		t.Errorf("got %v", err)
	}
	if _, _, err := theirs.ReadMessage(); !websocket.IsCloseError(err, websocket.CloseMessageTooBig) {
		t.Errorf("the bot is told %v", err)
	}
}

func TestPingsAreAnsweredAndACrashHasAReason(t *testing.T) {
	ours, theirs := pair(t)
	var pong string
	theirs.SetPongHandler(func(data string) error { pong = data; return nil })
	_ = theirs.WriteMessage(websocket.PingMessage, []byte("there?"))
	_ = theirs.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(socket.CloseCrashed, ""))
	_, err := ours.Read()
	if fault, ok := errors.AsType[*arena.Fault](err); !ok || fault.Kind != arena.Crash || fault.Reason == "" {
		t.Errorf("got %#v", err)
	}
	if _, _, err := theirs.ReadMessage(); pong != "there?" || !websocket.IsCloseError(err, socket.CloseCrashed) {
		t.Errorf("pong %q, then %v", pong, err)
	}
}

func TestAFloodOfPingsOrPongsEndsTheConnection(t *testing.T) {
	for _, kind := range []int{websocket.PingMessage, websocket.PongMessage} {
		ours, theirs := pair(t)
		go func() {
			for range 100_000 {
				_ = theirs.WriteMessage(kind, nil)
			}
			_ = theirs.WriteMessage(websocket.TextMessage, nil)
		}()
		_, err := ours.Read()
		if fault, ok := errors.AsType[*arena.Fault](err); !ok || !strings.Contains(fault.Reason, "pings or pongs") {
			t.Errorf("frames of kind %d: %v", kind, err)
		}
	}
}

func TestShutdownCutsItsReasonAndOutlastsASilentPeer(t *testing.T) {
	ours, theirs := pair(t)
	theirs.SetCloseHandler(func(int, string) error { return nil })
	ours.Shutdown(socket.CloseNotReady, strings.Repeat("é", 100))
	_, _, err := theirs.ReadMessage()
	if code, reason := socket.CloseCode(err); code != socket.CloseNotReady || reason != strings.Repeat("é", 61) {
		t.Errorf("got %v", err)
	}
	if _, err := ours.Read(); err == nil {
		t.Error("a message came from nowhere")
	}
}

func TestABotThatKeepsDroppingBeforeItIsReadyForfeits(t *testing.T) {
	var gate socket.Gate
	bot, url := gate.Expect("token", time.Minute, nil), serve(t, gate.ServeHTTP)
	defer bot.Dismiss(socket.CloseFinished, "done")
	go func() {
		for {
			conn, err := socket.Dial(t.Context(), url+"/token", rules.JSON)
			if err != nil {
				return
			}
			_, _ = conn.Read()
			_ = conn.Close()
		}
	}()
	player, release, err := bot.Reserve(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	testsandbox.Play(t, testsandbox.Match(player), "dropped its connection 10 times")
}

func TestDialEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	url := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	if _, err := socket.Dial(ctx, url, rules.JSON); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
