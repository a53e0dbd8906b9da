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
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/botarena/botarena/arena/socket"
	"github.com/botarena/botarena/arena/wasi"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/internal/testsandbox"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/contest"
	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/room"
	"github.com/botarena/botarena/runner/upload"
	"github.com/botarena/botarena/runner/web"
	"github.com/botarena/botarena/runner/web/contest/client"
)

func TestMain(m *testing.M) {
	wasi.Main()
	os.Exit(m.Run())
}

const budget = 4

// served is a contest on a site that is mounted under a path.
type served struct {
	*contest.Contest
	t          *testing.T
	tournament config.Tournament
	database   string
	stop       func()
}

func cup(contest config.Contest) config.Tournament {
	return config.Tournament{
		Name: "cup", Game: config.Game{Rules: testgame.Game, Players: 2}, Format: format.Config{Kind: "ladder", Budget: budget},
		Limits: config.Limits{Move: time.Minute, Start: time.Minute}, Contest: &contest, Bots: []config.Bot{{Builtin: "one"}, {Builtin: "two"}},
	}
}

func serve(t *testing.T, tournament config.Tournament) *served {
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
	site, err := web.New(web.Options{Ledger: ledger, WithContest: true, Options: room.Options{
		Games: []rules.Ruleset{s.tournament.Game.Rules}, URL: root, Timing: room.Timing{Countdown: time.Millisecond},
	}})
	s.must(err)
	routes.Handle("/arena/", http.StripPrefix("/arena", site))
	ctx, cancel := context.WithCancel(context.Background())
	started, err := contest.Start(ctx, s.tournament, contest.Options{
		Options: runner.Options{Database: s.database, Host: site}, Ledger: ledger, URL: root, Engine: wasi.Main(),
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
	s.Contest = started
	site.Contest.Open(started)
}

func (s *served) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// ask sends a request such as "GET contest", with a form if fields are given in pairs.
func (s *served) ask(token, request string, fields ...string) (status int, body string) {
	s.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Set(fields[i], fields[i+1])
	}
	r, err := http.NewRequestWithContext(s.t.Context(), method, s.URL()+path, strings.NewReader(form.Encode()))
	s.must(err)
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if token != "" {
		r.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(r)
	s.must(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	s.must(err)
	return response.StatusCode, string(text)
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

// private is what a connecting bot logs, and sends in place of one answer.
const private = "my-own-notes"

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
				_ = conn.Write(fmt.Appendf(nil, `{"tick":%d,"action":{"add":9},"log":%q}`, asked.Tick, private))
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
	testenv.Await(s.t, bot+"'s matches", func() bool { return s.table()[bot].Played >= budget })
	return s.table()[bot]
}

func (s *served) awaitFinal() {
	s.t.Helper()
	testenv.Await(s.t, "the final table", func() bool { return strings.Contains(s.expect(http.StatusOK, "", "GET api/contest"), `"final"`) })
}

func (s *served) ladder() *leaderboard.Tournament {
	t, err := s.Ledger.Tournament(s.t.Context(), "cup")
	s.must(err)
	return t
}
