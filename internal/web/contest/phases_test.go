package contest_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/room/wire"
)

func TestTheTimeToSettleDoesNotRunWhileTheServerIsDown(t *testing.T) {
	s := serve(t, cup(config.Contest{}))
	s.must(s.Pause(t.Context(), true))
	s.submit(s.join(s.invitation(), "ada"), module(""))
	s.must(s.Ledger.CloseContest(t.Context(), time.Now().Add(-2*s.Rules.Finals)))
	s.stop()
	s.start()
	s.must(s.Pause(t.Context(), false))
	s.awaitFinal()
	if row := s.table()["ada"]; row.Played < budget {
		t.Errorf("the table was final too soon: %+v", row)
	}
	// With no playoff, the best entrant is the champion.
	s.shows("", "GET contest", "Champion <strong>ada")
}

// shows wants a page to hold some texts.
func (s *served) shows(token, request string, texts ...string) {
	s.t.Helper()
	page := s.expect(http.StatusOK, token, request)
	for _, text := range texts {
		if !strings.Contains(page, text) {
			s.t.Errorf("%s lacks %q: %s", request, text, page)
		}
	}
}

func TestAPauseLongerThanTheTimeToSettleLeavesNoBotUnrated(t *testing.T) {
	// The time to settle must be enough for one match.
	testenv.WithSomeLimit(t, func(limit time.Duration) error {
		s := serve(t, cup(config.Contest{Finals: 5 * limit}))
		s.must(s.Pause(t.Context(), true))
		s.must(s.SetBotState(t.Context(), "two", leaderboard.Disabled))
		s.submit(s.join(s.invitation(), "ada"), module(""))
		s.must(s.Close(t.Context()))
		time.Sleep(s.Rules.Finals + limit)
		s.must(s.Pause(t.Context(), false))
		s.awaitFinal()
		if row := s.rows()["ada"]; !row.Rated() {
			return fmt.Errorf("the table was final at once: %+v", row)
		}
		return nil
	})
}

func TestAMistakenDeadlineCanBeCorrected(t *testing.T) {
	for name, corrected := range map[string]time.Time{"moved": time.Now().Add(time.Hour), "removed": {}} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, cup(config.Contest{Deadline: time.Now().AddDate(-1, 0, 0)}))
			s.awaitFinal()
			if answer := s.expect(http.StatusConflict, s.join(s.AdminLink, ""), "POST api/contest/admin/reopen"); !strings.Contains(answer, "later deadline") {
				t.Errorf("got %s", answer)
			}
			s.stop()
			s.tournament.Contest.Deadline = corrected
			s.start()
			s.enter(s.join(s.invitation(), "ada"))
			s.awaitRating("ada")

			// A table that an admin made final stays so.
			s.must(s.Close(t.Context()))
			s.awaitFinal()
			s.stop()
			s.tournament.Contest.Deadline = time.Now().Add(2 * time.Hour)
			s.start()
			s.shows("", "GET api/contest", `"final"`)
		})
	}
}

func TestTheTableWaitsForAPersonsOpenMatch(t *testing.T) {
	s := serve(t, cup(config.Contest{Finals: time.Nanosecond}))
	room := s.play(s.join(s.invitation(), "ada"))
	s.must(s.Close(t.Context()))
	// The ladder has seen the closing once it has applied a later change.
	s.must(s.SetBotState(t.Context(), "one", leaderboard.Disabled))
	s.visit("", room, wire.Request{}).send(wire.Request{Type: wire.TypeReady})
	s.awaitFinal()
	if row := s.table()["ada (in person)"]; row.Played != 1 {
		t.Errorf("the match was dropped: %+v", row)
	}
}

func TestOtherSandboxLimitsRateAnUploadAfreshUntilTheTableIsFinal(t *testing.T) {
	s := serve(t, cup(config.Contest{}))
	s.submit(s.join(s.invitation(), "ada"), module(""))
	first := s.awaitRating("ada").Version
	limits := &s.tournament.Contest.Uploads.Limits
	restart := func(limit *int, value int) string {
		s.stop()
		*limit = value
		s.start()
		return s.rows()["ada"].Version
	}
	if restart(&limits.UploadMiB, 20) != first {
		t.Error("a limit that decides no match made a new version")
	}
	second := restart(&limits.MemoryMiB, 300)
	if second == first {
		t.Error("results under two memory limits are mixed")
	}
	s.must(s.Close(t.Context()))
	s.awaitFinal()
	if restart(&limits.MemoryMiB, 400) != second {
		t.Error("the final table has changed")
	}
}

func TestAFinalContestRefusesOtherLimits(t *testing.T) {
	s := serve(t, cup(config.Contest{}))
	s.must(s.Close(t.Context()))
	s.awaitFinal()
	s.stop()
	ledger, err := leaderboard.Open(t.Context(), s.database)
	s.must(err)
	defer ledger.Close()
	s.tournament.Limits.Start = time.Hour
	_, err = contest.Start(t.Context(), s.tournament, contest.Options{Options: runner.Options{Database: s.database}, Ledger: ledger, URL: s.URL()})
	if changed, ok := errors.AsType[*runner.ChangedError](err); !ok || len(changed.Changes) != 1 || !strings.HasPrefix(changed.Changes[0], "limits.start") {
		t.Errorf("got %v", err)
	}
}
