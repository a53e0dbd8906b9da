//go:build linux

package cli

import (
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules"
)

// awaitLog returns the part of the log that the pattern's group matches.
func (f folder) awaitLog(pattern string) string {
	var found []string
	testenv.Await(f, pattern, func() bool {
		found = regexp.MustCompile(pattern).FindStringSubmatch(f.read("log"))
		return found != nil
	})
	return found[1]
}

// visit says hello to the room whose page has the given URL, and then that it is ready.
func (f folder) visit(page string) (conn *socket.Conn) {
	url := strings.NewReplacer("http://", "ws://", "/rooms/", "/api/rooms/").Replace(page) + "/socket"
	testenv.Await(f, "the room to open", func() bool {
		conn, _ = socket.Dial(f.Context(), url, rules.JSON)
		return conn != nil
	})
	f.Cleanup(func() { _ = conn.Close() })
	_ = conn.Write([]byte(`{"type":"hello"}`))
	_ = conn.Write([]byte(`{"type":"ready"}`))
	return conn
}

// hear reads until the connection is closed.
func hear(conn *socket.Conn) (messages, reason string) {
	for {
		message, err := conn.Read()
		if err != nil {
			_, reason = socket.CloseCode(err)
			return messages, reason
		}
		messages += string(message)
	}
}

func TestServePlaysItsTournamentAndStaysOpen(t *testing.T) {
	t.Parallel()
	f := newFolder(t, "[format]\ngames = 4", greedyBot, "[[bot]]\nbuiltin = 'random'")
	serve := f.start("serve", "cup.toml", "--listen", "127.0.0.1:0")
	site := f.awaitLog(`(?s)open at (\S+)\n.*cup is finished`)
	response, err := http.Get(site + "tournaments/cup")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if page, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusOK || !strings.Contains(string(page), "greedy") {
		t.Errorf("the tournament's page is %s: %s", response.Status, page)
	}
	refusal, err := http.Get(site + "?" + strings.Repeat("x", 80<<10))
	if err != nil {
		t.Fatal(err)
	}
	if refusal.Body.Close(); refusal.StatusCode != http.StatusRequestHeaderFieldsTooLarge {
		t.Errorf("80 KiB of headers got %s", refusal.Status)
	}
	_ = serve.Process.Signal(os.Interrupt)
	f.finish(serve)
}

func TestOneMatchCanBeWatchedOrPlayed(t *testing.T) {
	t.Parallel()
	for last, pattern := range map[string]string{"--watch": `Watch at (\S+)\n`, "human": `you to connect to (\S+)\n`} {
		t.Run(last, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t)
			play := f.start("play", "snake", "greedy", "strong", last, "--set", "max_ticks=3", "--listen", "127.0.0.1:0")
			messages, reason := hear(f.visit(f.awaitLog(pattern)))
			if !strings.Contains(messages, `{"type":"frame","tick":3,`) || !strings.Contains(messages, `"phase":"results"`) || reason != "the tournament is over" {
				t.Errorf("heard %s, and then %q", messages, reason)
			}
			f.finish(play)
		})
	}
}
