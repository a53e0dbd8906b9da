package board

import (
	"strings"
	"testing"

	"github.com/botarena/botarena/leaderboard"
)

func TestABotsVersionsAreOneHistoryUnderAnyName(t *testing.T) {
	s := newSite(t, nil)
	first := s.start("spar", "mine", "greedy")
	first.store(first.next(0, 1), first.next(1, 0))
	stored := must(s.writer.Tournament(t.Context(), "spar"))
	stored.Name, stored.Entrants = "test", []leaderboard.Entrant{
		{Name: "mine", Version: "second", Manifest: []byte("{}")},
		{Name: "last week", Version: stored.Entrants[0].Version, Origin: "mine", Manifest: []byte("{}")},
	}
	check(s.writer.Create(t.Context(), stored))
	second := &cup{Recorder: must(s.writer.Recorder(t.Context(), stored)), t: t}
	second.store(second.next(0, 1), second.next(0, 1), second.next(1, 0))

	if pool := s.get("/games/1").body; strings.Contains(pool, "last week") || !strings.Contains(pool, `games/1/bots/mine"`) {
		t.Error(pool)
	}
	page := s.get("/games/1/bots/mine")
	if strings.Count(page.body, `class="span"`) != 2 || !strings.Contains(page.body, "mine@2") {
		t.Error(page.body)
	}
	if data := s.get("/api/games/1/bots/mine").body; !strings.Contains(data, `"elo_low":1`) || !strings.Contains(data, `"version":"mine@2"`) {
		t.Error(data)
	}
	if matches := s.get("/api/games/1/matches?bot=mine&version=" + stored.Entrants[1].Version).body; !strings.Contains(matches, `"total":5`) {
		t.Error(matches)
	}
	if status := s.get("/games/1/bots/nobody").status; status != 404 {
		t.Error(status)
	}
}
