package snake

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

// drawnCase is a board before and after, side by side, as draw shows them.
type drawnCase struct {
	name   string
	config Config
	boards string
	// moves has a word for each seat, and a comma between ticks.
	moves string
	// events are "SEAT KIND BY".
	events []string
	ranks  []int
}

var (
	classicRules  = Config{Ruleset: classic}
	officialRules = Config{Ruleset: standard}
)

var drawnCases = []drawnCase{
	{"no action and reversing keep the heading", classicRules, `
		aaA..  .aaA.
		.....  .....
		bbB..  .bbB.`, "none left", nil, []int{1, 1}},
	{"Battlesnake lets a snake reverse into itself", officialRules, `
		aaA..  .aaA.
		.....  .....
		bbB..  .....`, "none left", []string{"1 self 1"}, []int{1, 2}},
	{"food adds a cell, and the longer of the living leads", classicRules, `
		aaA*.  .aaaA
		.....  .....
		bbB..  ..bbB`, "right right, right right", nil, []int{1, 2}},
	{"a wall kills, and a later death ranks higher", classicRules, `
		..aaA  .....
		.bbB.  .....
		ccC..  ..ccC`, "right right right, none right right", []string{"0 wall -1", "1 wall -1"}, []int{3, 2, 1}},
	{"edges wrap", Config{Ruleset: classic, Wrap: new(true)}, `
		..aaA  A.Baa
		.....  .....
		bbB..  .bb..`, "right down", nil, []int{1, 1}},
	{"a cell that a tail leaves is free", classicRules, `
		..bbB.  ..AbbB
		aaA...  .aa...`, "up right", nil, []int{1, 1}},
	{"the tail of a snake that has eaten stays a tick", classicRules, `
		.bbB*.  ..bbbB
		aA....  ......
		a.....  ......`, "right right, up right", []string{"0 body 1"}, []int{2, 1}},
	{"heads that meet both die", classicRules, `
		aaaA.Bbb  ........`, "right left", []string{"0 head-on 1", "1 head-on 0"}, []int{1, 1}},
	{"in Battlesnake the longer survives", officialRules, `
		aaaA.Bbb  .aaaA...`, "right left", []string{"1 head-on 0"}, []int{1, 2}},
	{"in Battlesnake equals draw", officialRules, `
		aaA.Bbb  .......`, "right left", []string{"0 head-on 1", "1 head-on 0"}, []int{1, 1}},
	{"heads that trade places hit each other's necks", classicRules, `
		aaABbb  ......`, "right left", []string{"0 body 1", "1 body 0"}, []int{1, 1}},
	{"a snake that hits a wall still blocks on that tick", classicRules, `
		..aaA  .....
		.bbB.  .....`, "right up", []string{"0 wall -1", "1 body 0"}, []int{1, 1}},
	{"in Battlesnake it does not", officialRules, `
		..aaA  ...B.
		.bbB.  ..bb.`, "right up", []string{"0 wall -1"}, []int{2, 1}},
	{"a snake that forfeits is gone before the others move", classicRules, `
		.aaA.  ..B..
		bbB..  .bb..`, "leave up", []string{"0 forfeit -1"}, []int{2, 1}},
	{"one that is out already has nothing to forfeit", classicRules, `
		..aaA  .....
		bbB..  ..bbB
		ccC..  ..ccC`, "right right right, leave right right", []string{"0 wall -1"}, []int{3, 1, 1}},
	{"with respawn food decides, even for the dead", Config{Ruleset: classic, Respawn: new(true), RespawnDelay: new(9)}, `
		.aaA*  .....
		bbB..  ..bbB`, "right right, right right", []string{"0 wall -1"}, []int{1, 2}},
}

func TestDrawnCases(t *testing.T) {
	for _, c := range drawnCases {
		t.Run(c.name, func(t *testing.T) {
			var before, after []string
			for pair := range slices.Chunk(strings.Fields(c.boards), 2) {
				before, after = append(before, pair[0]), append(after, pair[1])
			}
			s := drawnState(c.config, before)
			var env rules.Env
			for tick := range strings.SplitSeq(c.moves, ",") {
				var inputs []rules.Input[Action]
				for word := range strings.FieldsSeq(tick) {
					inputs = append(inputs, inputFor(word))
				}
				s.Step(inputs, &env)
			}
			wantEqual(t, "board", drawnRows(s), after)
			var events []string
			for _, event := range env.Events {
				events = append(events, fmt.Sprintf("%d %s %d", event.Seat, event.Kind, event.By))
			}
			wantEqual(t, "events", events, c.events)
			wantEqual(t, "ranks", ranks(s), c.ranks)
		})
	}
}

func wantEqual[T comparable](t *testing.T, what string, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func ranks(s *state) (ranks []int) {
	standings := make([]rules.Standing, len(s.snakes))
	s.Outcome(standings)
	for _, standing := range standings {
		ranks = append(ranks, standing.Rank)
	}
	return ranks
}

func drawnRows(s *state) []string {
	var view View
	s.Observe(rules.Public, &view)
	rows := strings.Split(draw(&view), "\n")[1 : 1+view.Height]
	for i := range rows {
		rows[i] = strings.Trim(rows[i], "| ")
	}
	return rows
}

// drawnState reads a board. A body must not touch itself, so that it can be traced from its head.
func drawnState(config Config, rows []string) *state {
	config.Width, config.Height = int32(len(rows[0])), int32(len(rows))
	board, cells := config.board(), []byte(strings.Join(rows, ""))
	var view View
	for index, symbol := range cells {
		if symbol == '*' {
			view.Food = append(view.Food, board.At(index))
		}
	}
	for seat := byte(0); slices.Contains(cells, 'A'+seat); seat++ {
		body := []grid.Point{board.At(slices.Index(cells, 'A'+seat))}
		for i := 0; i < len(body); i++ {
			for _, dir := range grid.Dirs {
				if p := body[i].Step(dir); board.Contains(p) && cells[board.Index(p)] == 'a'+seat {
					body, cells[board.Index(p)] = append(body, p), '.'
				}
			}
		}
		view.Snakes = append(view.Snakes,
			Snake{Alive: true, Seated: true, Body: body, Health: fullHealth, Heading: headingOf(board, body)})
	}
	s := newState(&config, len(view.Snakes))
	s.Restore(&view)
	return s
}

func TestFoodFillsWhatIsLeftOfACrowdedBoard(t *testing.T) {
	s := drawnState(Config{Ruleset: classic, Food: new(maxFood)}, []string{"aaA*", "bbB."})
	s.Step([]rules.Input[Action]{inputFor("right"), inputFor("right")}, new(rules.Env))
	wantEqual(t, "board", drawnRows(s), []string{"*aaA", "*bbB"})
}

func TestBattlesnakeKeepsNewFoodAwayFromHeads(t *testing.T) {
	s := drawnState(Config{Ruleset: wrapped, MinimumFood: new(maxFood)}, []string{".aaA.", ".....", "....."})
	s.Step([]rules.Input[Action]{inputFor("right")}, new(rules.Env))
	wantEqual(t, "board", drawnRows(s), []string{"**aaA", "****.", "*****"})
}

func TestBotsSeeADeadEnd(t *testing.T) {
	// The food above is in a pocket that closes before the snake's tail can free it.
	s := drawnState(classicRules, []string{
		"*aaaaaaaa",
		".a.......",
		"Aa.......",
		".........",
		"......Bbb",
	})
	var view View
	s.Observe(0, &view)
	for name, seat := range map[string]func(rules.Seating[Config]) func(*View, *Action){"greedy": seatGreedy, "strong": seatStrong} {
		var action Action
		seat(rules.Seating[Config]{Config: s.config, Players: 2})(&view, &action)
		if action.Dir != grid.Down {
			t.Errorf("%s went %s", name, action.Dir)
		}
	}
}
