package runner_test

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

// countStarts plays twelve programs, and returns for each start how many processes were alive.
func countStarts(t *testing.T, how format.Config, memory float64, edits ...func(*config.Tournament, *runner.Options)) (alive []int, matches []leaderboard.Match) {
	defer func(read func() (float64, bool)) { process.Memory = read }(process.Memory)
	process.Memory = func() (float64, bool) { return memory, true }
	const census = `cd "$BOTARENA_DIR"; echo $$ >>.pids; n=0; while read -r pid; do kill -0 $pid 2>/dev/null && n=$((n+1)); done <.pids; echo $n >>.alive`
	tournament, options := cup(t, 0), scratch(t)
	tournament.Format, options.Concurrency, options.Cores = how, 1, 1
	for i := range 12 {
		tournament.Bots = append(tournament.Bots, config.Bot{Name: fmt.Sprint("bot", i), Command: []string{"sh", "bot.sh", fmt.Sprint(i)}})
	}
	put(t, tournament.Dir, "bot.sh", census+"\n"+strings.Replace(shellBot("X"), "$(X)", "$1", 1))
	for _, edit := range edits {
		edit(&tournament, &options)
	}
	if tournament.IsLadder() {
		ladder, err := runner.StartLadder(t.Context(), tournament, options)
		if err != nil {
			t.Fatal(err)
		} else if err := errors.Join(ladder.End(t.Context(), format.WhenSettled), ladder.Wait()); err != nil {
			t.Fatal(err)
		}
	} else {
		run(t, tournament, options)
	}
	text, _ := os.ReadFile(tournament.Path(".alive"))
	for word := range strings.FieldsSeq(string(text)) {
		count, _ := strconv.Atoi(word)
		alive = append(alive, count)
	}
	return alive, stored(t, options, "")
}

func TestEachBotStartsOnceInEveryFormat(t *testing.T) {
	for _, how := range []format.Config{
		{Games: 2}, {Kind: "swiss", Games: 2}, {Kind: "knockout", BestOf: 2}, {Kind: "adaptive", Budget: 60},
		{Kind: "gauntlet", Challengers: []string{"bot0"}, Games: 2}, {Kind: "ladder", Budget: 6},
	} {
		if starts, _ := countStarts(t, how, 0.9); len(starts) != 12 {
			t.Errorf("%+v: %d starts", how, len(starts))
		}
	}
}

func TestWithLittleMemoryFewProcessesLiveAndNoResultChanges(t *testing.T) {
	// Each pair meets three times, and in planning order each meeting would need a start.
	const meetings = 3 * 66
	how := format.Config{Games: 6}
	_, want := countStarts(t, how, 0.9)
	alive, got := countStarts(t, how, 0.2)
	if slices.Max(alive) > 6 || len(alive) > meetings/4 || !reflect.DeepEqual(got, want) {
		t.Errorf("%d starts, with up to %d alive", len(alive), slices.Max(alive))
	}
	if alive, _ := countStarts(t, format.Config{Games: 1}, 0.01); slices.Max(alive) != 2 {
		t.Errorf("with no memory to spare, %d were alive", slices.Max(alive))
	}
}

func inTeams(tournament *config.Tournament, _ *runner.Options) {
	var teams [][]string
	for pair := range slices.Chunk(tournament.Bots, 2) {
		teams = append(teams, []string{pair[0].Name, pair[1].Name})
	}
	tournament.Game.Options = map[string]any{"teams": teams}
}

func TestWithLittleMemoryPartnersAreReusedToo(t *testing.T) {
	// In planning order, each of the 90 meetings would start two partners.
	if starts, _ := countStarts(t, format.Config{Games: 12}, 0.2, inTeams); len(starts) > 60 {
		t.Errorf("%d starts", len(starts))
	}
}
