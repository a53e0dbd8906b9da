package contest_test

import (
	"bytes"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/internal/testsandbox"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/snake"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/room/wire"
	"github.com/botarena/botarena/runner/upload"
)

func TestVersionsFromUploadToAFinalTableAcrossRestarts(t *testing.T) {
	if testing.Short() {
		t.Skip("starts many processes, each of which the race detector keeps for a second")
	}
	s := serve(t, cup(config.Contest{}))
	admin, ada := s.join(s.AdminLink, ""), s.join(s.invitation(), "ada")
	if v := s.submit(ada, module("")); v.Status != leaderboard.StatusPlaying {
		t.Fatalf("%+v", v)
	}
	first := s.awaitRating("ada")
	for reason, entry := range map[string]contest.Entry{
		"crash": module(testsandbox.Trap), "MiB of memory": module(testsandbox.Grow),
		"not built": {Upload: upload.Upload{Name: "bot.zip", Data: []byte("PK\x03\x04 cut short")}},
	} {
		v := s.submit(ada, entry)
		if v.Status != leaderboard.StatusRefused || !strings.Contains(v.Verdict, reason) {
			t.Errorf("want %q: %+v", reason, v)
		}
		s.expect(http.StatusNotFound, ada, fmt.Sprintf("GET contest/bots/ada/%d/code", v.Number))
	}
	if desk := s.expect(http.StatusOK, admin, "GET contest/admin"); !strings.Contains(desk, "version 4: refused") {
		t.Errorf("the admin is not told of the refusal: %s", desk)
	}
	if _, err := s.client(ada).Verdict(t.Context(), leaderboard.Submission{Bot: "ada", Number: 5}); err == nil || !strings.Contains(err.Error(), "look for it at "+s.URL()+"contest/bots/ada/5") {
		t.Errorf("a verdict that cannot be had: %v", err)
	}
	s.expect(http.StatusOK, admin, "POST api/contest/admin/pause")
	s.stop()
	if kept, _ := os.ReadDir(s.database + "-bots"); len(kept) != 1 {
		t.Errorf("refused uploads have left something behind: %v", kept)
	}

	// The database alone is enough.
	s.must(os.RemoveAll(s.database + "-bots"))
	s.start()
	bea := s.join(s.invitation(), "bea")
	s.submit(bea, module(testsandbox.NoFolder))
	if rows := s.table(); s.AdminLink != "" || rows["ada"].Version != first.Version || rows["bea"].Played > 0 {
		t.Errorf("the link is %q, and the paused table %+v", s.AdminLink, rows)
	}
	s.expect(http.StatusOK, admin, "POST api/contest/admin/disable", "name", "one")
	s.expect(http.StatusOK, admin, "POST api/contest/admin/disqualify", "name", "two")
	s.expect(http.StatusOK, admin, "POST api/contest/admin/close")
	s.refused(ada, module(""), "has closed")
	s.expect(http.StatusOK, admin, "POST api/contest/admin/resume")
	s.awaitFinal()
	final := s.table()
	if len(final) != 3 || final["bea"].Draws < budget || final["bea"].Wins > 0 {
		t.Errorf("bea did not play ada alone: %+v", final)
	}

	s.stop()
	s.start()
	s.expect(http.StatusConflict, admin, "POST api/contest/admin/reopen")
	s.refused(ada, module(""), "has closed")
	if again := s.table(); !reflect.DeepEqual(again, final) {
		t.Errorf("the final table has changed:\n%+v\n%+v", final, again)
	}
	s.expect(http.StatusOK, admin, "POST api/contest/admin/disqualify", "name", "one")
	if rows := s.table(); len(rows) != 2 || math.Abs(rows["ada"].Elo+rows["bea"].Elo-3000) > 0.2 {
		t.Errorf("the ratings were not fitted again: %+v", rows)
	}
}

func TestTheDeadlineEndsTheContest(t *testing.T) {
	s := serve(t, cup(config.Contest{Deadline: time.Now().Add(-time.Second)}))
	s.refused(s.join(s.invitation(), "ada"), module(""), "has closed")
	s.awaitFinal()
	if row := s.table()["two"]; row.Wins < budget {
		t.Errorf("it ended unsettled: %+v", row)
	}
}

// records unpacks what a replay's file says of its bots.
func (s *served) records(file []byte) string {
	match, err := replay.Read(bytes.NewReader(file), []rules.Ruleset{s.tournament.Game.Rules})
	s.must(err)
	return fmt.Sprint(match.Records)
}

func assertAbsent(t testing.TB, where string, content []byte, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if bytes.Contains(content, []byte(text)) {
			t.Errorf("%s holds %s", where, text)
		}
	}
}

func TestAConnectingBotPlaysOnlyWhileItIsThere(t *testing.T) {
	s := serve(t, cup(config.Contest{}))
	ada := s.join(s.invitation(), "ada")
	first := s.enter(ada)
	s.awaitRating("ada")
	assertAbsent(t, "the page of a ladder, which has no end in sight,", []byte(s.expect(http.StatusOK, "", "GET tournaments/cup")), "<progress")
	s.must(s.Pause(t.Context(), true))
	s.stop()
	s.start()
	s.must(s.Pause(t.Context(), false))
	s.enter(s.join(s.invitation(), "bea"))
	s.awaitRating("bea")

	// It is all that the newcomer could play.
	for _, bot := range []string{"one", "two", "bea"} {
		s.must(s.SetBotState(t.Context(), bot, leaderboard.Disabled))
	}
	s.submit(s.join(s.invitation(), "cy"), module(""))
	address := strings.Replace(s.URL(), "http", "ws", 1) + contest.BotPath + filepath.Base(first)
	gone := s.connect(address)
	if cy, ada := s.awaitRating("cy"), s.table()["ada"]; cy.Losses == 0 || ada.NoShows > 0 {
		t.Errorf("%+v\n%+v", cy, ada)
	}
	s.must(s.Revoke(t.Context(), "ADA"))
	<-gone
	s.expect(http.StatusUnauthorized, ada, "GET api/contest/bots/ada")
	if _, err := socket.Dial(t.Context(), address, rules.JSON); err == nil {
		t.Error("a revoked bot has connected")
	}
}

func TestAPersonPlaysARatedMatchAndHoldsNobodyUp(t *testing.T) {
	s := serve(t, cup(config.Contest{}))
	ada := s.join(s.invitation(), "ada")
	room := s.play(ada)
	if again := s.play(ada); again != room {
		t.Errorf("a second room: %s", again)
	}
	s.enter(ada)
	s.awaitRating("ada")
	s.visit("", room, wire.Request{}).send(wire.Request{Type: wire.TypeReady})
	s.await("the person's line", func() bool { return s.table()["ada (in person)"].Losses == 1 })
	for m, err := range s.Ledger.Matches(t.Context(), s.ladder(), leaderboard.Filter{Bot: "ada (in person)"}) {
		s.must(err)
		s.await("the replay", func() bool {
			status, _ := s.ask("", fmt.Sprint("GET api/tournaments/cup/matches/", m.Number))
			return status == http.StatusOK
		})
	}
}

// offerURL submits a Battlesnake server on this machine, and counts the requests that it gets.
func offerURL(t *testing.T, settings config.Contest) (*served, leaderboard.Submission, *atomic.Int32) {
	tournament := cup(settings)
	tournament.Game, tournament.Bots = config.Game{Rules: snake.Game, Preset: "battlesnake", Players: 2}, []config.Bot{{Builtin: "random"}}
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, `{"apiversion":"1","move":"up"}`)
	}))
	t.Cleanup(server.Close)
	s := serve(t, tournament)
	ada := s.join(s.invitation(), "ada")
	s.refused(ada, contest.Entry{URL: "file:///bot"}, "URL cannot be used")
	return s, s.submit(ada, contest.Entry{URL: server.URL + "/" + private}), &requests
}

func TestASubmittedURLMustBePublic(t *testing.T) {
	if _, v, requests := offerURL(t, config.Contest{}); !strings.Contains(v.Verdict, "not a public one") || requests.Load() > 0 {
		t.Errorf("after %d requests: %+v", requests.Load(), v)
	}
}

func TestAURLPlaysAndStaysPrivate(t *testing.T) {
	s, _, _ := offerURL(t, config.Contest{PrivateURLs: true})
	s.awaitRating("ada")
	match := s.publicMatchOf("ada")
	for _, path := range []string{"tournaments/cup", "api/tournaments/cup", "tournaments/cup/bots/ada", "api/games/1", "api/" + match, "api/" + match + "?format=replay"} {
		assertAbsent(t, path, []byte(s.expect(http.StatusOK, "", "GET "+path)), private)
	}
}

func TestARosterMakesOneTokenForEachNewTeam(t *testing.T) {
	s := serve(t, cup(config.Contest{}))
	if _, err := s.ImportRoster(t.Context(), strings.NewReader("team\nfine\n@odd\n")); err == nil || !strings.Contains(err.Error(), "line 3") {
		t.Errorf("got %v", err)
	}
	if _, err := s.ImportRoster(t.Context(), strings.NewReader("Student name\nJos\xe9\n")); err == nil || !strings.Contains(err.Error(), `save the file as "CSV UTF-8"`) {
		t.Errorf("got %v", err)
	}
	if _, err := s.ImportRoster(t.Context(), strings.NewReader("Name\nAnn Lee\nBo\nann lee\n")); err == nil || !strings.Contains(err.Error(), "line 4") {
		t.Errorf("two people of one name: %v", err)
	}
	const roster = "\ufeffSpring entries\r\nName;Team Name\r\nAda;\"Rock; Paper\"\r\n;\r\nBea;rock;  paper\r\nCy; Zoë \r\n"
	if _, err := s.ImportRoster(t.Context(), strings.NewReader(roster)); err == nil {
		t.Error("a row with too many cells was taken")
	}
	mended := strings.Replace(roster, "rock;  paper", `"rock;  paper"`, 1)
	made, err := s.ImportRoster(t.Context(), strings.NewReader(mended))
	tokens := made.Tokens
	if err != nil || len(tokens) != 2 || tokens[0].Name != "Rock; Paper" || tokens[1].Name != "Zoë" {
		t.Fatalf("%v, %v", tokens, err)
	}
	s.expect(http.StatusOK, tokens[1].Secret, "GET api/contest/bots/Zoë")
	if again, err := s.ImportRoster(t.Context(), strings.NewReader(strings.ReplaceAll(mended+"Di;fine\r\n", "\n", ""))); err != nil || len(again.Tokens) != 1 || len(again.Skipped) != 2 {
		t.Errorf("%v, %v", again, err)
	}
	for roster, want := range map[string]string{
		"Last name,First name,Email\nLee,Ann,a@example.org\n": "Ann Lee",
		"Name;Surname\nAnn;Roe\n":                             "Ann Roe",
		"first_name,last_name\nMadonna,\n":                    "Madonna",
		"First name,Surname,Team\nAnn,Poe,Ravens\n":           "Ravens",
	} {
		if got, err := s.ImportRoster(t.Context(), strings.NewReader(roster)); err != nil || len(got.Tokens) != 1 || got.Tokens[0].Name != want {
			t.Errorf("%q gave %v, %v", roster, got, err)
		}
	}
}

func TestAnUploadFillsATeamAndAnIllegalOneIsRefused(t *testing.T) {
	for highest, verdict := range map[int]string{0: "with no fault", 2: "illegal move: 3 is more than 2"} {
		t.Run(verdict, func(t *testing.T) {
			tournament := cup(config.Contest{})
			tournament.Game.Players, tournament.Game.Options = 4, map[string]any{"teams": 2, "highest": highest}
			// The module takes any message for a turn, so it must be out before it is told of a miss.
			tournament.Limits.Strikes = 1
			s := serve(t, tournament)
			ada := s.join(s.invitation(), "ada")
			s.refused(ada, contest.Entry{Connect: true}, "fills a whole team")
			v := s.submit(ada, module(""))
			if !strings.Contains(v.Verdict, verdict) || (v.Status == leaderboard.StatusPlaying) != (highest == 0) {
				t.Fatalf("%+v", v)
			}
			if highest == 0 && s.awaitRating("ada").Wins == 0 {
				t.Error("its team never won")
			}
		})
	}
}
