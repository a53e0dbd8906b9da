package battlesnake

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/botarena/botarena/internal/jsonerror"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
	"github.com/botarena/botarena/rules/snake"
)

// position is what is read of a request that somebody has saved.
type position struct {
	request[game, savedSnake]
	You savedSnake `json:"you"`
}

type savedSnake struct {
	ID     string       `json:"id"`
	Health int32        `json:"health"`
	Body   []grid.Point `json:"body"`
}

// ReadRequest returns the game, the seat and the view in the body of a POST to /move.
func ReadRequest(body []byte) (variant *rules.Variant, seat int, view *snake.View, err error) {
	var r position
	r.Game.Ruleset.Settings.HazardDamagePerTurn = usualHazardDamage
	if err := json.Unmarshal(body, &r); err != nil {
		return nil, 0, nil, fmt.Errorf("it is no Battlesnake request: %w", jsonerror.Explain(err))
	}
	seat = slices.IndexFunc(r.Board.Snakes, func(s savedSnake) bool { return s.ID == r.You.ID })
	if seat < 0 || r.Turn < 0 {
		return nil, 0, nil, errors.New(`it is no Battlesnake /move request: it needs a turn, and "you" among the board's snakes`)
	}
	variant, err = snake.Game.Configure(rules.Settings{Preset: "battlesnake", Players: len(r.Board.Snakes), Options: r.options()})
	if err != nil {
		return nil, 0, nil, fmt.Errorf("the request's game cannot be played here: %w", err)
	}
	view, err = r.view()
	return variant, seat, view, err
}

func (r *position) options() map[string]any {
	ruleset := r.Game.Ruleset
	options := map[string]any{"ruleset": cmp.Or(ruleset.Name, "standard"), "width": r.Board.Width, "height": r.Board.Height}
	switch shrinks := ruleset.Name == "royale" || r.Game.Map == "royale"; {
	case shrinks:
		options["map"], options["shrink_every"] = "royale", cmp.Or(ruleset.Settings.Royale.ShrinkEveryNTurns, usualShrinkEvery)
	case len(r.Board.Hazards) > 0:
		// Any other map is hazards that stay where they are.
		options["obstacles"] = 1
	default:
		return options
	}
	options["hazard_damage"] = ruleset.Settings.HazardDamagePerTurn
	return options
}

func (r *position) view() (*snake.View, error) {
	view := &snake.View{Tick: r.Turn, Width: r.Board.Width, Height: r.Board.Height, Food: r.Board.Food, Hazards: r.Board.Hazards}
	view.Wrap = r.Game.Ruleset.Name == "wrapped" || r.Game.Ruleset.Name == "wrapped_constrictor"
	board, lists := view.Board(), [][]grid.Point{view.Food, view.Hazards}
	for _, s := range r.Board.Snakes {
		if len(s.Body) < 2 || len(s.Body) > board.Cells()+2 {
			return nil, fmt.Errorf("the snake %.40q has %d segments; give it from 2 to what the board holds", s.ID, len(s.Body))
		}
		lists = append(lists, s.Body)
	}
	for _, points := range lists {
		if i := slices.IndexFunc(points, func(p grid.Point) bool { return !board.Contains(p) }); i >= 0 {
			return nil, fmt.Errorf("(%d,%d) is off the %dx%d board", points[i].X, points[i].Y, board.Width, board.Height)
		}
		flip(points, board.Height)
	}
	for seat, s := range r.Board.Snakes {
		heading := max(slices.IndexFunc(grid.Dirs[:], func(dir grid.Dir) bool { return board.Step(s.Body[1], dir) == s.Body[0] }), 0)
		view.Snakes = append(view.Snakes, snake.Snake{Seat: int32(seat), Alive: true, Seated: true, Body: s.Body, Heading: grid.Dirs[heading], Health: s.Health})
	}
	return view, nil
}
