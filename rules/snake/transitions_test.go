package snake

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"testing"

	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

// transition is one turn as Battlesnake's official engine played it.
type transition struct {
	Ruleset             string
	Width, Height, Turn int32
	Settings            struct{ HazardDamagePerTurn, ShrinkEveryNTurns int }
	Before, After       officialBoard
	Moves               map[string]string
	Over                bool
	Tags                []string
}

type officialBoard struct {
	Snakes        []officialSnake
	Food, Hazards [][2]int32
}

type officialSnake struct {
	ID        string
	Health    int32
	Body      [][2]int32
	Cause, By string
}

func TestOfficialTransitions(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "battlesnake/transitions.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	line := 0
	for text := range bytes.Lines(data) {
		line++
		var turn transition
		if err := json.Unmarshal(text, &turn); err != nil {
			t.Fatalf("line %d: %v", line, err)
		}
		if got, over := turn.play(); !reflect.DeepEqual(got, turn.After) || over != turn.Over {
			t.Errorf("line %d, %s %v:\n got %+v, over %t\nwant %+v, over %t",
				line, turn.Ruleset, turn.Tags, got, over, turn.After, turn.Over)
		}
	}
	if line == 0 {
		t.Fatal("the file holds no transitions")
	}
	t.Logf("checked %d transitions", line)
}

func (turn *transition) play() (after officialBoard, over bool) {
	// Not resolved, because these positions have hazards under every ruleset.
	s := newState(&Config{
		Ruleset: turn.Ruleset, Width: turn.Width, Height: turn.Height,
		HazardDamage: &turn.Settings.HazardDamagePerTurn, ShrinkEvery: &turn.Settings.ShrinkEveryNTurns,
	}, len(turn.Before.Snakes))
	board := s.board
	view := View{Tick: turn.Turn, Food: ours(board, turn.Before.Food), Hazards: ours(board, turn.Before.Hazards)}
	var inputs []rules.Input[Action]
	for _, snake := range turn.Before.Snakes {
		body := ours(board, snake.Body)
		view.Snakes = append(view.Snakes,
			Snake{Alive: true, Seated: true, Body: body, Health: snake.Health, Heading: headingOf(board, body)})
		inputs = append(inputs, inputFor(turn.Moves[snake.ID]))
	}
	s.Restore(&view)
	env := rules.Env{Tick: int(turn.Turn)}
	s.Step(inputs, &env)
	s.Observe(rules.Omniscient, &view)
	return turn.official(&view, env.Events), s.Over()
}

func (turn *transition) official(view *View, events []rules.Event) officialBoard {
	board := view.Board()
	after := officialBoard{Food: theirs(board, view.Food), Hazards: theirs(board, view.Hazards)}
	for seat, snake := range view.Snakes {
		after.Snakes = append(after.Snakes,
			officialSnake{ID: turn.Before.Snakes[seat].ID, Health: snake.Health, Body: theirs(board, snake.Body)})
	}
	causes := map[string]string{
		eventWall: "wall-collision", eventSelf: "snake-self-collision", eventBody: "snake-collision",
		eventHeadOn: "head-collision", eventStarved: "out-of-health", eventHazard: "hazard",
	}
	for _, event := range events {
		// Added up, so that a second event shows as a difference.
		after.Snakes[event.Seat].Cause += causes[event.Kind]
		if event.By != rules.Nobody {
			after.Snakes[event.Seat].By = after.Snakes[event.By].ID
		}
	}
	for seat, snake := range view.Snakes {
		if snake.Alive != (after.Snakes[seat].Cause == "") {
			after.Snakes[seat].Cause += " (but the view says otherwise)"
		}
	}
	return after
}

func ours(board grid.Board, pairs [][2]int32) (points []grid.Point) {
	for _, pair := range pairs {
		points = append(points, grid.Point{X: pair[0], Y: board.Height - 1 - pair[1]})
	}
	return points
}

func theirs(board grid.Board, points []grid.Point) [][2]int32 {
	pairs := [][2]int32{}
	for _, p := range points {
		pairs = append(pairs, [2]int32{p.X, board.Height - 1 - p.Y})
	}
	return pairs
}

// headingOf returns the direction from neck to head, or up if they share a cell.
func headingOf(board grid.Board, body []grid.Point) grid.Dir {
	for _, dir := range grid.Dirs {
		if board.Step(body[1], dir) == body[0] {
			return dir
		}
	}
	return grid.Up
}

// inputFor reads a direction's exact name or "leave". Anything else is a miss.
func inputFor(word string) rules.Input[Action] {
	for _, dir := range grid.Dirs {
		if word == dir.String() {
			return rules.Input[Action]{Status: rules.Acted, Action: Action{Dir: dir}}
		}
	}
	if word == "leave" {
		return rules.Input[Action]{Status: rules.Left}
	}
	return rules.Input[Action]{Status: rules.Missed}
}
