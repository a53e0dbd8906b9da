package contest_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/botarena/botarena/arena/wasi"
	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/internal/testsandbox"
	"github.com/botarena/botarena/internal/web/contest/client"
	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/room"
	"github.com/botarena/botarena/runner/upload"
	"github.com/botarena/botarena/runner/web"
)

func TestMain(m *testing.M) {
	wasi.Main()
	os.Exit(m.Run())
}

const budget = 4

// served is a contest on a site that is mounted under a path.
type served struct {
	*contest.Contest
	t          testing.TB
	tournament config.Tournament
	database   string
	stop       func()
	site       *web.Site
	// fresh has each start begin a new ladder.
	fresh bool
	// proxied puts the site behind nginx, with HTTPS and a slow line.
	proxied bool
	// extend, if set, adds to the site.
	extend func(*http.ServeMux, *layout.Site)
}

func cup(contest config.Contest) config.Tournament {
	return config.Tournament{
		Name: "cup", Game: config.Game{Rules: testgame.Game, Players: 2}, Format: format.Config{Kind: "ladder", Budget: budget},
		Limits: config.Limits{Move: time.Minute, Start: time.Minute}, Contest: &contest, Bots: []config.Bot{{Builtin: "one"}, {Builtin: "two"}},
	}
}

// serve starts a contest. Its test runs in parallel, since much of it is waiting for bots.
func serve(t *testing.T, tournament config.Tournament) *served {
	t.Parallel()
	s := &served{t: t, tournament: tournament, database: filepath.Join(t.TempDir(), "cup.db")}
	s.start()
	return s
}

func (s *served) start() {
	ledger, err := leaderboard.Open(s.t.Context(), s.database)
	s.must(err)
	routes := http.NewServeMux()
	server := httptest.NewServer(routes)
	root := server.URL + "/arena/"
	if s.proxied {
		root = startNginx(s.t, server.URL)
	}
	site, err := web.New(web.Options{Ledger: ledger, WithContest: true, Extend: s.extend, Drawings: map[string]string{"sums": "export default {}"}, Options: room.Options{
		Games: []rules.Ruleset{s.tournament.Game.Rules, hands}, URL: root, Timing: room.Timing{Countdown: time.Millisecond, Pause: time.Hour, Request: time.Minute},
	}})
	s.must(err)
	routes.Handle("/arena/", http.StripPrefix("/arena", site))
	if s.proxied {
		routes.Handle("/", withLatency(site))
	}
	ctx, cancel := context.WithCancel(context.Background())
	started, err := contest.Start(ctx, s.tournament, contest.Options{
		Options: runner.Options{Database: s.database, Host: site, Fresh: s.fresh}, Ledger: ledger, URL: root, Engine: wasi.Main(),
	})
	s.stop = sync.OnceFunc(func() {
		cancel()
		if err := started.Wait(); !errors.Is(err, context.Canceled) {
			s.t.Error(err)
		}
		site.Stop()
		server.Close()
		ledger.Close()
	})
	s.must(err)
	s.t.Cleanup(s.stop)
	s.Contest, s.site = started, site
	site.Contest.Open(started)
}

func (s *served) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// request makes a request such as "GET contest", with a form if fields are given in pairs.
func (s *served) request(request string, fields ...string) *http.Request {
	method, path, _ := strings.Cut(request, " ")
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Set(fields[i], fields[i+1])
	}
	r, err := http.NewRequestWithContext(s.t.Context(), method, s.URL()+path, strings.NewReader(form.Encode()))
	s.must(err)
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return r
}

type answer struct {
	status int
	header http.Header
	body   string
}

// send follows no redirect.
func (s *served) send(r *http.Request) answer {
	s.t.Helper()
	response, err := (&http.Transport{ExpectContinueTimeout: time.Minute, DisableKeepAlives: true}).RoundTrip(r)
	s.must(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	s.must(err)
	return answer{response.StatusCode, response.Header, string(text)}
}

func bearing(token string, r *http.Request) *http.Request {
	if token != "" {
		r.Header.Set("Authorization", "Bearer "+token)
	}
	return r
}

func withCookie(session string, r *http.Request) *http.Request {
	if session != "" {
		r.AddCookie(&http.Cookie{Name: "botarena_session", Value: session})
	}
	return r
}

func (s *served) ask(token, request string, fields ...string) (status int, body string) {
	s.t.Helper()
	got := s.send(bearing(token, s.request(request, fields...)))
	return got.status, got.body
}

// session returns the session that an answer starts.
func (s *served) session(got answer) string {
	s.t.Helper()
	cookie, err := http.ParseSetCookie(got.header.Get("Set-Cookie"))
	s.must(err)
	return cookie.Value
}

func (s *served) signIn(token string) (session string) {
	return s.session(s.send(s.request("POST contest/signin", "token", token)))
}

func (s *served) expect(want int, token, request string, fields ...string) string {
	s.t.Helper()
	status, body := s.ask(token, request, fields...)
	if status != want {
		s.t.Fatalf("%s: status %d, want %d: %.500s", request, status, want, body)
	}
	return body
}

// join spends a link, and returns a token.
func (s *served) join(link, name string) string {
	s.t.Helper()
	var issued contest.Issued
	s.must(json.Unmarshal([]byte(s.expect(http.StatusOK, "", s.joining(link), "name", name)), &issued))
	return issued.Secret
}

func (s *served) joining(link string) string { return "POST api/" + strings.TrimPrefix(link, s.URL()) }

func (s *served) invitation() string {
	links, err := s.Invite(s.t.Context(), 1)
	s.must(err)
	return links[0].Secret
}

func (s *served) client(token string) *client.Client {
	c, err := client.New(s.URL(), token)
	s.must(err)
	return c
}

func (s *served) submit(token string, entry contest.Entry) leaderboard.Submission {
	s.t.Helper()
	receipt, err := s.client(token).Submit(s.t.Context(), entry)
	s.must(err)
	return s.verdict(token, receipt)
}

func (s *served) verdict(token string, receipt contest.Receipt) leaderboard.Submission {
	s.t.Helper()
	version, err := s.client(token).Verdict(s.t.Context(), receipt.Submission)
	s.must(err)
	return version
}

func (s *served) refused(token string, entry contest.Entry, reason string) {
	s.t.Helper()
	if _, err := s.client(token).Submit(s.t.Context(), entry); err == nil || !strings.Contains(err.Error(), reason) {
		s.t.Errorf("got %v, want %q", err, reason)
	}
}

// module is a bot that beats the house's, and runs the instructions on its second turn.
func module(instructions string) contest.Entry {
	return contest.Entry{Upload: upload.Upload{Name: "mine.wasm", Data: testsandbox.Module(instructions)}}
}

// A connecting bot logs private, sends it in place of one answer, and draws marked.
const private, marked = "my-own-notes", "my-own-marks"

// enter submits a bot that connects, and returns its address once it has passed its trial.
func (s *served) enter(token string) (address string) {
	receipt, err := s.client(token).Submit(s.t.Context(), contest.Entry{Connect: true})
	s.must(err)
	s.connect(receipt.ConnectURL)
	s.verdict(token, receipt)
	return receipt.ConnectURL
}

// play asks for a rated match, and returns the ID of its room.
func (s *served) play(token string) string {
	var answer struct{ Room string }
	s.must(json.Unmarshal([]byte(s.expect(http.StatusOK, token, "POST api/contest/play")), &answer))
	return path.Base(answer.Room)
}

// await asks seldom, since each question takes the site some work.
func (s *served) await(what string, holds func() bool) {
	s.t.Helper()
	testenv.Await(s.t, what, func() bool {
		time.Sleep(50 * time.Millisecond)
		return holds()
	})
}

// publicMatchOf returns the path of a bot's first match, once its replay is public.
func (s *served) publicMatchOf(bot string) (path string) {
	s.await("a replay", func() bool {
		t := s.ladder()
		for m, err := range s.Ledger.Matches(s.t.Context(), t, leaderboard.Filter{Bot: bot, Limit: 1}) {
			s.must(err)
			path = fmt.Sprint("tournaments/cup/matches/", m.Number)
			return t.Settled >= m.SeedSharedUntil
		}
		return false
	})
	return path
}

// connect plays until the connection ends, and then closes gone.
func (s *served) connect(address string) (gone chan struct{}) {
	conn, err := socket.Dial(s.t.Context(), address, rules.JSON)
	s.must(err)
	gone = make(chan struct{})
	go func() {
		defer close(gone)
		defer conn.Close()
		for message, err := conn.Read(); err == nil; message, err = conn.Read() {
			var asked struct {
				Type string
				Tick int
			}
			switch _ = json.Unmarshal(message, &asked); {
			case asked.Type == "start":
				_ = conn.Write([]byte(`{"type":"ready"}`))
			case asked.Type == "turn" && asked.Tick == 1:
				_ = conn.Write(fmt.Appendf(nil, `{"tick":1,"action":{"add":%q}}`, private))
			case asked.Type == "turn":
				_ = conn.Write(fmt.Appendf(nil, `{"tick":%d,"action":{"add":9},"log":%q,"marks":[{"kind":"label","text":%q}]}`, asked.Tick, private, marked))
			}
		}
	}()
	return gone
}

// table returns the standings as the site serves them.
func (s *served) table() (rows map[string]leaderboard.Row) {
	var standings struct {
		Rows []leaderboard.Row `json:"standings"`
	}
	s.must(json.Unmarshal([]byte(s.expect(http.StatusOK, "", "GET api/tournaments/cup")), &standings))
	rows = map[string]leaderboard.Row{}
	for _, row := range standings.Rows {
		rows[row.Name] = row
	}
	return rows
}

func (s *served) awaitRating(bot string) leaderboard.Row {
	s.t.Helper()
	s.await(bot+"'s matches", func() bool { return s.table()[bot].Played >= budget })
	return s.table()[bot]
}

func (s *served) awaitFinal() {
	s.t.Helper()
	s.await("the final table", func() bool { return strings.Contains(s.expect(http.StatusOK, "", "GET api/contest"), `"final"`) })
}

func (s *served) ladder() *leaderboard.Tournament {
	t, err := s.Ledger.Tournament(s.t.Context(), "cup")
	s.must(err)
	return t
}
