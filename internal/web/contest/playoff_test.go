package contest_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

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
	s.enter(s.join(s.invitation(), "away"))
	s.must(s.SetBotState(t.Context(), "dot", leaderboard.Disabled))
	s.must(s.Close(t.Context(), true))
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
	playoff := s.awaitPlayoff(1, slices.Sorted(slices.Values(order[:2]))...)
	if seeds := fmt.Sprintf(`"seeding":[%q,%q]`, order[0], order[1]); !strings.Contains(string(playoff.Settings), seeds) {
		t.Errorf("%s lacks %s", playoff.Settings, seeds)
	}
	if hidden, err := s.Ledger.HidesLogs(t.Context(), playoff); !hidden || err != nil {
		t.Errorf("its logs are public: %v", err)
	}
	if home := s.expect(http.StatusOK, "", "GET contest"); !strings.Contains(home, "tournaments/cup%20playoff") {
		t.Errorf("no link to the bracket: %s", home)
	}

	// A restart leaves the result alone, even with other keys, until a finalist is disqualified.
	s.stop()
	s.tournament.Contest.Finalists = 3
	s.start()
	s.expect(http.StatusOK, "", "GET tournaments/cup%20playoff")
	s.awaitPlayoff(1, slices.Sorted(slices.Values(order[:2]))...)
	s.must(s.SetBotState(t.Context(), order[0], leaderboard.Disqualified))
	s.stop()
	s.start()
	s.awaitPlayoff(2, slices.Sorted(slices.Values(order[1:]))...)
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
		s.awaitPlayoff(i+1, "ada", "bea")
		s.expect(http.StatusOK, "", "GET tournaments/cup%20playoff")
	}

	// One that cannot finish goes on as the same run after a restart.
	s.tournament.Contest.Playoff = &format.Config{Kind: "round-robin", Games: 1_000_000}
	for _, s.fresh = range []bool{true, false} {
		s.stop()
		s.start()
		before, _ := s.Ledger.Summary(t.Context(), "cup playoff@4")
		s.await("more of the fourth playoff", func() bool {
			now, _ := s.Ledger.Summary(t.Context(), "cup playoff")
			return now.Run == 4 && now.Matches > before.Matches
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
