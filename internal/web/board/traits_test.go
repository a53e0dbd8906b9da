package board

import (
	"net/http"
	"strings"
	"testing"

	"github.com/botarena/botarena/leaderboard"
)

func TestABotsPagePointsOutAWeaknessAndHidesAContestsMetrics(t *testing.T) {
	s := newSite(t, nil)
	check(s.writer.OpenContest(t.Context(), leaderboard.Contest{Name: "secret"}))
	for _, name := range []string{"open", "secret"} {
		c := s.start(name, "a", "b")
		var matches []leaderboard.Match
		for i := range 100 {
			loser := i / 2 % 2
			m := c.next(1-loser, loser)
			m.Seats[0].Cause, m.Seats[1].Cause = leaderboard.NoCause, []string{"<wall>, 1;", "trail"}[loser]
			m.Seats[0].Metrics, m.Seats[1].Metrics = map[string]float64{"depth": 5}, map[string]float64{"depth": 1}
			matches = append(matches, m)
		}
		c.store(matches...)
	}
	page := s.get("/tournaments/open/bots/a")
	if !strings.Contains(page.body, "It is weaker where depth is 1") || !strings.Contains(page.body, "The cause is &lt;wall&gt;, 1; in 100%") {
		t.Errorf("no weakness is named in %s", page.body)
	}
	for _, link := range page.links() {
		if strings.Contains(link, "where=") && !strings.Contains(link, "opponent") && !strings.Contains(fetch(link, "").body, ">50 matches") {
			t.Errorf("%s does not list 50 matches", link)
		}
	}
	for path, want := range map[string]int{
		"/tournaments/secret/bots/a": http.StatusOK, "/api/tournaments/secret/bots/a/traits": http.StatusOK,
		"/api/tournaments/secret/matches?where=depth=1": http.StatusForbidden, "/tournaments/open/matches?where=seat": http.StatusBadRequest,
	} {
		if got := s.get(path); got.status != want || want == http.StatusOK && strings.Contains(got.body, "depth") {
			t.Errorf("%s gave %d: %s", path, got.status, got.body)
		}
	}
}
