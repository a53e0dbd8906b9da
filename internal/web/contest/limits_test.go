package contest_test

import (
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/upload"
)

func TestLimitsAndNames(t *testing.T) {
	s := serve(t, cup(config.Contest{OpenSignUp: true, UploadsOnly: true, SignUpsPerHour: 1, UploadsPerHour: 2, Uploads: upload.Config{Limits: upload.Limits{UploadMiB: 1}}}))
	link := s.invitation()
	for name, status := range map[string]int{
		"": 400, "=1+1": 400, "\u200b": 400, "\u2800\u200d\u3164": 400, "ad\u200bmi\u200dn": 409, "x (removed)": 409, "a\x1bb": 400, strings.Repeat("é", 41): 400, "ADMIN": 409, "One": 409, "ada (In Person)": 409,
	} {
		s.expect(status, "", s.joining(link), "name", name)
	}
	const odd = "../<b>é?"
	token := s.join(link, odd)
	s.expect(http.StatusNotFound, "", s.joining(link), "name", "again")
	s.expect(http.StatusOK, "", "POST api/contest/signup", "name", "bea")
	s.expect(http.StatusTooManyRequests, "", "POST api/contest/signup", "name", "cy")

	for _, size := range []int{1<<20 + 1, 8 << 20} {
		s.refused(token, contest.Entry{Upload: upload.Upload{Name: "bot.py", Data: make([]byte, size)}}, "larger than 1 MiB")
	}
	s.refused(token, contest.Entry{Upload: upload.Upload{Name: "empty.py"}}, "exactly one")
	s.refused(token, contest.Entry{Connect: true}, "only uploaded bots")
	s.refused("wrong", module(""), "not signed in. The token is mistyped")
	for range 2 {
		s.submit(token, contest.Entry{Upload: upload.Upload{Name: "bot.zip", Data: []byte("PK\x03\x04 cut short")}})
	}
	s.refused(token, module(""), "2 submissions")
	assertAbsent(t, "the page", []byte(s.expect(http.StatusOK, token, "GET contest")), odd)
}

func TestAFolderOfFarTooManyFilesIsRefusedAtOnce(t *testing.T) {
	s := serve(t, cup(config.Contest{Uploads: upload.Config{Limits: upload.Limits{Files: 2}}}))
	ada := s.join(s.invitation(), "ada")
	for _, folder := range []struct{ files, want int }{{21, http.StatusRequestEntityTooLarge}, {20, http.StatusOK}} {
		status := s.send(bearing(ada, s.multipart("POST api/contest/submit", func(form *multipart.Writer) {
			for i := range folder.files {
				_, err := form.CreateFormFile("file", fmt.Sprint("bot/.git/", i))
				s.must(err)
			}
		}))).status
		if status != folder.want {
			t.Errorf("%d files: status %d, want %d", folder.files, status, folder.want)
		}
	}
}

// teams makes accounts, and returns their tokens.
func (s *served) teams(count int) []contest.Issued {
	tokens, err := s.ImportRoster(s.t.Context(), strings.NewReader(rosterOf(count)))
	s.must(err)
	return tokens.Tokens
}

func rosterOf(count int) string {
	roster := []byte("team\n")
	for i := range count {
		roster = fmt.Appendln(roster, "team", i)
	}
	return string(roster)
}

func TestEachLimitIsNamedInItsRefusal(t *testing.T) {
	s := serve(t, cup(config.Contest{}))
	admin := s.join(s.AdminLink, "")
	for _, person := range s.teams(8) {
		s.play(person.Secret)
	}
	expired, err := s.Ledger.Issue(t.Context(), leaderboard.Credential{Kind: leaderboard.Link, Expires: time.Now().Add(-time.Second)})
	s.must(err)
	for _, c := range []struct {
		request *http.Request
		status  int
		words   string
	}{
		{s.request("POST api/contest/play"), 429, "8 people"},
		{s.request("POST api/contest/join/"+expired[0], "name", "late"), 404, "out of date"},
		{s.request("POST api/contest/admin/link", "name", strings.Repeat("x", 16<<10)), 413, "16 KiB"},
		{s.request("POST api/contest/admin/invite", "count", "901"), 400, "1 to 900"},
		{s.roster(rosterOf(10_000)), 400, "line 901"},
		{s.roster(strings.Repeat("x", contest.MaxRosterBytes+1)), 413, "4 MiB"},
		{s.multipart("POST api/contest/submit", func(form *multipart.Writer) { s.must(form.WriteField("url", strings.Repeat("x", 501))) }), 400, "500 bytes"},
	} {
		if got := s.send(bearing(admin, c.request)); got.status != c.status || !strings.Contains(got.body, c.words) {
			t.Errorf("%s got %d %.200s, want %d and %q", c.request.URL.Path, got.status, got.body, c.status, c.words)
		}
	}

	oldest := s.signIn(admin)
	for range leaderboard.MaxSessions {
		s.signIn(admin)
	}
	if got := s.send(withCookie(oldest, s.request("GET contest/admin"))); got.status != http.StatusUnauthorized {
		t.Errorf("the oldest of too many sessions got %d", got.status)
	}
}

func TestUploadsThatAreArrivingAreBounded(t *testing.T) {
	s := serve(t, cup(config.Contest{Uploads: upload.Config{Limits: upload.Limits{UploadMiB: 1}}}))
	var senders sync.WaitGroup
	// begin returns once the site has read most of what it allows of one upload, or has refused it.
	begin := func(token string) (*httptest.ResponseRecorder, io.Closer) {
		body, sender := io.Pipe()
		r, answer := httptest.NewRequest(http.MethodPost, "/api/contest/submit", body), httptest.NewRecorder()
		r.Header.Set("Content-Type", "multipart/form-data; boundary=b")
		senders.Go(func() {
			s.site.ServeHTTP(answer, bearing(token, r))
			body.Close()
		})
		_, _ = sender.Write(append([]byte("--b\r\n\r\n"), make([]byte, 2_000_000)...))
		return answer, sender
	}
	teams := s.teams(9)
	var open []io.Closer
	for _, team := range teams[:8] {
		_, sender := begin(team.Secret)
		open = append(open, sender)
	}
	again, _ := begin(teams[0].Secret)
	last, sender := begin(teams[8].Secret)
	for _, sender := range append(open, sender) {
		sender.Close()
	}
	senders.Wait()
	if again.Code != http.StatusConflict || last.Code != http.StatusTooManyRequests || !strings.Contains(last.Body.String(), "at once") {
		t.Errorf("an account's second upload got %d, and the site's ninth %d %s", again.Code, last.Code, last.Body)
	}
	s.enter(teams[8].Secret)
}

func TestAnAccountListsAndLogsOnlyItsNewestVersions(t *testing.T) {
	s := serve(t, cup(config.Contest{UploadsPerHour: 1000}))
	ada := s.join(s.invitation(), "ada")
	accounts, err := s.Ledger.Accounts(t.Context())
	s.must(err)
	account := accounts[slices.IndexFunc(accounts, func(a leaderboard.Account) bool { return a.Name == "ada" })]
	for range 100 {
		v := leaderboard.Submission{Account: account.ID, Kind: "upload", Status: leaderboard.StatusRefused, Log: "it does not build"}
		_, err := s.Ledger.Submit(t.Context(), &v, nil)
		s.must(errors.Join(err, s.Ledger.Judge(t.Context(), &v, nil)))
	}
	s.submit(ada, module(""))
	s.await("the oldest log to go", func() bool {
		return !strings.Contains(s.expect(http.StatusOK, ada, "GET api/contest/bots/ada/1"), "it does not build")
	})
	s.shows(ada, "GET api/contest/bots/ada/2", "it does not build")
	if listed := s.entrant(ada).Versions; len(listed) != 100 || listed[0].Number != 101 {
		t.Errorf("%d versions are listed, from number %d", len(listed), listed[0].Number)
	}
}

func TestTrialAndPracticeMatchesTakeTurns(t *testing.T) {
	// While the gate is locked, each match that begins is counted and held up.
	var gate sync.RWMutex
	var begun atomic.Int32
	game := *testgame.Game
	game.New = func(c *testgame.Config, seats int, seated rules.Seats, env *rules.Env) rules.State[testgame.View, testgame.Action] {
		begun.Add(1)
		gate.RLock()
		defer gate.RUnlock()
		return testgame.Game.New(c, seats, seated, env)
	}
	tournament := cup(config.Contest{})
	tournament.Game.Rules, tournament.Bots = &game, tournament.Bots[:1]
	s := serve(t, tournament)
	s.must(s.Pause(t.Context(), true))
	atOnce := func(want int32, start func()) {
		t.Helper()
		gate.Lock()
		defer gate.Unlock()
		begun.Store(0)
		start()
		s.await("the first matches", func() bool { return begun.Load() >= want })
		time.Sleep(200 * time.Millisecond) // for one too many to show itself
		if begun.Load() != want {
			t.Errorf("%d matches have begun, want %d", begun.Load(), want)
		}
	}

	teams, receipts := s.teams(3), map[string]contest.Receipt{}
	// The first build also plays the game, to write its starters.
	s.submit(teams[0].Secret, module(""))
	atOnce(2, func() {
		for _, team := range teams {
			receipt, err := s.client(team.Secret).Submit(t.Context(), module(""))
			s.must(err)
			receipts[team.Secret] = receipt
		}
	})
	for token, receipt := range receipts {
		if v := s.verdict(token, receipt); v.Status != leaderboard.StatusPlaying {
			t.Fatalf("%+v", v)
		}
	}
	s.await("all to be in the standings", func() bool { return len(s.rows()) == 1+len(teams) })

	atOnce(1, func() {
		for _, team := range teams {
			s.expect(http.StatusSeeOther, team.Secret, "POST contest/practice", "opponent", "one")
			s.expect(http.StatusConflict, team.Secret, "POST contest/practice", "opponent", "one")
		}
	})
	for _, team := range teams {
		s.await("each one's turn", func() bool {
			return strings.Contains(s.expect(http.StatusOK, team.Secret, "GET contest/practice"), "Your bot won")
		})
	}
}

// hurried notes the time that is given to read a body, and lets it run out at once.
type hurried struct {
	http.ResponseWriter
	given *atomic.Int64
}

func (h hurried) SetReadDeadline(deadline time.Time) error {
	if left := time.Until(deadline); left > time.Minute {
		h.given.Store(int64(left.Round(time.Minute)))
		deadline = time.Now()
	}
	return http.NewResponseController(h.ResponseWriter).SetReadDeadline(deadline)
}

func TestAnUploadThatNeverArrivesIsEndedAfterTwoMinutes(t *testing.T) {
	s := serve(t, cup(config.Contest{}))
	var given atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.site.ServeHTTP(hurried{w, &given}, r) }))
	defer server.Close()
	conn, err := net.Dial("tcp", server.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	token := s.teams(1)[0].Secret
	fmt.Fprintf(conn, "POST /api/contest/submit HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n"+
		"Content-Type: multipart/form-data; boundary=b\r\nContent-Length: 1000\r\n\r\n--b\r\n", server.Listener.Addr(), token)
	answer, err := io.ReadAll(conn)
	if err != nil || !strings.HasPrefix(string(answer), "HTTP/1.1 400") || time.Duration(given.Load()) != 2*time.Minute {
		t.Errorf("after %v it got %q, %v", time.Duration(given.Load()), answer, err)
	}
	s.enter(token)
}
