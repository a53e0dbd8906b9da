package board

import (
	"fmt"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/format"
)

// playFormat stores up to some matches of a real format, in which the earlier entrant always
// wins, and then its structure. It finishes the tournament if the format is done.
func (s *site) playFormat(name string, config format.Config, names []string, matches int64) {
	c := s.start(name, names...)
	planner := format.NewPlanner(must(format.New(config, format.Field{Names: names, Seats: 2})))
	var played []leaderboard.Match
	for !planner.Done() && c.played < matches {
		pairing, _ := planner.Pairing(c.played + 1)
		a, b := pairing.Seats[0], pairing.Seats[1]
		played = append(played, c.next(min(a, b), max(a, b)))
		if a < b {
			planner.Record(format.Outcome{Ranks: []int{1, 2}})
		} else {
			planner.Record(format.Outcome{Ranks: []int{2, 1}})
		}
	}
	c.store(played...)
	c.describe(planner.Structure(config.Kind))
	if planner.Done() {
		check(c.Finish(s.t.Context()))
	}
}

func TestFormatsAreShown(t *testing.T) {
	const all = 1 << 20
	s := newSite(t, nil)
	knockout := format.Config{Kind: "knockout", BestOf: 2, ThirdPlace: true}
	s.playFormat("cup", knockout, numbered(6), all)
	s.playFormat("early", knockout, numbered(6), 1)
	s.playFormat("double", format.Config{Kind: "knockout", BestOf: 2, Elimination: "double"}, numbered(4), all)
	s.playFormat("large", knockout, numbered(64), all)
	s.playFormat("swiss", format.Config{Kind: "swiss", Rounds: 3, Games: 2}, numbered(5), 5)
	s.playFormat("stages", format.Config{Kind: "stages", Stages: []format.Config{{Kind: "groups", Groups: 2, Games: 2, Advance: 4}, knockout}}, numbered(8), all)
	s.playFormat("begun", format.Config{Kind: "swiss", Rounds: 3, Games: 2}, numbered(4), 0)
	s.playFormat("test", format.Config{Kind: "sprt"}, numbered(2), 6)
	s.expect(t, []request{
		{"/tournaments/cup", 200, words{"Quarter-finals", "Third place", "<i>Bye</i>", "bot0</bdi></a> <span class=\"muted\">wins the tournament"}, words{"Undecided", "Buchholz"}},
		{"/tournaments/early", 200, words{"Undecided", "tie open"}, words{"wins the tournament"}},
		{"/tournaments/double", 200, words{"Losers&#39; round 2", "Grand final"}, words{"Undecided"}},
		{"/tournaments/large", 200, words{`aria-current="true">Round of 64`, "<h3>Round of 32"}, words{"<h3>Round of 64"}},
		{"/tournaments/swiss", 200, words{"Buchholz", "round 2 of 3", `aria-current="true">Round 2`, "Bye: "}, words{"Round 3"}},
		{"/tournaments/swiss?round=1", 200, words{`aria-current="true">Round 1`}, words{"tie open"}},
		{"/tournaments/stages", 200, words{"Stage 2", "Group 2", "The top 4 advance", "Semi-finals"}, words{"Buchholz"}},
		{"/tournaments/test", 200, words{"Sequential test", "<polyline", "bot0 has won every match", "Above the dashed line <bdi>bot0</bdi> leads"}, words{"NaN", "Inf", ">upper bound<"}},
		{"/tournaments/begun", 200, words{">=1<"}, words{"rank-1"}},
		{"/api/tournaments/cup", 200, words{`"bracket":"third"`, `"winner":"bot0"`}, nil},
		{"/api/tournaments/test", 200, words{`"path":[{"matches":`}, nil},
	})
}

func TestAStructureIsShownThoughNoMatchHasEndedSince(t *testing.T) {
	s := newSite(t, nil)
	c := s.start("cup", "ann", "bob")
	for round := range 2 {
		status := fmt.Sprint("round ", round)
		tag := s.get("/tournaments/cup").header.Get("ETag")
		c.describe(&format.Structure{Status: status})
		testenv.Await(t, status, func() bool { return strings.Contains(fetch(s.url+"/tournaments/cup", tag).body, status) })
	}
}

func TestATieShowsItsScoreWhileAnEarlierOneRuns(t *testing.T) {
	s := newSite(t, nil)
	c := s.start("cup", numbered(4)...)
	planner := format.NewPlanner(must(format.New(format.Config{Kind: "knockout", BestOf: 4}, format.Field{Names: numbered(4), Seats: 2})))
	planner.Fill()
	for number := int64(5); number <= 8; number++ {
		pairing, _ := planner.Pairing(number)
		ranks := []int{1, 2}
		if pairing.Seats[0] > pairing.Seats[1] {
			ranks = []int{2, 1}
		}
		planner.Preview(number, format.Outcome{Ranks: ranks})
	}
	c.describe(planner.Structure("knockout"))
	s.expect(t, []request{{"/tournaments/cup", 200, words{`class="won"`, "<b>4</b>", "3 of 4 bots left"}, nil}})
}

func TestATiesLinkListsOnlyItsOwnMatches(t *testing.T) {
	s := newSite(t, nil)
	// The two best bots meet in the winners' final, and again in the grand final.
	s.playFormat("double", format.Config{Kind: "knockout", BestOf: 2, Elimination: "double"}, numbered(4), 1<<20)
	ties := 0
	for _, link := range s.get("/tournaments/double").links() {
		if strings.Contains(link, "from=") {
			ties++
			if rows := strings.Count(fetch(link, "").body, `<tr id="match-`); rows != 2 {
				t.Errorf("%s lists %d matches, want 2", link, rows)
			}
		}
	}
	if ties != 6 {
		t.Errorf("the page links to %d ties, want 6", ties)
	}
}
