package contest_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"path"
	"testing"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/room/wire"
)

func TestABotThatHasLeftTheConfigKeepsItsName(t *testing.T) {
	s := serve(t, cup(config.Contest{}))
	s.stop()
	s.tournament.Bots = s.tournament.Bots[:1]
	s.start()
	s.expect(http.StatusConflict, "", s.joining(s.invitation()), "name", "two")
}

// hooked calls a function before it is first read.
type hooked struct {
	io.Reader
	first func()
}

func (h *hooked) Read(p []byte) (int, error) {
	if h.first != nil {
		h.first()
		h.first = nil
	}
	return h.Reader.Read(p)
}

// hold sends a request, and calls accepted once the site has asked for its body and before sending that.
func (s *served) hold(r *http.Request, accepted func()) (status int) {
	r.Header.Set("Expect", "100-continue")
	r.Body = io.NopCloser(&hooked{r.Body, accepted})
	return s.send(r).status
}

// multipart makes a request with such a form.
func (s *served) multipart(request string, fill func(*multipart.Writer)) *http.Request {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	fill(form)
	s.must(form.Close())
	r := s.request(request)
	r.Body, r.GetBody, r.ContentLength = io.NopCloser(&body), nil, int64(body.Len())
	r.Header.Set("Content-Type", form.FormDataContentType())
	return r
}

func (s *served) roster(text string) *http.Request {
	return s.multipart("POST api/contest/admin/roster", func(form *multipart.Writer) {
		file, err := form.CreateFormFile("roster", "teams.csv")
		s.must(err)
		fmt.Fprint(file, text)
	})
}

func TestARequestThatIsHeldBackDoesNotOutlastItsSendersRights(t *testing.T) {
	s := serve(t, cup(config.Contest{}))
	revoke := func(name string) error { return s.Revoke(t.Context(), name) }
	demote := func(name string) error { return s.Promote(t.Context(), name, false) }
	connect := s.multipart("POST api/contest/submit", func(form *multipart.Writer) { s.must(form.WriteField("connect", "true")) })
	for name, c := range map[string]struct {
		request   *http.Request
		meanwhile func(name string) error
		want      int
	}{
		"ada": {connect, revoke, http.StatusForbidden},
		"bea": {s.request("POST api/contest/admin/link", "name", "bea"), revoke, http.StatusUnauthorized},
		"cy":  {s.request("POST api/contest/admin/promote", "name", "cy"), demote, http.StatusForbidden},
		"di":  {s.roster("team\nnew\n"), demote, http.StatusForbidden},
	} {
		token := s.join(s.invitation(), name)
		s.must(s.Promote(t.Context(), name, true))
		status := s.hold(bearing(token, c.request), func() {
			if err := c.meanwhile(name); err != nil {
				t.Error(err)
			}
		})
		if status != c.want {
			t.Errorf("%s: status %d, want %d", c.request.URL.Path, status, c.want)
		}
	}
	if stored, err := s.Ledger.CurrentSubmissions(t.Context()); len(stored) > 0 || err != nil {
		t.Errorf("stored %+v, %v", stored, err)
	}
}

func TestANewTokenSignsOutEveryOtherBrowser(t *testing.T) {
	s := serve(t, cup(config.Contest{}))
	token := s.join(s.invitation(), "ada")
	other, mine := s.signIn(token), s.signIn(token)
	renewed := s.session(s.send(withCookie(mine, s.request("POST contest/token", "confirm", "yes"))))
	for session, want := range map[string]int{other: http.StatusUnauthorized, mine: http.StatusUnauthorized, renewed: http.StatusOK} {
		if got := s.send(withCookie(session, s.request("GET contest/bots/ada"))); got.status != want {
			t.Errorf("status %d, want %d", got.status, want)
		}
	}
	s.expect(http.StatusUnauthorized, token, "GET api/contest/bots/ada")

	// A sign-in that was under way as the token ended gets no session.
	account, err := s.Account(t.Context(), "ada")
	s.must(err)
	late := leaderboard.Credential{Kind: leaderboard.Session, Account: account.ID, Proof: token}
	if _, err := s.Ledger.Issue(t.Context(), late); !errors.Is(err, leaderboard.ErrNotFound) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyARevocationCallsOffAPersonsMatch(t *testing.T) {
	tournament := cup(config.Contest{})
	tournament.Game.Options, tournament.Bots = map[string]any{"ticks": 100_000}, tournament.Bots[:1]
	s := serve(t, tournament)
	ada, bea := s.join(s.invitation(), "ada"), s.join(s.invitation(), "bea")
	room := s.play(ada)
	playing, waiting := s.visit("", room, wire.Request{}), s.visit("", s.play(bea), wire.Request{})
	playing.send(wire.Request{Type: wire.TypeReady})
	playing.next(wire.TypeFrame)

	s.expect(http.StatusOK, ada, "POST api/contest/token")
	// As from another process, which leaves the site to notice.
	admin := contest.Admin{Ledger: s.Ledger}
	s.must(admin.Revoke(t.Context(), "bea"))
	waiting.closed("called off")
	playing.try(wire.Request{})

	s.must(admin.Revoke(t.Context(), "ada"))
	playing.closed("called off")
	s.await("the room to go", func() bool {
		status, _ := s.ask("", "GET api/rooms/"+room)
		return status == http.StatusNotFound
	})
	if row, rated := s.table()["ada (in person)"]; rated {
		t.Errorf("it was rated: %+v", row)
	}
}

func TestABotIsToldWhoseFaultARefusalIs(t *testing.T) {
	s := serve(t, cup(config.Contest{}))
	socket := s.enter(s.join(s.invitation(), "ada"))
	address, dismissed := "GET "+contest.BotPath+path.Base(socket), s.connect(socket)
	s.expect(http.StatusUnauthorized, "", address+"x")
	s.must(s.Close(t.Context()))
	<-dismissed
	s.expect(http.StatusGone, "", address)
	s.must(s.Ledger.Close())
	s.expect(http.StatusInternalServerError, "", address)
}
