package runner_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/traits"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/tron"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

func spreadCup(t *testing.T, how format.Config, options map[string]any) config.Tournament {
	tournament := cup(t, 0, builtin("a", "greedy"), builtin("b", "random"), builtin("c", "random"), builtin("d", "random"))
	tournament.Game, tournament.Format = config.Game{Rules: tron.Game, Options: options}, how
	return tournament
}

func TestListsSpreadEveryFormatEvenlyAndEachMatchKeepsItsVariant(t *testing.T) {
	for _, c := range []struct {
		how     format.Config
		players []int
	}{
		{format.Config{Games: 12, Opening: 2}, []int{2, 3}},
		{format.Config{Kind: "gauntlet", Challengers: []string{"a"}}, []int{4, 2}},
		{format.Config{Kind: "sprt", SPRTConfig: format.SPRTConfig{Candidate: "b", Baseline: "c"}, Budget: 48}, []int{2, 4}},
		{format.Config{Kind: "swiss", Games: 4}, []int{2}},
		{format.Config{Kind: "groups", Groups: 2}, []int{2}},
		{format.Config{Kind: "knockout", BestOf: 9}, []int{2}},
		{format.Config{Kind: "adaptive", Budget: 40}, []int{2}},
	} {
		tournament, options := spreadCup(t, c.how, map[string]any{"width": []int{9, 13}, "players": c.players}), scratch(t)
		standings := run(t, tournament, options)
		ledger, played := openRun(t, options)
		replays, err := runner.NewReplays(played, []rules.Ruleset{tron.Game})
		if err != nil {
			t.Fatal(err)
		}
		widths, ofSeed, points := map[string]int{}, map[int64]int{}, 0.0
		for match, err := range ledger.Matches(t.Context(), played, leaderboard.Filter{WithReplay: true}) {
			if err != nil {
				t.Fatal(err)
			}
			replay, err := replays.Of(match)
			if err != nil || replay.Verify() != nil || !strings.Contains(string(replay.Variant.Config), `"width":`+match.Choices["width"]) ||
				fmt.Sprint(len(replay.Bots)) != match.Choices["players"] {
				t.Fatalf("%s: match %d with %v has the replay %+v, %v", c.how.Kind, match.Number, match.Choices, replay, err)
			}
			if other, seen := ofSeed[match.Seed]; seen && other != match.Variant {
				t.Errorf("%s: match %d has not the variant of its rotation", c.how.Kind, match.Number)
			}
			ofSeed[match.Seed], points = match.Variant, points+float64(len(match.Seats))/2
			widths[match.Choices["width"]]++
		}
		if gap := widths["9"] - widths["13"]; gap < -4 || gap > 4 || gap != 0 && c.how.Budget+c.how.BestOf == 0 {
			t.Errorf("%s played the widths %v times", c.how.Kind, widths)
		}
		var inView float64
		if err := database(t, options).QueryRow(`SELECT sum(points) FROM standings`).Scan(&inView); err != nil || math.Abs(inView-points) > 0.05 {
			t.Errorf("%s: the view has %v points of %v: %v", c.how.Kind, inView, points, err)
		}
		for _, row := range standings.Rows {
			points -= row.Points
		}
		if math.Abs(points) > 0.05 {
			t.Errorf("%s: %v points went missing", c.how.Kind, points)
		}
	}
}

func TestListsGiveTheSameResultsOnWorkersAndWhenResumed(t *testing.T) {
	tournament := spreadCup(t, format.Config{Games: 60}, map[string]any{"width": []int{9, 13}, "players": []int{2, 3}})
	want := fmt.Sprint(run(t, tournament, scratch(t)).Rows[0].Seats)
	overExecutors(t, func(t *testing.T, fresh func() runner.Options) {
		if got := fmt.Sprint(runRoughly(t, tournament, fresh(), rules.NewRand(1)).Rows[0].Seats); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}

func TestOtherListsAreAnotherRunInAnotherPool(t *testing.T) {
	options := scratch(t)
	for _, width := range []any{9, []int{9, 11}, []int{9, 13}, []int{9, 13}} {
		run(t, spreadCup(t, format.Config{Games: 2}, map[string]any{"width": width}), options)
	}
	ledger, last := openRun(t, options)
	if pools, err := ledger.Pools(t.Context()); len(pools) != 3 || last.Run != 3 {
		t.Errorf("%d runs are in %d pools: %v", last.Run, len(pools), err)
	}
}

func TestEachRowOfASplitLeadsToItsMatches(t *testing.T) {
	const reporter = `while read -r line; do case $line in
*'"type":"start"'*) n=$((n+1)); echo '{"type":"ready"}' ;;
*'"turn"'*) tick=${line#*'"tick":'}; tick=${tick%%,*}
echo "{\"tick\":$tick,\"action\":{},\"metrics\":{\"turn\":$tick,\"nth\":$n.0000001,\"no good\":1}}" ;;
esac; done`
	tournament, options := spreadCup(t, format.Config{Games: 12}, map[string]any{"width": []int{9, 13}, "players": []int{2, 3}}), scratch(t)
	tournament.Bots[0] = config.Bot{Name: "a", Command: []string{"sh", "-c", reporter}}
	rows := run(t, tournament, options).Rows
	ledger, played := openRun(t, options)
	sample := traits.NewSample(played, rows)
	err := ledger.Scan(t.Context(), played, leaderboard.Filter{}, func(m *leaderboard.Match) bool { sample.Add(m); return true })
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, split := range sample.Splits(0) {
		found = append(found, split.Trait)
		for _, row := range split.Rows {
			filter, listed := leaderboard.Filter{Bot: "a", Where: split.Trait + "=" + row.Value, Newest: true}, int64(0)
			for range ledger.Matches(t.Context(), played, filter) {
				listed++
			}
			if count, err := ledger.Count(t.Context(), played, filter); count != row.Matches || listed != count {
				t.Errorf("%s has %d matches, but %d are counted and %d listed: %v", filter.Where, row.Matches, count, listed, err)
			}
		}
	}
	if got := strings.Join(found, " "); got != "players width seat opponent cause nth turn" {
		t.Errorf("the traits are %s", got)
	}
	match, _ := ledger.Match(t.Context(), played, 1)
	for _, seat := range match.Seats {
		if mean := float64(seat.Moves-1) / 2; seat.Bot == "a" && seat.Metrics["turn"] != mean {
			t.Errorf("the mean tick of %d moves is stored as %v", seat.Moves, seat.Metrics)
		}
	}
}

func TestARefereeTakesAListOfPlayersAndReportsNumbers(t *testing.T) {
	const script = `if [ $# = 2 ]; then echo '{"ranks":[0,1],"errors":[0,0],"test_data":{"size":7,"map":"a"},"player_data":[{"own":1},{"own":2}]}'
else echo '{"ranks":[0,1,2],"errors":[0,0,0],"attributes":[{"name":"size","value":"9"},{"name":"own","player":1,"turn":1,"value":"3"},{"name":"own","player":1,"turn":2,"value":"5"}]}'; fi`
	tournament, options := cup(t, 1, command("a", "true a"), command("b", "true b"), command("c", "true c")), scratch(t)
	tournament.Game = config.Game{Referee: &config.Referee{Command: []string{"sh", "-c", script, "sh", "{PLAYERS}"}}, Options: map[string]any{"players": []int{2, 3}}}
	tournament.Limits = config.Limits{}
	run(t, tournament, options)
	ledger, played := openRun(t, options)
	for number, want := range map[int64]string{1: "map[own:1 size:7] map[own:2 size:7]", 4: "map[size:9] map[own:4 size:9]"} {
		match, err := ledger.Match(t.Context(), played, number)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(match.Seats[0].Metrics, match.Seats[1].Metrics); got != want || match.Seats[1].Cause != "" {
			t.Errorf("match %d has %s and the cause %q, want %s", number, got, match.Seats[1].Cause, want)
		}
	}
}
