package runner_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/internal/testbot"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

func teamCup(t *testing.T, teams any, bots ...config.Bot) config.Tournament {
	tournament := cup(t, 2, bots...)
	tournament.Game.Options = map[string]any{"teams": teams}
	return tournament
}

func TestEveryFormatRatesTeamsAsDuellists(t *testing.T) {
	for _, f := range []format.Config{
		{Games: 2}, {Kind: "gauntlet", Challengers: []string{"d"}}, {Kind: "knockout"}, {Kind: "swiss"}, {Kind: "groups", Groups: 2}, {Kind: "adaptive", Budget: 24},
	} {
		play := func(teams int) (lines []string) {
			tournament, options := teamCup(t, teams, always("a", 1), always("b", 2), always("c", 3), always("d", 4)), scratch(t)
			tournament.Format = f
			for _, row := range run(t, tournament, options).Rows {
				lines = append(lines, fmt.Sprintf("%s %d-%d-%d %.1f", row.Name, row.Wins, row.Draws, row.Losses, row.Elo))
			}
			stored(t, options, "")
			return lines
		}
		if teams, duels := play(2), play(0); !slices.Equal(teams, duels) {
			t.Errorf("%s: teams gave %q, and duels %q", f.Kind, teams, duels)
		}
	}
}

func TestPartnersEnterAsOneAndTheReplayKnowsTheirSeats(t *testing.T) {
	sloppy := program("sloppy", testbot.Script{Do: map[int]testbot.Deed{1: testbot.BadAction}})
	tournament, options := teamCup(t, [][]string{{"one", "sloppy"}}, builtin("one", "one"), builtin("two", "two"), sloppy), scratch(t)
	if top := run(t, tournament, options).Rows[0]; top.Name != "one + sloppy" || top.Wins != 2 {
		t.Errorf("the best is %+v", top)
	}
	stored(t, options, "")
	ledger, err := leaderboard.OpenExisting(t.Context(), options.Database)
	if err != nil {
		t.Fatal(err)
	}
	defer ledger.Close()
	played, _ := ledger.Tournament(t.Context(), "cup")
	replays, _ := runner.NewReplays(played, []rules.Ruleset{testgame.Game})
	for match := range ledger.Matches(t.Context(), played, leaderboard.Filter{WithReplay: true}) {
		side := slices.IndexFunc(match.Seats, func(seat leaderboard.Seat) bool { return seat.Bot == "one + sloppy" })
		if seat := match.Seats[side]; len(match.Seats) != 2 || seat.Fault != "invalid" || seat.Moves != 10 || seat.Misses != 1 {
			t.Errorf("stored %+v", match.Seats)
		}
		shown, err := replays.Of(match)
		if err != nil {
			t.Fatal(err)
		}
		want := [][]string{{"one", "two", "sloppy", "two"}, {"two", "one", "two", "sloppy"}}[side]
		if !slices.Equal(shown.Bots, want) || shown.Records[side].Misses != 0 || shown.Records[side+2].Misses != 1 {
			t.Errorf("the replay has %q and %+v", shown.Bots, shown.Records)
		}
	}
}

func TestWhatChangesWhoWinsMakesAnotherPool(t *testing.T) {
	options := scratch(t)
	for _, change := range []func(*config.Tournament){
		func(*config.Tournament) {},
		func(c *config.Tournament) { c.Game.Players = 6 },
		func(c *config.Tournament) { c.Limits.Bank = time.Second },
	} {
		tournament := teamCup(t, 2, builtin("one", "one"), builtin("two", "two"))
		change(&tournament)
		run(t, tournament, options)
	}
	stored(t, options, "")
	ledger, err := leaderboard.OpenExisting(t.Context(), options.Database)
	if err != nil {
		t.Fatal(err)
	}
	defer ledger.Close()
	if pools, err := ledger.Pools(t.Context()); len(pools) != 3 {
		t.Errorf("%+v, %v", pools, err)
	}
}

func TestASingleMatchSeatsBotsOrGivesEachASide(t *testing.T) {
	a, b, c, d := always("a", 1), always("b", 2), always("c", 3), always("d", 0)
	for want, bots := range map[string][]config.Bot{"b a b a: b": {b, a}, "d a c b: d + c": {d, a, c, b}} {
		match, err := runner.Play(t.Context(), teamCup(t, 2, bots...), runner.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(match.Bots, " ") + ": " + match.Sides()[0]; got != want || match.Standings[0].Rank != 1 || match.Standings[1].Rank != 2 {
			t.Errorf("got %q and %v, want %q", got, match.Standings, want)
		}
	}
}

func TestBadTeamsAreRefused(t *testing.T) {
	bots := []config.Bot{always("a", 1), always("b", 2), always("c", 3), {Name: "ada", Human: true}}
	for want, teams := range map[string]any{
		`2 seats, and "ada" can take only one`: 2,
		`there is no bot "e"`:                  [][]string{{"ada", "e"}},
		"the lists differ in length":           [][]string{{"ada", "a"}, {"b"}},
		"lists of two or more partners":        []string{"a", "b"},
		"a + b is entered twice":               [][]string{{"a", "b"}, {"A", "B"}, {"ada", "c"}},
		"can be named only once":               [][]string{{"ada", "a"}, {"ada", "b"}},
	} {
		_, err := teamCup(t, teams, bots...).Check()
		if _, isConfig := errors.AsType[*config.Error](err); !isConfig || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestALadderOfTeamsTakesNewBotsAndPeople(t *testing.T) {
	tournament, options := teamCup(t, [][]string{{"a", "b"}}, always("a", 1), always("b", 2)), scratch(t)
	tournament.Format, options.Host = format.Config{Kind: "ladder"}, eager{}
	ladder, err := runner.StartLadder(t.Context(), tournament, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ladder.Wait() })
	challenge, err := ladder.Challenge("ada")
	if err == nil {
		err = errors.Join(challenge.Play(t.Context()), ladder.Enter(t.Context(), always("c", 4)))
	}
	if err != nil {
		t.Fatal(err)
	}
	match := stored(t, options, "")[0]
	if i := slices.IndexFunc(match.Seats, func(seat leaderboard.Seat) bool { return seat.Bot == "ada" }); i < 0 || match.Result(i) != "win" || match.Seats[1-i].Bot != "a + b" {
		t.Errorf("%+v", match.Seats)
	}
	// Logs are shown by these names, so a bot's seat must not pass for the person's.
	var partners []string
	for seat := 2; seat < 4; seat++ {
		partners = append(partners, runner.Seated(ladder.Tournament(), &match, seat).Name)
	}
	if !slices.Equal(partners, []string{"b", "b"}) {
		t.Errorf("the partners were %q", partners)
	}
}

func TestATestOfTwoBotsGoesOnWhereChanceComesInPlay(t *testing.T) {
	tournament, options := cup(t, 0, builtin("one", "one"), builtin("two", "two")), scratch(t)
	tournament.Game.Options, tournament.Format = map[string]any{"luck": testgame.InPlay}, format.Config{Kind: "sprt", Budget: 200}
	run(t, tournament, options)
	matches := stored(t, options, "")
	if len(matches) < 20 || slices.ContainsFunc(matches, func(m leaderboard.Match) bool { return m.Repeat }) {
		t.Errorf("it stopped after %d matches, or took some for repeats", len(matches))
	}
}
