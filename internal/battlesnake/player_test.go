package battlesnake

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
	"github.com/botarena/botarena/rules/snake"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "serve" {
		serveAsProgram(os.Args[2:])
	}
	goleak.VerifyTestMain(m)
}

// heard is a request as a bot reads it.
type heard struct {
	path  string
	raw   []byte
	Turn  int
	Board struct{ Snakes []battlesnake }
	You   battlesnake
}

// mock is a bot that goes round in a circle, unless onMove answers first.
type mock struct {
	details string
	onMove  func(w http.ResponseWriter, r *http.Request, turn int) (answered bool)

	mu          sync.Mutex
	requests    []heard
	connections int
}

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet {
		fmt.Fprintf(w, `{"apiversion":"1"%s}`, m.details)
		return
	}
	request := heard{path: r.URL.RequestURI()}
	request.raw, _ = io.ReadAll(r.Body)
	if json.Unmarshal(request.raw, &request) != nil || r.Header.Get("Content-Type") != "application/json" {
		http.Error(w, "bad request", http.StatusBadRequest)
		return
	}
	m.mu.Lock()
	m.requests = append(m.requests, request)
	m.mu.Unlock()
	if strings.HasSuffix(r.URL.Path, "/move") && (m.onMove == nil || !m.onMove(w, r, request.Turn)) {
		fmt.Fprintf(w, `{"move":%q,"shout":"turn %d"}`, grid.Dirs[request.Turn%4], request.Turn)
	}
}

func (m *mock) serve(t testing.TB) *Bot {
	server := httptest.NewUnstartedServer(m)
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		m.mu.Lock()
		defer m.mu.Unlock()
		if state == http.StateNew {
			m.connections++
		}
	}
	server.Start()
	t.Cleanup(server.Close)
	return &Bot{URL: server.URL}
}

func (m *mock) heard() []heard {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

func newPool(t testing.TB) *Servers {
	processes := process.NewPool(4)
	pool := NewServers(processes)
	t.Cleanup(func() { pool.Close(); processes.Close() })
	return pool
}

func newMatch(t testing.TB, pool *Servers, ticks int, bots ...*Bot) arena.Match {
	variant, err := snake.Game.Configure(rules.Settings{Preset: "battlesnake", Players: len(bots), Options: map[string]any{"max_ticks": ticks}})
	if err != nil {
		t.Fatal(err)
	}
	match := arena.Match{
		ID: "test", Variant: variant, Seed: 5, Players: make([]arena.Player, len(bots)), BotSeeds: make([]uint64, len(bots)),
		Limits: arena.Limits{Start: time.Minute, Move: time.Minute, Strikes: rules.NeverForfeit},
	}
	pool.Seat(&match, names[:len(bots)], bots)
	return match
}

var names = []string{`a "quoted" name`, "b", "c", "d"}

func play(t testing.TB, match arena.Match) arena.Result {
	t.Helper()
	result, err := arena.Run(t.Context(), match)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// shape lists the path and type of every value in some JSON.
func shape(t *testing.T, text []byte) []string {
	var whole any
	if err := json.Unmarshal(text, &whole); err != nil {
		t.Fatal(err)
	}
	found := map[string]bool{}
	var walk func(string, any)
	walk = func(path string, value any) {
		found[fmt.Sprintf("%s %T", path, value)] = true
		switch value := value.(type) {
		case map[string]any:
			for key, field := range value {
				walk(path+"."+key, field)
			}
		case []any:
			for _, item := range value {
				walk(path+"[]", item)
			}
		}
	}
	walk("", whole)
	return slices.Sorted(maps.Keys(found))
}

func sample(t *testing.T, name string) []byte {
	text, err := os.ReadFile(testenv.Shared(t, "battlesnake/samples/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestRequestsAndExportsHaveTheOfficialFields(t *testing.T) {
	m := new(mock)
	match := newMatch(t, newPool(t), 3, m.serve(t), new(mock).serve(t))
	result := play(t, match)
	want := shape(t, sample(t, "standard-move-turn0.json"))
	for _, request := range m.heard() {
		if got := shape(t, request.raw); !slices.Equal(got, want) {
			t.Errorf("%s has\n%v, want\n%v", request.path, got, want)
		}
	}
	var exported bytes.Buffer
	if err := Export(&exported, replay.New(match, names[:2], result)); err != nil {
		t.Fatal(err)
	}
	ours, official := slices.Collect(bytes.Lines(exported.Bytes())), slices.Collect(bytes.Lines(sample(t, "export-standard.jsonl")))
	if len(ours) != 6 || !bytes.Contains(ours[3], []byte(`"shout":"turn 1"`)) {
		t.Fatalf("the export is\n%s", &exported)
	}
	for i, line := range map[int][]byte{0: official[0], 1: official[1], 5: official[len(official)-1]} {
		if !slices.Equal(shape(t, ours[i]), shape(t, line)) {
			t.Errorf("line %d is %s, unlike %s", i, ours[i], line)
		}
	}
}

func TestAGameIsToldInOrderOverOneConnection(t *testing.T) {
	m, rival := &mock{details: `,"color":"url(x)","head":7`}, &mock{details: `,"color":"#12aB34","head":"safe"`}
	bot := m.serve(t)
	bot.URL += "/api/?key=1"
	match := newMatch(t, newPool(t), 2, bot, rival.serve(t))
	// With one core the rival answers first, and must still not be overheard.
	match.Cores = arena.NewCores(1)
	records := play(t, match).Records

	var told []string
	requests := m.heard()
	for _, r := range requests {
		told = append(told, fmt.Sprint(r.path, " ", r.Turn, " ", r.Board.Snakes[1].Shout))
	}
	want := []string{"/api/start?key=1 0 ", "/api/move?key=1 0 ", "/api/move?key=1 1 turn 0", "/api/end?key=1 2 turn 1"}
	if !slices.Equal(told, want) || m.connections != 1 {
		t.Fatalf("told %q over %d connections", told, m.connections)
	}
	if from, to := requests[0].You.Head, requests[3].You.Head; to != (grid.Point{X: from.X + 1, Y: from.Y + 1}) {
		t.Errorf("up and right led from %v to %v", from, to)
	}
	last := requests[3]
	if last.You.Name != names[0] || last.You.Look != (look{"#888888", "default", "default"}) || last.Board.Snakes[1].Look.Head != "safe" {
		t.Errorf("the last request is %s", last.raw)
	}
	if records[0].Colour != "" || records[1].Colour != "#12aB34" || records[0].Log[1] != (arena.LogEntry{Tick: 1, Source: FromShout, Text: "turn 1\n"}) {
		t.Errorf("records %+v", records)
	}
}

func TestAFailedMoveKeepsTheHeadingAndNamesItsFault(t *testing.T) {
	say := func(text string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }
	}
	raw := func(first, forever string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			defer conn.Close()
			for _, err := io.WriteString(conn, first); err == nil && forever != ""; {
				_, err = io.WriteString(conn, strings.Repeat(forever, 1000))
			}
		}
	}
	for name, c := range map[string]struct {
		answer http.HandlerFunc
		want   string
	}{
		"an error":        {http.NotFound, "invalid: answered with status 404"},
		"a redirect":      {http.RedirectHandler("/", http.StatusTemporaryRedirect).ServeHTTP, "invalid: answered with status 307"},
		"garbage":         {say(`{"move":"left"} ok`), "invalid: sent a body that is not"},
		"upper case":      {say(`{"move":"LEFT"}`), "invalid: gave a"},
		"no HTTP":         {raw("left\r\n", ""), "invalid: sent a broken"},
		"an endless body": {raw("HTTP/1.1 200 OK\r\n\r\n", " "), "invalid: sent a response of 64 KiB"},
		"endless headers": {raw("HTTP/1.1 200 OK\r\n", "A: b\r\n"), "invalid: sent a response of 64 KiB"},
		"a hang-up":       {raw("", ""), "crash: closed the connection"},
		"no answer":       {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, "timeout: gave no answer"},
	} {
		t.Run(name, func(t *testing.T) {
			testenv.WithSomeLimit(t, func(limit time.Duration) error {
				m := &mock{onMove: func(w http.ResponseWriter, r *http.Request, turn int) bool {
					if turn == 2 {
						c.answer(w, r)
					}
					return turn == 2
				}}
				match := newMatch(t, newPool(t), 3, m.serve(t))
				if name == "no answer" {
					match.Limits.Move = limit
				}
				faults := play(t, match).Records[0].Faults
				if len(faults) != 1 || faults[0].Forfeit || !strings.HasPrefix(fmt.Sprint(faults[0].Kind, ": ", faults[0].Reason), c.want) {
					return fmt.Errorf("faults %+v", faults)
				}
				if strings.Contains(faults[0].Reason, "stdout") {
					t.Errorf("a server is told that it %s", faults[0].Reason)
				}
				requests := m.heard()
				// It went up and right, and must go right again.
				from, next := requests[0].You.Head, requests[len(requests)-1].You
				if next.Head != (grid.Point{X: from.X + 2, Y: from.Y + 1}) || name == "no answer" && next.Latency != fmt.Sprint(limit.Milliseconds()) {
					return fmt.Errorf("it went from %+v to %+v", requests[0].You, next)
				}
				return nil
			})
		})
	}
}

func TestAServerMayCloseItsConnections(t *testing.T) {
	for _, warning := range []string{"", "Connection: close\r\n"} {
		m := &mock{onMove: func(w http.ResponseWriter, _ *http.Request, _ int) bool {
			conn, _, _ := http.NewResponseController(w).Hijack()
			defer conn.Close()
			fmt.Fprintf(conn, "HTTP/1.1 200 OK\r\n%sContent-Length: 13\r\n\r\n{\"move\":\"up\"}", warning)
			return true
		}}
		if record := play(t, newMatch(t, newPool(t), 2, m.serve(t))).Records[0]; record.Faults != nil || len(m.heard()) != record.Moves+2 {
			t.Errorf("with %q: faults %v after %d requests", warning, record.Faults, len(m.heard()))
		}
	}
}

func TestAnIdleConnectionThatIsClosedWithA408IsNoFault(t *testing.T) {
	m := &mock{onMove: func(w http.ResponseWriter, _ *http.Request, _ int) bool {
		conn, buffered, _ := http.NewResponseController(w).Hijack()
		defer conn.Close()
		fmt.Fprint(conn, "HTTP/1.1 200 OK\r\nContent-Length: 13\r\n\r\n{\"move\":\"up\"}")
		// To a client, this is the same as a farewell that has crossed its next request.
		if request, err := http.ReadRequest(buffered.Reader); err == nil {
			_, _ = io.Copy(io.Discard, request.Body)
			fmt.Fprint(conn, "HTTP/1.1 408 Request Timeout\r\nContent-Length: 0\r\n\r\n")
		}
		return true
	}}
	if record := play(t, newMatch(t, newPool(t), 2, m.serve(t))).Records[0]; record.Faults != nil || record.Moves != 2 {
		t.Errorf("%+v", record)
	}
}

func TestCancellingDoesNotWaitForAnAnswerToTheEnd(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	m := new(mock)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if m.ServeHTTP(w, r); r.URL.Path == "/end" {
			cancel()
			select {
			case <-r.Context().Done():
			case <-time.After(30 * time.Second):
				t.Error("the match is still waiting")
			}
		}
	}))
	defer server.Close()
	if result, err := arena.Run(ctx, newMatch(t, newPool(t), 2, &Bot{URL: server.URL})); err != nil || result.Ticks != 2 {
		t.Errorf("%d ticks, %v", result.Ticks, err)
	}
}

func TestALongShoutIsCutAtACharacter(t *testing.T) {
	_, shout, fault := readMove(http.StatusOK, []byte(`{"Move":"up","shout":"`+strings.Repeat("é", 300)+`"}`))
	if fault != nil || shout != strings.Repeat("é", maxShout) {
		t.Errorf("shout %q, fault %v", shout, fault)
	}
}

func TestTheExportNamesOnlyASoleWinner(t *testing.T) {
	translator := &translator{snakes: []battlesnake{{ID: "0", Name: "a"}, {ID: "1", Name: "b"}}}
	for want, standings := range map[result][]rules.Standing{
		{}: {{Rank: 1}}, {IsDraw: true}: {{Rank: 1}, {Rank: 1}}, {WinnerID: "1", WinnerName: "b"}: {{Rank: 2}, {Rank: 1}},
	} {
		if got := translator.result(standings); *got != want {
			t.Errorf("%v gives %+v", standings, got)
		}
	}
}

func TestOnlyPublicAddressesPassTheGuard(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: "8.8.8.8 172.32.0.1 100.128.0.1 ::ffff:8.8.8.8 2606:4700::1111",
		false: `127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 198.18.0.1 224.0.0.1 255.255.255.255
			:: ::1 ::ffff:127.0.0.1 ::127.0.0.1 fe80::1%eth0 fc00::1 fec0::1 ff02::1 64:ff9b::7f00:1 2002:7f00:1:: 2002:7f00:1::%eth0 2001::1`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			if isPublic(netip.MustParseAddr(address)) != want {
				t.Errorf("isPublic(%s) is not %v", address, want)
			}
		}
	}
}

func TestAGuardedBotIsNeverDialledOnLoopback(t *testing.T) {
	m, pool := new(mock), newPool(t)
	address := m.serve(t).URL
	for _, url := range []string{address, strings.Replace(address, "127.0.0.1", "localhost", 1)} {
		bot := &Bot{URL: url, PublicOnly: true}
		match := newMatch(t, pool, 2, bot)
		match.Players[0] = pool.Trial(bot, match)
		_, err := arena.Greet(t.Context(), match)
		if _, ok := errors.AsType[*arena.Fault](err); !ok || !strings.Contains(err.Error(), errNotPublic.Error()) || m.connections > 0 {
			t.Errorf("%s: %v, after %d connections", url, err, m.connections)
		}
	}
}

// BenchmarkMove has the bots in another process, so that a profile shows only our side.
func BenchmarkMove(b *testing.B) {
	pool := newPool(b)
	bots := []*Bot{program(), program(), program(), program()}
	moves := 0
	for b.Loop() {
		for _, record := range play(b, newMatch(b, pool, 200, bots...)).Records {
			moves += record.Moves
		}
	}
	b.ReportMetric(float64(moves)/float64(b.N), "moves/op")
}
