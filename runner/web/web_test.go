package web_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/runner/room"
	"github.com/botarena/botarena/runner/web"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestAMountedSiteAnswersOnlyItsOwnPagesAndNames(t *testing.T) {
	ledger, err := leaderboard.Open(t.Context(), filepath.Join(t.TempDir(), "db"))
	if err != nil {
		t.Fatal(err)
	}
	defer ledger.Close()
	site, err := web.New(web.Options{
		Options: room.Options{Games: builtin.Games(), URL: "https://arena.test/arena/"},
		Ledger:  ledger, Hosts: []string{"Proxy.test"}, Origins: []string{"https://friend.test"},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer site.Stop()
	server := httptest.NewServer(http.StripPrefix("/arena", site))
	defer server.Close()

	const upgrade = "Connection=Upgrade Upgrade=websocket Sec-WebSocket-Version=13 Sec-WebSocket-Key=MDEyMzQ1Njc4OWFiY2RlZg== "
	for _, c := range []struct {
		request, headers string
		status           int
		words            string
	}{
		{"POST /api/rooms", "", 201, "tron duel"},
		{"GET /", "", 200, "<html"},
		{"GET /leaderboards", "", 200, "<html"},
		{"GET /nowhere", "", 404, "nothing at this address"},
		{"GET /api/rooms/none", "", 404, "lobby"},
		{"GET /bot/wrong", "", 401, "token"},

		{"GET /api/rooms", "Host=localhost:1", 200, "tron duel"},
		{"GET /api/rooms", "Host=[::1]:1", 200, "tron duel"},
		{"GET /api/rooms", "Host=arena.test", 200, "tron duel"},
		{"GET /api/rooms", "Host=proxy.test.:80", 200, "tron duel"},
		{"GET /api/rooms", "Host=other.test", 403, "--allow-host"},
		{"GET /", "Host=localhost.other.test", 403, "--allow-host"},

		{"POST /api/rooms", "Origin=" + server.URL, 201, ""},
		{"POST /api/rooms", "Origin=https://other.test", 403, "--allow-origin"},
		{"POST /api/rooms", "Sec-Fetch-Site=same-site", 403, "--allow-origin"},
		{"OPTIONS /api/rooms", "Origin=https://friend.test Sec-Fetch-Site=cross-site", 204, ""},
		{"POST /api/rooms", "Origin=https://friend.test Sec-Fetch-Site=cross-site", 201, ""},

		{"GET /api/rooms/ID/socket", upgrade + "Origin=" + server.URL, 101, ""},
		{"GET /api/rooms/ID/socket", upgrade + "Origin=https://friend.test", 101, ""},
		{"GET /api/rooms/ID/socket", upgrade + "Origin=https://other.test", 403, ""},
		{"GET /api/rooms/ID/bot", upgrade + "Origin=https://other.test", 403, ""},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		if rooms := site.Lobby().Rooms; len(rooms) > 0 {
			path = strings.Replace(path, "ID", rooms[0].ID, 1)
		}
		if status, body := fetch(t, server, method, path, c.headers); status != c.status || !strings.Contains(body, c.words) {
			t.Errorf("%s with %s got %d %.200q, want %d and %q", c.request, c.headers, status, body, c.status, c.words)
		}
	}
}

func fetch(t *testing.T, server *httptest.Server, method, path, headers string) (status int, body string) {
	var content io.Reader
	if method == http.MethodPost {
		content = strings.NewReader(`{"game":"tron"}`)
	}
	request, err := http.NewRequest(method, server.URL+"/arena"+path, content)
	if err != nil {
		t.Fatal(err)
	}
	for header := range strings.FieldsSeq(headers) {
		name, value, _ := strings.Cut(header, "=")
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	response, err := server.Client().Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusSwitchingProtocols {
		return response.StatusCode, ""
	}
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

func TestWhatCanShrinkIsCompressed(t *testing.T) {
	site, err := web.New(web.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer site.Stop()
	for path, want := range map[string]string{"/": "gzip", "/assets/site.css": "gzip", "/viewer/rules.wasm.gz": ""} {
		r, answer := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
		r.Header.Set("Accept-Encoding", "gzip")
		if site.ServeHTTP(answer, r); answer.Code != http.StatusOK || answer.Header().Get("Content-Encoding") != want {
			t.Errorf("%s got %d %v", path, answer.Code, answer.Header())
		}
	}
}

func TestABodyThatNeverComesEndsItsRequest(t *testing.T) {
	site, err := web.New(web.Options{Options: room.Options{Timing: room.Timing{Request: time.Millisecond}}})
	if err != nil {
		t.Fatal(err)
	}
	defer site.Stop()
	server := httptest.NewServer(site)
	defer server.Close()
	for _, request := range []string{"POST /api/rooms", "GET /api/rooms"} {
		conn, err := net.Dial("tcp", server.Listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		_ = conn.SetDeadline(time.Now().Add(time.Minute))
		fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{", request)
		if answer, err := io.ReadAll(conn); err != nil || !strings.HasPrefix(string(answer), "HTTP/1.1 ") {
			t.Errorf("%s got %q, %v", request, answer, err)
		}
	}
}

func TestBadOriginsAndURLsAreRefused(t *testing.T) {
	for words, options := range map[string]web.Options{
		"an origin is like": {Origins: []string{"friend.test"}},
		"URL must be like":  {Options: room.Options{URL: "arena.test"}},
	} {
		if _, err := web.New(options); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q in it", err, words)
		}
	}
}
