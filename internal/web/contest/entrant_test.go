package contest_test

import (
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/room/wire"
	"github.com/botarena/botarena/runner/upload"
)

func (s *served) entrant(token string) (e contest.Entrant) {
	s.must(json.Unmarshal([]byte(s.expect(http.StatusOK, token, "GET api/contest")), &e))
	return e
}

func TestAnEntrantSeesTheirRankVersionsAndLossesAndPractises(t *testing.T) {
	s := serve(t, cup(config.Contest{}))
	ada, bea := s.join(s.invitation(), "ada"), s.join(s.invitation(), "bea")
	s.enter(bea)
	s.enter(ada)
	s.awaitRating("ada")
	s.submit(ada, module(""))
	var e contest.Entrant
	s.await("a loss, and the table's own figures", func() bool {
		e = s.entrant(ada)
		row := s.rows()["ada"]
		return len(e.Losses) > 0 && e.Line.Version == row.Version && e.Line.Rank == row.Rank && e.Versions[0].Elo == row.Elo
	})
	if old := e.Versions[1]; old.Number != 1 || old.Played == 0 || old.Elo == 0 || e.Losses[0].Winners[0] != "bea" {
		t.Errorf("%+v", e)
	}
	s.shows(ada, "GET contest", "Lost to bea", "Version 1", `<option value="one">`)
	var summary struct{ Tournaments []leaderboard.Summary }
	s.must(json.Unmarshal([]byte(s.expect(http.StatusOK, "", "GET api/leaderboards")), &summary))
	if bots := summary.Tournaments[0].Bots; bots != 4 {
		t.Errorf("4 lines are counted as %d bots", bots)
	}

	s.must(s.Pause(t.Context(), true))
	for opponent, outcome := range map[string]string{"one": "Your bot won", "bea": "Your bot lost"} {
		s.expect(http.StatusSeeOther, ada, "POST contest/practice", "opponent", opponent)
		s.await("the practice match", func() bool { return strings.Contains(s.expect(http.StatusOK, ada, "GET contest/practice"), outcome) })
		assertAbsent(t, "a practice match", []byte(s.expect(http.StatusOK, ada, "GET contest/practice/replay")), private, marked)
	}
	s.expect(http.StatusSeeOther, bea, "POST contest/practice", "opponent", "ada")
	s.await("bea's own log", func() bool {
		_, page := s.ask(bea, "GET contest/practice/replay")
		return strings.Contains(page, private)
	})
	if all, err := s.Ledger.Tournaments(t.Context()); len(all) != 1 || err != nil {
		t.Errorf("practice was stored: %v, %v", all, err)
	}
}

func TestAStoppedEntrantIsToldSoAndKeepsItsLine(t *testing.T) {
	s := serve(t, cup(config.Contest{}))
	ada := s.join(s.invitation(), "ada")
	s.enter(ada)
	s.awaitRating("ada")
	for status, state := range map[string]leaderboard.State{"disabled": leaderboard.Disabled, "disqualified": leaderboard.Disqualified} {
		s.must(s.SetBotState(t.Context(), "ada", state))
		s.refused(ada, module(""), "Your bot is "+status)
		s.shows(ada, "GET api/contest/bots/ada/1", `"status":"`+status)
		s.shows(ada, "GET contest", "has "+status+" this bot")
		assertAbsent(t, "the page", []byte(s.expect(http.StatusOK, ada, "GET contest")), ">playing<")
	}
	s.must(s.SetBotState(t.Context(), "ada", leaderboard.Disqualified))

	// Its owner still plays in person, until that line is stopped too.
	first := s.play(ada)
	s.visit("", first, wire.Request{}).send(wire.Request{Type: wire.TypeReady})
	s.await("the person's line", func() bool { return s.rows()["ada (in person)"].Played == 1 })
	var room string
	s.await("another room", func() bool {
		room = s.play(ada)
		info, _ := s.site.Room(room)
		return room != first && len(info.Seats) > 0
	})
	waiting := s.visit("", room, wire.Request{})
	s.must(s.SetBotState(t.Context(), "ada (in person)", leaderboard.Disabled))
	waiting.closed("called off")

	s.must(s.SetBotState(t.Context(), "ada", leaderboard.Active))
	if rows := s.rows(); rows["ada"].Played < budget || rows["ada (in person)"].Played != 1 {
		t.Errorf("%+v", rows)
	}
	s.must(s.Revoke(t.Context(), "ada"))
	links, err := s.Link(t.Context(), "ada")
	s.must(err)
	s.shows(s.join(links[0].Secret, ""), "GET api/contest/bots/ada", `"status":"revoked"`)
}

func TestAnAccountIsRenamedWithItsResultsAndRemovedWithItsCode(t *testing.T) {
	s := serve(t, cup(config.Contest{}))
	token := s.join(s.invitation(), "rude")
	s.join(s.invitation(), "bea")
	s.submit(token, module(""))
	before := s.awaitRating("rude")
	// As from another process.
	admin := contest.Admin{Ledger: s.Ledger}
	for _, taken := range []string{"BEA", "one"} {
		if err := admin.Rename(t.Context(), "rude", taken); err == nil {
			t.Errorf("renamed to %s", taken)
		}
	}
	s.must(admin.Rename(t.Context(), "rude", "ada"))
	if after := s.rows()["ada"]; after.Played < before.Played {
		t.Errorf("%+v became %+v", before, after)
	}
	s.submit(token, module(""))
	if rows := s.rows(); len(rows) != 3 || rows["ada"].Version == before.Version {
		t.Errorf("%+v", rows)
	}
	s.stop()
	s.start()
	account, err := s.Account(t.Context(), "ada")
	s.must(err)
	v, err := s.Ledger.Submission(t.Context(), account.ID, 2)
	s.must(err)
	s.must(s.Remove(t.Context(), "ada"))
	s.expect(http.StatusUnauthorized, token, "GET api/contest/bots/ada")
	if _, err := s.Ledger.Upload(t.Context(), v.ID); err == nil || len(s.rows()) != 2 {
		t.Errorf("its code or its line is left: %v, %+v", err, s.rows())
	}
	s.await("its name to leave its matches", func() bool {
		matches := s.expect(http.StatusOK, "", "GET api/tournaments/cup/matches")
		return strings.Contains(matches, "entrant 1 (removed)") && !strings.Contains(matches, "rude") && !strings.Contains(matches, `"ada"`)
	})

	// Whoever takes the name next starts afresh.
	s.must(s.Pause(t.Context(), true))
	s.enter(s.join(s.invitation(), "ada"))
	if row, listed := s.rows()["ada"]; !listed || row.Played > 0 {
		t.Errorf("%+v", row)
	}
}

func TestWhatAnAccountKeepsIsBounded(t *testing.T) {
	if testing.Short() {
		t.Skip("starts many processes, each of which the race detector keeps for a second")
	}
	s := serve(t, cup(config.Contest{Uploads: upload.Config{Limits: upload.Limits{KeptMiB: 1}}}))
	s.must(s.Pause(t.Context(), true))
	ada := s.join(s.invitation(), "ada")
	var sizes []int64
	for range 6 {
		// A module may end in a section of its own, here of noise.
		entry, noise := module(""), make([]byte, 600<<10)
		rand.Read(noise)
		entry.Data = append(append(binary.AppendUvarint(append(entry.Data, 0), uint64(len(noise)+2)), 1, 'x'), noise...)
		if v := s.submit(ada, entry); v.Status != leaderboard.StatusPlaying {
			t.Fatalf("%+v", v)
		}
		s.await("old code to go", func() bool {
			status, _ := s.ask(ada, fmt.Sprintf("GET contest/bots/ada/%d/code", len(sizes)-1))
			return status == http.StatusNotFound
		})
		total, free, err := s.Ledger.Size(t.Context())
		s.must(err)
		sizes = append(sizes, total-free)
	}
	if sizes[5]-sizes[1] > 300<<10 {
		t.Errorf("the database grew: %v", sizes)
	}
	s.expect(http.StatusOK, ada, "GET contest/bots/ada/5/code")
	s.shows(ada, "GET contest/bots/ada/4", "no longer kept")
}

// rows returns the standings from the database. The site's may lag a moment behind a running ladder.
func (s *served) rows() map[string]leaderboard.Row {
	standings, err := s.Ledger.Standings(s.t.Context(), s.ladder())
	s.must(err)
	rows := map[string]leaderboard.Row{}
	for _, row := range standings.Rows {
		rows[row.Name] = row
	}
	return rows
}
