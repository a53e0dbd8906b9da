package contest_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

func (s *served) awaitPlayoffState(state string) {
	s.t.Helper()
	s.await("the playoff to be "+state, func() bool {
		status, err := s.Status(s.t.Context())
		s.must(err)
		if status.PlayoffState == contest.PlayoffFailed && state != contest.PlayoffFailed {
			s.t.Fatal(status.PlayoffFailure)
		}
		return status.PlayoffState == state
	})
}

// publicView returns all that a visitor, or whoever exports the database, can learn of tournaments.
func (s *served) publicView() (view string) {
	for _, path := range []string{
		"leaderboards", "api/leaderboards", "api/rooms", "games/1", "api/games/1", "api/games/1/crosstable", "api/games/1/matches?bot=ada&version=" + s.rows()["ada"].Version, "api/tournaments/cup",
		"api/tournaments/cup%20playoff", "tournaments/cup%20playoff/matches/1", "api/tournaments/cup%20playoff/matches",
	} {
		status, body := s.ask("", "GET "+path)
		view += fmt.Sprintln(path, status, body)
	}
	stored, err := s.Ledger.Tournaments(s.t.Context())
	s.must(err)
	return view + fmt.Sprint(len(stored))
}

// awaitPlayoff waits for a run of the playoff to finish, and checks who played in it.
func (s *served) awaitPlayoff(run int, bots ...string) (t *leaderboard.Tournament) {
	s.t.Helper()
	s.await(fmt.Sprint("run ", run, " of the playoff"), func() bool {
		var err error
		t, err = s.Ledger.Tournament(s.t.Context(), "cup playoff")
		return err == nil && t.Run >= run && !t.Finished.IsZero()
	})
	var names []string
	for _, e := range t.Entrants {
		names = append(names, e.Name)
	}
	if t.Run != run || t.Played == 0 || !slices.Equal(names, bots) {
		s.t.Fatalf("%s has %d matches between %v, want run %d between %v", t.Ref(), t.Played, names, run, bots)
	}
	return t
}

func TestTheBestUploadsPlayAPlayoff(t *testing.T) {
	if testing.Short() {
		t.Skip("starts many processes, each of which the race detector keeps for a second")
	}
	s := serve(t, cup(config.Contest{Finalists: 2, Playoff: &format.Config{BestOf: 2, TieBreaks: new(0)}}))
	s.must(s.Pause(t.Context(), true))
	for _, name := range []string{"ada", "bea", "cy", "dot"} {
		s.submit(s.join(s.invitation(), name), module(""))
	}
	admin := s.join(s.AdminLink, "")
	s.enter(s.join(s.invitation(), "away"))
	s.must(s.SetBotState(t.Context(), "dot", leaderboard.Disabled))
	s.must(s.Close(t.Context()))
	s.must(s.Pause(t.Context(), false))
	s.awaitFinal()
	standings, err := s.Ledger.Standings(t.Context(), s.ladder())
	s.must(err)
	var order []string
	for _, row := range standings.Rows {
		if slices.Contains([]string{"ada", "bea", "cy"}, row.Name) {
			order = append(order, row.Name)
		}
	}
	s.shows("", "GET contest", "has yet to start")
	s.stop()
	s.start()
	before := s.publicView()
	s.must(s.StartPlayoff(t.Context()))
	s.awaitPlayoffState(contest.PlayoffRevealing)
	if after := s.publicView(); after != before {
		t.Errorf("playing it has changed\n%s\nto\n%s", before, after)
	}
	assertAbsent(t, "the contest", []byte(s.expect(http.StatusOK, "", "GET api/contest/playoff")), "champions", "won", "by_seed")
	s.expect(http.StatusNotFound, "", "GET contest/playoff/1/1")
	if err := s.StartPlayoff(t.Context()); err == nil {
		t.Error("an admin can have it played until the result suits them")
	}
	// A result that has been revealed stands while its matches are missing, and they are published once they are back.
	s.stop()
	s.must(os.Rename(s.database+contest.PlayoffSuffix, s.database+"-away"))
	s.start()
	s.must(s.RevealTie(t.Context()))
	time.Sleep(100 * time.Millisecond) // for the server to try
	s.stop()
	s.must(os.Rename(s.database+"-away", s.database+contest.PlayoffSuffix))
	s.start()
	s.shows("", "GET contest", "Champion <strong>"+order[0])
	playoff := s.awaitPlayoff(1, slices.Sorted(slices.Values(order[:2]))...)
	s.expect(http.StatusOK, "", "GET tournaments/cup%20playoff/matches/1")
	if seeds := fmt.Sprintf(`"seeding":[%q,%q]`, order[0], order[1]); !strings.Contains(string(playoff.Settings), seeds) {
		t.Errorf("%s lacks %s", playoff.Settings, seeds)
	}
	if hidden, err := s.Ledger.HidesLogs(t.Context(), playoff); !hidden || err != nil {
		t.Errorf("its logs are public: %v", err)
	}
	s.await("a link to the bracket", func() bool {
		return strings.Contains(s.expect(http.StatusOK, "", "GET contest"), "tournaments/cup%20playoff")
	})
	s.expect(http.StatusOK, "", "GET contest/playoff/1/2")

	// A restart leaves the result alone, even with other keys, until a finalist is disqualified.
	s.stop()
	s.tournament.Contest.Finalists = 3
	s.start()
	s.expect(http.StatusOK, "", "GET tournaments/cup%20playoff")
	s.awaitPlayoff(1, slices.Sorted(slices.Values(order[:2]))...)
	s.must(s.SetBotState(t.Context(), order[0], leaderboard.Disqualified))
	s.shows("", "GET contest", "must be played again")
	assertAbsent(t, "the contest's page", []byte(s.expect(http.StatusOK, "", "GET contest")), "Champion")
	s.must(s.StartPlayoff(t.Context()))
	s.must(s.RevealAll(t.Context()))
	s.awaitPlayoff(2, slices.Sorted(slices.Values(order[1:]))...)

	// With one entrant left it fails, and only admins are told why.
	s.must(s.SetBotState(t.Context(), order[1], leaderboard.Disqualified))
	s.must(s.StartPlayoff(t.Context()))
	s.awaitPlayoffState(contest.PlayoffFailed)
	s.shows("", "GET contest", "The playoff failed")
	s.shows(admin, "GET contest/admin", "it needs 2 entrants", "Start the playoff again")
}

func TestEachKindOfPlayoffIsPlayedByFewerThanWerePlanned(t *testing.T) {
	if testing.Short() {
		t.Skip("starts many processes, each of which the race detector keeps for a second")
	}
	s := serve(t, cup(config.Contest{}))
	s.must(s.Pause(t.Context(), true))
	for _, name := range []string{"ada", "bea"} {
		s.submit(s.join(s.invitation(), name), module(""))
	}
	final := format.Config{Kind: "knockout", BestOf: 2, TieBreaks: new(0), ThirdPlace: true}
	s.tournament.Format.Budget, s.fresh = 1, true
	for i, playoff := range []format.Config{
		{Kind: "Round-Robin", Games: 2},
		{Kind: "swiss", Rounds: 3, Games: 2},
		{Stages: []format.Config{{Kind: "groups", Groups: 2, Games: 2, Advance: 4}, final}},
	} {
		// Each new ladder has a playoff of its own.
		s.stop()
		s.tournament.Contest = &config.Contest{Deadline: time.Now(), Finalists: 8, Playoff: &playoff}
		s.start()
		if i == 0 {
			s.must(s.Pause(t.Context(), false))
		}
		s.awaitFinal()
		s.must(s.StartPlayoff(t.Context()))
		s.must(s.RevealAll(t.Context()))
		s.awaitPlayoff(i+1, "ada", "bea")
		s.shows("", "GET contest/playoff", `class="champion"`)
		s.expect(http.StatusOK, "", "GET tournaments/cup%20playoff")
	}

	// One that cannot finish goes on as the same run after a restart.
	s.tournament.Contest.Playoff = &format.Config{Kind: "round-robin", Games: 1_000_000}
	var matches int64
	for _, s.fresh = range []bool{true, false} {
		s.stop()
		s.start()
		if s.fresh {
			s.awaitFinal()
			s.must(s.StartPlayoff(t.Context()))
		}
		s.await("more of the playoff", func() bool {
			secret, err := leaderboard.OpenExisting(t.Context(), s.database+contest.PlayoffSuffix)
			if err != nil {
				return false
			}
			defer secret.Close()
			now, _ := secret.Summary(t.Context(), "cup playoff")
			// More than were under way when it was stopped.
			grown := now.Run == 1 && now.Matches > matches+4
			if grown {
				matches = now.Matches
			}
			return grown
		})
	}
}

func TestAPlayoffThatCannotWorkIsRefusedAtTheStart(t *testing.T) {
	for want, rules := range map[string]config.Contest{
		"contest.playoff.entrants":    {Playoff: &format.Config{}},
		"contest.playoff.kind":        {Finalists: 4, Playoff: &format.Config{Kind: "ladder"}},
		`cannot be "groups"`:          {Finalists: 8, Playoff: &format.Config{Kind: "groups"}},
		"contest.playoff.seeding":     {Finalists: 4, Playoff: &format.Config{Seeding: []string{"ada"}}},
		"contest.playoff.third_place": {Finalists: 2, Playoff: &format.Config{ThirdPlace: true}},
	} {
		options := contest.Options{URL: "http://localhost/", Options: runner.Options{Database: filepath.Join(t.TempDir(), "db")}}
		if _, err := contest.Start(t.Context(), cup(rules), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnUnratedEntrantIsSeededLast(t *testing.T) {
	tournament := cup(config.Contest{Finalists: 2, Playoff: &format.Config{BestOf: 2, TieBreaks: new(0)}})
	tournament.Bots = []config.Bot{{Name: "house", Go: testgame.Always(100), Version: "1"}}
	s := serve(t, tournament)
	s.must(s.Pause(t.Context(), true))
	for _, name := range []string{"ada", "bea"} {
		s.submit(s.join(s.invitation(), name), module(""))
	}
	s.must(s.SetBotState(t.Context(), "ada", leaderboard.Disabled))
	s.must(s.Close(t.Context()))
	s.must(s.Pause(t.Context(), false))
	s.awaitFinal()
	s.must(s.SetBotState(t.Context(), "ada", leaderboard.Active))
	s.await("ada to be enabled", func() bool {
		return !slices.ContainsFunc(s.ladder().Entrants, func(e leaderboard.Entrant) bool { return e.State != leaderboard.Active })
	})
	// Counted at the mean, ada would come first.
	if rows := s.rows(); rows["ada"].Played > 0 || rows["bea"].Elo >= 1500 {
		t.Fatalf("%+v", rows)
	}
	s.must(s.StartPlayoff(t.Context()))
	s.must(s.RevealAll(t.Context()))
	if playoff := s.awaitPlayoff(1, "ada", "bea"); !strings.Contains(string(playoff.Settings), `"seeding":["bea","ada"]`) {
		t.Errorf("%s", playoff.Settings)
	}
}
