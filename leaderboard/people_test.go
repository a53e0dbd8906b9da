package leaderboard_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/botarena/botarena/leaderboard"
)

// withPeople makes the tournament's last entrants people.
func withPeople(t *leaderboard.Tournament, people int) *leaderboard.Tournament {
	for i := range people {
		t.Entrants[len(t.Entrants)-1-i].Kind = "human"
	}
	return t
}

func botRatings(s *leaderboard.Standings) (lines []string) {
	for _, r := range s.Rows {
		if !r.Person {
			lines = append(lines, fmt.Sprintln(r.Name, r.Rank, r.Elo, r.EloLow, r.EloHigh, r.RunningElo, r.Group))
		}
	}
	return lines
}

func TestNoMatchWithAPersonMovesABot(t *testing.T) {
	for seats := 2; seats <= 4; seats++ {
		alone := start(t, open(t, tempPath(t)), cup(5, seats))
		mixed := start(t, open(t, tempPath(t)), withPeople(cup(7, seats), 2))
		random := rand.New(rand.NewPCG(1, uint64(seats)))
		ofBots := randomMatches(alone.tournament, 1, 60)
		alone.store(ofBots...)
		var all []leaderboard.Match
		for _, m := range ofBots {
			ofPerson := randomMatch(alone.tournament, 1000+m.Number)
			ofPerson.Seats[random.IntN(seats)].Entrant = 5 + random.IntN(2)
			m.Number, ofPerson.Number = 2*m.Number, 2*m.Number-1
			all = append(all, m, ofPerson)
		}
		mixed.store(all...)
		if got, want := botRatings(mixed.standings()), botRatings(alone.standings()); !slices.Equal(got, want) {
			t.Errorf("%d seats: got\n%s, want\n%s", seats, got, want)
		}
		pool := func(r run) []string { return botRatings(must(r.ledger.PoolStandings(t.Context(), r.tournament.Pool))) }
		if got, want := pool(mixed), pool(alone); !slices.Equal(got, want) {
			t.Errorf("%d seats: the pool has\n%s, want\n%s", seats, got, want)
		}
		for _, row := range mixed.standings().Rows {
			if row.Person && (!row.Rated() || row.Rank != 0 || row.RunningElo == 1500) {
				t.Errorf("%d seats: a person has %+v", seats, row)
			}
		}
	}
}

func TestAPersonIsRatedOnTheBotsScale(t *testing.T) {
	r := start(t, open(t, tempPath(t)), withPeople(cup(3, 2), 1))
	// a takes three matches in four from b, and is level with the person c.
	r.store(cycle(1200, "a1 b2", "b2 a1", "a1 b2", "b2 a1", "a1 b2", "b2 a1", "a2 b1", "b1 a2", "a1 c2", "c1 a2", "a2 c1", "c2 a1")...)
	rows := r.standings().Rows
	slices.SortFunc(rows, func(x, y leaderboard.Row) int { return int(x.Name[0]) - int(y.Name[0]) })
	a, c := rows[0], rows[2]
	// 400 even games measure a gap to within 34 Elo either way.
	if math.Abs(c.Elo-a.Elo) > 3 || c.Group != a.Group || width(c) < 60 || width(c) > 100 {
		t.Errorf("the bot has %+v\nthe person has %+v", a, c)
	}
}

func TestPeopleAloneAreRankedLikeBots(t *testing.T) {
	r := start(t, open(t, tempPath(t)), withPeople(cup(2, 2), 2))
	r.store(played(1, "a2 b1"))
	if top := r.standings().Rows[0]; top.Name != "b" || top.Rank != 1 || top.Elo <= 1500 || top.RunningElo != 1516 {
		t.Errorf("first is %+v", top)
	}
}

func TestUnratedLinesGoLastAndHaveNoRank(t *testing.T) {
	path := tempPath(t)
	r := start(t, open(t, path), cup(4, 2))
	r.store(played(1, "b2 c1"))
	entrants := slices.Clone(r.tournament.Entrants)
	entrants[3].State = leaderboard.Replaced
	check(r.Amend(t.Context(), entrants, false))
	check(r.Rate(t.Context()))
	var got []string
	for _, row := range r.standings().Rows {
		got = append(got, fmt.Sprint(row.Name, row.Rank))
	}
	if want := []string{"c1", "b2", "a0"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	wantRows(t, path, `SELECT bot, rank, elo IS NULL FROM standings`, "c 1 0", "b 2 0", "a <nil> 1")
	wantRows(t, path, `SELECT bot, rank FROM leaderboard`, "c 1", "b 2", "a <nil>", "d <nil>")
	if bots := must(r.ledger.Summary(t.Context(), "cup")).Bots; bots != 3 {
		t.Errorf("three lines are counted as %d bots", bots)
	}
}
