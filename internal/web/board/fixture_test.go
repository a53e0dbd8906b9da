package board

import (
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/format"
)

const (
	masterSeed = 918273645546372
	// Match n has the seed matchSeeds + the first number of its rotation.
	matchSeeds = 7770000
	mount      = "/deep/er"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// rooms gives the live room of each tournament that has one.
type rooms map[string]string

func (r rooms) LiveRoom(ref string) string { return r[ref] }

// site is a server, mounted under a path, whose database another connection writes.
type site struct {
	t      testing.TB
	url    string
	writer *leaderboard.Ledger
	server *httptest.Server
}

func newSite(t testing.TB, live Live) *site {
	path := filepath.Join(t.TempDir(), "botarena.db")
	writer, reader := must(leaderboard.Open(t.Context(), path)), must(leaderboard.Open(t.Context(), path))
	mux, shell := http.NewServeMux(), layout.New()
	shell.Register(mux)
	Register(mux, shell, reader, live)
	server := httptest.NewServer(http.StripPrefix(mount, mux))
	t.Cleanup(func() {
		server.Close()
		reader.Close()
		writer.Close()
	})
	return &site{t, server.URL + mount, writer, server}
}

// cup is a tournament of duels that a test writes.
type cup struct {
	*leaderboard.Recorder
	t      testing.TB
	played int64
	// stop ends the run, as a process that exits does.
	stop func()
}

func (s *site) start(name string, bots ...string) *cup {
	t := &leaderboard.Tournament{
		Name: name, Seed: masterSeed, Planned: 100, Settings: []byte(`{"format":{"kind":"round-robin","games":100},"limits":{"move":"100ms"}}`),
		Pool: leaderboard.Pool{Game: "tron", Version: 1, Config: []byte(`{"width":9}`), Players: 2},
	}
	for i, bot := range bots {
		t.Entrants = append(t.Entrants, leaderboard.Entrant{
			Name: bot, Version: fmt.Sprintf("%08x", i), Kind: "command", Manifest: []byte(`{"command":"/home/private/bot"}`),
		})
	}
	check(s.writer.Create(s.t.Context(), t))
	stop := must(s.writer.Claim(name))
	s.t.Cleanup(stop)
	return &cup{Recorder: must(s.writer.Recorder(s.t.Context(), t)), t: s.t, stop: stop}
}

// next returns the next match, in which one entrant beats another. Each two matches share a seed.
func (c *cup) next(winner, loser int) leaderboard.Match {
	c.played++
	first := c.played - (c.played+1)%2
	return leaderboard.Match{
		Number: c.played, Seed: matchSeeds + first, SeedSharedUntil: first + 1, Ticks: 10, Replay: []byte("moves"), Fingerprint: uint64(c.played),
		Seats: []leaderboard.Seat{
			{Entrant: winner, Rank: 1, Moves: 10, Think: 20 * time.Millisecond, Slowest: 7 * time.Millisecond},
			{Entrant: loser, Rank: 2, Moves: 10},
		},
	}
}

func (c *cup) store(matches ...leaderboard.Match) { check(c.Commit(c.t.Context(), matches)) }

type answer struct {
	status int
	header http.Header
	body   string
	url    *url.URL
}

func (s *site) get(path string) answer { return fetch(s.url+path, "") }

func fetch(address, tag string) answer {
	request := must(http.NewRequest(http.MethodGet, address, nil))
	request.Header.Set("If-None-Match", tag)
	response, err := http.DefaultClient.Do(request)
	check(err)
	defer response.Body.Close()
	return answer{response.StatusCode, response.Header, string(must(io.ReadAll(response.Body))), response.Request.URL}
}

var linkPattern = regexp.MustCompile(`(?:href|src)="([^"]*)"`)

// links returns the addresses that a page refers to, resolved as a browser would.
func (a answer) links() (addresses []string) {
	for _, found := range linkPattern.FindAllStringSubmatch(a.body, -1) {
		target := must(a.url.Parse(html.UnescapeString(found[1])))
		target.Fragment = ""
		addresses = append(addresses, target.String())
	}
	return addresses
}

func numbered(bots int) (names []string) {
	for i := range bots {
		names = append(names, fmt.Sprint("bot", i))
	}
	return names
}

func (c *cup) describe(structure *format.Structure) {
	check(c.Describe(c.t.Context(), leaderboard.Outline{Planned: 100, Structure: must(json.Marshal(structure))}))
}
