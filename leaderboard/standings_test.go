package leaderboard_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/leaderboard"
)

// cycle returns count matches that go through the outcomes in turn.
func cycle(count int, outcomes ...string) (matches []leaderboard.Match) {
	for i := range count {
		matches = append(matches, played(int64(i+1), outcomes[i%len(outcomes)]))
	}
	return matches
}

func width(row leaderboard.Row) float64 { return row.EloHigh - row.EloLow }

func TestStandingsAsJSON(t *testing.T) {
	r := start(t, open(t, tempPath(t)), cup(2, 2))
	r.store(played(1, "a1 b1"))
	check(r.Finish(t.Context()))
	s := r.standings()
	row := func(name string) string {
		return fmt.Sprintf(`{"rank":1,"name":%q,"version":"v1","played":1,"wins":0,"draws":1,"losses":0,"points":0.5,`+
			`"elo":1500,"elo_low":%v,"elo_high":%v,"running_elo":1500,"unbeaten":false,"winless":false,"group":1,`+
			`"timeouts":0,"crashes":0,"invalid":0,"no_shows":0}`, name, s.Rows[0].EloLow, s.Rows[0].EloHigh)
	}
	want := `{"name":"cup","run":1,"planned":100,"matches":1,"void":0,"moves":20,"finished":true,"standings":[` +
		row("a") + "," + row("b") + "]}"
	if got := must(json.Marshal(s)); string(got) != want || width(s.Rows[0]) < 200 {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}

func TestStandingsOfManySeats(t *testing.T) {
	r := start(t, open(t, tempPath(t)), cup(3, 3))
	matches := cycle(4, "a3 b2 c1", "c1 a3 b1", "b2 c1 a2", "a1 b2 c3")
	matches[0].Seats[0] = leaderboard.Seat{Rank: 3, Fault: "timeout", Moves: 5, Misses: 3, Think: 70, Slowest: 40}
	matches[1].Seats[1] = leaderboard.Seat{Rank: 3, Fault: "no-show", Think: 30, Slowest: 30}
	matches[2].Seats[0].Fault, matches[2].Seats[1].Fault = "crash", "invalid"
	matches[3].Void, matches[3].Seats[0].Fault = "our fault", "crash"
	r.store(matches...)

	s := r.standings()
	var got []string
	for _, row := range s.Rows {
		got = append(got, fmt.Sprint(row.Rank, row.Name, row.Played, row.Wins, row.Draws, row.Losses, row.Points,
			row.Unbeaten, row.Winless, []int64{row.Timeouts, row.Crashes, row.Invalid, row.NoShows},
			row.Moves, row.Misses, row.Think, row.Slowest, row.Seats[0]))
	}
	want := []string{
		"1c3 2 1 0 2.75 true false [0 0 1 0] 30 0 0s 0s {{0 1 0} 0.75}",
		"2b3 0 1 2 1.5 false false [0 1 0 0] 30 0 0s 0s {{0 0 1} 0.25}",
		"3a3 0 0 3 0.25 false true [1 0 0 1] 15 3 100ns 40ns {{0 0 1} 0}",
	}
	if !slices.Equal(got, want) || s.Matches != 4 || s.Void != 1 {
		t.Errorf("got %d matches, %d void and\n%s", s.Matches, s.Void, strings.Join(got, "\n"))
	}
	if cross := fmt.Sprint(s.Cross); cross != "[map[1:{2 1 0} 2:{3 0 0}] map[0:{0 1 2} 2:{2 1 0}] map[0:{0 0 3} 1:{0 1 2}]]" {
		t.Errorf("the crosstable is %s", cross)
	}
}

func TestEqualRanksGiveNoSeatAnyElo(t *testing.T) {
	r := start(t, open(t, tempPath(t)), cup(4, 4))
	r.store(cycle(100, "a1 b1 c1 d1")...)
	for _, row := range r.standings().Rows {
		if row.Rank != 1 || row.Elo != 1500 || row.RunningElo != 1500 || row.Draws != 100 {
			t.Errorf("got %+v", row)
		}
	}
}

func TestRankGoesByTheFitNotByRunningElo(t *testing.T) {
	r := start(t, open(t, tempPath(t)), cup(2, 2))
	r.store(slices.Concat(cycle(60, "a1 b2", "b2 a1"), cycle(100, "a2 b1", "b1 a2")[60:])...)
	if top := r.standings().Rows[0]; top.Name != "a" || top.RunningElo > 1400 {
		t.Errorf("first is %+v", top)
	}
}

func TestNotes(t *testing.T) {
	for _, c := range []struct {
		bots     int
		outcomes []string
		want     []string
	}{
		{2, []string{"a1 b2", "b1 a2", "a2 b1", "b2 a1"}, nil},
		{2, []string{"a1 b2", "b2 a1"}, []string{"a won every match, so Elo gives only a lower bound", "b scored no points"}},
		{2, []string{"a1 b2", "b1 a2"}, []string{"The first seat has an advantage"}},
		{2, []string{"a2 b1", "b2 a1"}, []string{"The second seat has an advantage"}},
		{3, []string{"a2 b1 c2", "b2 c1 a2", "c2 a1 b2"}, []string{"scored 25%, 100%, 25%"}},
		{5, []string{"a1 b1", "c1 d1"}, []string{"e met no opponent", "cannot be compared: [a, b], [c, d]"}},
		{2, []string{"a1", "b1"}, []string{"one seat"}},
	} {
		r := start(t, open(t, tempPath(t)), cup(c.bots, len(strings.Fields(c.outcomes[0]))))
		r.store(cycle(120, c.outcomes...)...)
		check(r.Finish(t.Context()))
		if got := r.standings().Notes; !slices.EqualFunc(got, c.want, strings.Contains) {
			t.Errorf("%q: got %q, want %q", c.outcomes, got, c.want)
		}
	}
}

func TestIdenticalMatchesCountOnceInIntervals(t *testing.T) {
	games := []string{"a1 b2", "b2 a1", "a1 b2", "b2 a1", "a2 b1", "b1 a2", "a1 b2", "b2 a1"}
	once := start(t, open(t, tempPath(t)), cup(2, 2))
	once.store(cycle(len(games), games...)...)

	often := start(t, open(t, tempPath(t)), cup(2, 2))
	matches := cycle(400*len(games), games...)
	for i := range matches {
		// Swapping seats gives the same fingerprint, and is still another match.
		matches[i].Fingerprint = uint64(1 + i%len(games)/2)
	}
	often.store(matches...)
	got, want := often.standings(), once.standings().Rows[0]
	if got.Rows[0].EloLow != want.EloLow || got.Rows[0].EloHigh != want.EloHigh || got.Rows[0].Wins != 2400 {
		t.Errorf("got %+v, want the interval of %+v", got.Rows[0], want)
	}
	if len(got.Notes) != 1 || !strings.HasPrefix(got.Notes[0], "99% of the matches repeated") {
		t.Errorf("the notes are %q", got.Notes)
	}
}

func TestPoolCountsARerunOnceAndRatesEachVersion(t *testing.T) {
	l := open(t, tempPath(t))
	pool := func() *leaderboard.Standings { return must(l.PoolStandings(t.Context(), cup(2, 2).Pool)) }
	matches := cycle(3000, "a1 b2", "b2 a1", "a1 b1", "b1 a1")
	start(t, l, cup(2, 2)).store(matches...)
	alone := pool().Rows[0]

	rerun := start(t, l, cup(2, 2))
	rerun.store(matches...)
	if got := pool().Rows[0]; got.Played != 6000 || width(got) != width(alone) {
		t.Errorf("a rerun changed %+v to %+v", alone, got)
	}
	if own := rerun.standings(); width(own.Rows[0]) != width(alone) || own.Notes != nil {
		t.Errorf("the rerun's own standings are %+v", own)
	}

	edited, elsewhere := cup(2, 2), cup(3, 2)
	edited.Entrants[0].Version = "v2"
	elsewhere.Pool.Config = []byte(`{"width":10}`)
	start(t, l, edited).store(cycle(3000, "a2 b1", "b1 a2", "a1 b1", "b1 a1")...)
	start(t, l, elsewhere).store(matches...)
	var got []string
	for _, row := range pool().Rows {
		got = append(got, fmt.Sprintf("%s %s %d %.0f", row.Name, row.Version, row.Played, row.Elo))
	}
	if want := []string{"a v1 6000 1691", "b v1 9000 1500", "a v2 3000 1309"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPoolKeepsItsLatestVersions(t *testing.T) {
	if testing.Short() {
		t.Skip("fits a full pool")
	}
	l := open(t, tempPath(t))
	start(t, l, cup(2, 2)).store(played(1, "a1 b2"))
	crowd := cup(leaderboard.MaxPoolBots, 2)
	crowd.Entrants[0].Version = "v2"
	start(t, l, crowd).store(played(1, "a1 b2"))
	s := must(l.PoolStandings(t.Context(), crowd.Pool))
	if len(s.Rows) != leaderboard.MaxPoolBots || s.Rows[0].Version != "v2" || !strings.Contains(s.Notes[len(s.Notes)-1], "left out") {
		t.Errorf("got %d rows, led by %+v, and the notes %q", len(s.Rows), s.Rows[0], s.Notes)
	}
}

func TestViewsInTheSQLiteShell(t *testing.T) {
	shell, path := testenv.Program(t, "sqlite3"), tempPath(t)
	r := start(t, open(t, path), cup(2, 2))
	matches := cycle(2, "a2 b1", "b1 a1")
	matches[0].Seats[0] = leaderboard.Seat{Rank: 2, Score: -4, Fault: "no-show", Forfeit: true, Moves: 7, Misses: 3, Think: 2.5e6, Slowest: 1e6}
	r.store(matches...)
	check(r.Rate(t.Context()))
	b := r.standings().Rows[0]
	fitted := fmt.Sprintf("%.1f|%.1f|%.1f", b.Elo, b.EloLow, b.EloHigh)
	for statement, want := range map[string]string{
		"SELECT * FROM results LIMIT 1":            "cup|1|1|0|a|loss|2|-4|no-show|1|7|3|2.5|1.0|1484.0|128|77",
		"SELECT group_concat(result) FROM results": "loss,win,draw,draw",
		"SELECT * FROM standings LIMIT 1":          "cup|1|1|b|" + fitted + "|1514.5|2|1|1|0|1.5|0|0|0|0|v1",
		"SELECT * FROM leaderboard LIMIT 1":        "1|tron|2|1|b|v1|" + fitted,
		"SELECT * FROM head_to_head":               "cup|1|a|b|0|1|1\ncup|1|b|a|1|1|0",
		"PRAGMA integrity_check":                   "ok",
	} {
		got, err := exec.Command(shell, "-init", os.DevNull, path, statement).CombinedOutput()
		if err != nil || strings.TrimSpace(string(got)) != want {
			t.Errorf("%s: %v\n got %swant %s", statement, err, got, want)
		}
	}
}
