package client_test

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/botarena/botarena/arena/client"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/rules/tron"
)

// connect plays against a server until that fails, or has nothing more to play.
func connect(t *testing.T, url string) error {
	bot := client.New(tron.Game, func(*tronMatch) func(*tron.View, *tron.Action) { return nil })
	bot.Patience = time.Hour
	return bot.Connect(t.Context(), url)
}

func serve(t *testing.T, talk func(*socket.Conn)) (url string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if conn, err := socket.Accept(w, r); err == nil {
			defer conn.Close()
			talk(conn)
		}
	}))
	t.Cleanup(server.Close)
	return "ws" + strings.TrimPrefix(server.URL, "http")
}

func TestWhatWaitingCannotMendIsToldAtOnce(t *testing.T) {
	untrusted := httptest.NewUnstartedServer(http.NotFoundHandler())
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	defer untrusted.Close()
	oversized := serve(t, func(conn *socket.Conn) {
		_ = conn.Write(make([]byte, 4<<20+1))
		_, _ = conn.Read()
	})
	for want, url := range map[string]string{
		"must begin with ws://": untrusted.URL,
		"certificate":           "ws" + strings.TrimPrefix(untrusted.URL, "http"),
		"the server sent a message of over 4096 KiB": oversized,
	} {
		if err := connect(t, url); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAServerThatDropsEachConnectionIsNotHammered(t *testing.T) {
	var connections atomic.Int32
	url := serve(t, func(conn *socket.Conn) {
		if connections.Add(1) == 3 {
			conn.Shutdown(socket.CloseFinished, "done")
			_, _ = conn.Read()
		}
	})
	began := time.Now()
	if err := connect(t, url); err != nil || time.Since(began) < 400*time.Millisecond {
		t.Errorf("three connections within %v: %v", time.Since(began), err)
	}
}

func TestTheServerIsToldWhyABotCannotPlay(t *testing.T) {
	told := make(chan error, 1)
	err := connect(t, serve(t, func(conn *socket.Conn) {
		_ = conn.Write([]byte(`{"type":"start","game":"snake"}`))
		_, err := conn.Read()
		told <- err
	}))
	const want = "this bot plays tron, and the match is of snake"
	if heard := <-told; err == nil || err.Error() != want || heard.Error() != want {
		t.Errorf("the bot got %v, and the server %v", err, heard)
	}
}
