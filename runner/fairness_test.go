//go:build unix

package runner_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/internal/testbot"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/snake"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

// numbersIn returns the distinct whole numbers in a file, in order.
func numbersIn(t *testing.T, path string) (numbers []uint64) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, digits := range regexp.MustCompile(`\d+`).FindAllString(string(text), -1) {
		number, _ := strconv.ParseUint(digits, 10, 64)
		numbers = append(numbers, number)
	}
	slices.Sort(numbers)
	return slices.Compact(numbers)
}

func TestByDefaultNoMoreBotsThinkAtOnceThanThereAreCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	const counts = `n=0; while read -r line; do case $line in
		*'"start"'*) n=0; echo '{"type":"ready"}';;
		*'"turn"'*) printf + >>"$BOTARENA_DIR/crowd"; sleep 0.05; printf - >>"$BOTARENA_DIR/crowd"; echo '{"tick":'$n',"action":{}}'; n=$((n+1));;
		esac; done`
	tournament := cup(t, 1)
	for _, name := range []string{"a", "b", "c", "d"} {
		tournament.Bots = append(tournament.Bots, config.Bot{Name: name, Command: []string{"sh", "-c", counts}, Files: []string{}})
	}
	tournament.Game.Players = 4
	run(t, tournament, scratch(t))
	crowd, err := os.ReadFile(filepath.Join(tournament.Dir, "crowd"))
	if err != nil {
		t.Fatal(err)
	}
	for end := range crowd {
		if thinking := 2*bytes.Count(crowd[:end], []byte("+")) - end; thinking > 2 {
			t.Fatalf("%d bots thought at once on two cores: %s", thinking, crowd)
		}
	}
}

func TestAKnockoutInterruptedInMidRoundChargesNobodyALoss(t *testing.T) {
	tournament := cup(t, 0)
	for i, name := range []string{"a", "b", "c", "d"} {
		tournament.Bots = append(tournament.Bots, program(name, testbot.Script{Delay: 4 * time.Millisecond, Action: fmt.Sprintf(`{"add":%d}`, i)}))
	}
	tournament.Format = format.Config{Kind: "knockout", BestOf: 5}
	calm, rough := scratch(t), scratch(t)
	want := outcome(t, run(t, tournament, calm), calm)
	interrupt(t, tournament, rough)
	standings := run(t, tournament, rough)
	if got := outcome(t, standings, rough); !reflect.DeepEqual(got, want) || standings.Rows[0].Name != "d" || standings.Rows[0].Losses != 0 {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestMemoryDoesNotGrowWithTheMatchesPlayed(t *testing.T) {
	if testing.Short() {
		t.Skip("plays 20,000 matches")
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	// Half an object a match outgrows the results in flight, however many they are, but not a leak.
	const early, late, hopeless = 5_000, 20_000, 200_000
	least := uint64(math.MaxUint32)
	options := scratch(t)
	options.Notify = func(event runner.Event) {
		stored, ok := event.(runner.Stored)
		if !ok || ctx.Err() != nil {
			return
		}
		var memory runtime.MemStats
		runtime.GC()
		switch runtime.ReadMemStats(&memory); {
		case stored.Played < early || least == math.MaxUint32:
			least = min(least, memory.HeapObjects)
		case stored.Played > late && memory.HeapObjects < least+uint64(stored.Played-early)/2:
			cancel()
		case stored.Played > hopeless:
			t.Errorf("the heap has grown from %d objects to %d", least, memory.HeapObjects)
			cancel()
		}
	}
	if _, err := runner.Run(ctx, cup(t, 10_000_000, builtin("a", "dice"), builtin("b", "dice")), options); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
}

func TestOneBotAgainstFiveTakesEachSeatAlike(t *testing.T) {
	tournament, options := cup(t, 0), scratch(t)
	for _, name := range strings.Fields("a b c d e f") {
		tournament.Bots = append(tournament.Bots, builtin(name, "one"))
	}
	tournament.Format = format.Config{Kind: "gauntlet", Challengers: []string{"a"}, Games: 1}
	run(t, tournament, options)
	matches, first := stored(t, options, ""), 0
	for _, match := range matches {
		if match.Seats[0].Bot == "a" {
			first++
		}
	}
	if len(matches) != 5 || first != 2 && first != 3 {
		t.Errorf("it sat first in %d of %d matches", first, len(matches))
	}
}

func TestABotAgainstItselfShowsASeatsAdvantage(t *testing.T) {
	for headStart, want := range []bool{false, true} {
		twin := rules.NewBot(func(seating rules.Seating[testgame.Config]) func(*testgame.View, *testgame.Action) {
			random := rules.NewRand(seating.Seed)
			return func(_ *testgame.View, action *testgame.Action) {
				action.Add = random.IntN(10) + headStart*(1-seating.Seat)
			}
		})
		notes := run(t, cup(t, 1000, config.Bot{Name: "a", Go: twin, Version: "1"}, config.Bot{Name: "b", Go: twin, Version: "1"}), scratch(t)).Notes
		if strings.Contains(fmt.Sprint(notes), "first seat has an advantage") != want {
			t.Errorf("with a head start of %d the notes are %q", headStart, notes)
		}
	}
}

func TestNothingThatASnakeIsSentPredictsTheFood(t *testing.T) {
	spy := config.Bot{Name: "spy", Files: []string{}}
	spy.Command = append([]string{"sh", "-c", `cd "$BOTARENA_DIR"; env >>heard; tee -a heard | "$@"`, "sh"}, testbot.Script{Action: "{}"}.Command()...)
	tournament, options := cup(t, 2, spy, builtin("other", "greedy")), scratch(t)
	const master = 8_765_432_109_876
	tournament.Seed, tournament.Game = new(int64(master)), config.Game{Rules: snake.Game}
	run(t, tournament, options)
	variant, err := snake.Game.Configure(rules.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	opening := func(seed uint64) []byte {
		return variant.New(seed, rules.FirstSeats(2)).AppendView(nil, 0, rules.JSON)
	}
	path := filepath.Join(tournament.Dir, "heard")
	var seed uint64
	if err := database(t, options).QueryRow(`SELECT seed FROM results`).Scan(&seed); err != nil {
		t.Fatal(err)
	}
	actual := opening(seed)
	if heard, _ := os.ReadFile(path); !bytes.Contains(heard, actual) {
		t.Fatalf("the match's own seed does not give what the bot saw: %s", heard)
	}
	for _, number := range numbersIn(t, path) {
		if number == master || bytes.Equal(opening(number), actual) {
			t.Errorf("the bot was sent %d, which gives away the food", number)
		}
	}
}

func TestMatchesShareADealOnlyIfNothingIsHidden(t *testing.T) {
	for _, test := range []struct {
		game  rules.Ruleset
		bot   string
		seeds int
	}{{testgame.Drop, "left", 3}, {testgame.Cards, "first", 6}} {
		tournament, options := cup(t, 6, builtin("a", test.bot), builtin("b", test.bot)), scratch(t)
		tournament.Game.Rules = test.game
		run(t, tournament, options)
		var seeds int
		if err := database(t, options).QueryRow(`SELECT count(DISTINCT seed) FROM matches`).Scan(&seeds); err != nil || seeds != test.seeds {
			t.Errorf("%s has %d seeds, want %d: %v", test.game.Info().Name, seeds, test.seeds, err)
		}
	}
}
