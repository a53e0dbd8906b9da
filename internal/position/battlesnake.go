package position

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
	"github.com/botarena/botarena/rules/snake"
)

// request is what a position needs of the body of Battlesnake's POST /move.
type request struct {
	Game struct {
		Ruleset struct {
			Name     string `json:"name"`
			Settings struct {
				HazardDamage *int `json:"hazardDamagePerTurn"`
				Royale       struct {
					ShrinkEvery int `json:"shrinkEveryNTurns"`
				} `json:"royale"`
			} `json:"settings"`
		} `json:"ruleset"`
		Map string `json:"map"`
	} `json:"game"`
	Turn  int32 `json:"turn"`
	Board struct {
		Width   int32          `json:"width"`
		Height  int32          `json:"height"`
		Food    []grid.Point   `json:"food"`
		Hazards []grid.Point   `json:"hazards"`
		Snakes  []requestSnake `json:"snakes"`
	} `json:"board"`
	You requestSnake `json:"you"`

	Right []string `json:"right,omitempty"`
	Wrong []string `json:"wrong,omitempty"`
}

type requestSnake struct {
	ID     string       `json:"id"`
	Health int32        `json:"health"`
	Body   []grid.Point `json:"body"`
}

// readRequest fills in the game and the view and, if asked, the moves.
func (p *Position) readRequest(withMoves bool) error {
	var r request
	if err := json.Unmarshal([]byte(p.Request), &r); err != nil {
		return fmt.Errorf("it is no Battlesnake request: %w", err)
	}
	seat := slices.IndexFunc(r.Board.Snakes, func(s requestSnake) bool { return s.ID == r.You.ID })
	if seat < 0 || r.Turn < 0 {
		return errors.New(`it is no Battlesnake /move request: it needs a turn, and "you" among the board's snakes`)
	}
	variant, err := snake.Game.Configure(rules.Settings{Preset: "battlesnake", Players: len(r.Board.Snakes), Options: r.options()})
	if err != nil {
		return fmt.Errorf("the request's game cannot be played here: %w", err)
	}
	view, err := r.view()
	if err != nil {
		return err
	}
	*p = Position{
		Right: p.Right, Wrong: p.Wrong, Format: p.Format, Request: p.Request,
		Game: variant.Game, Config: string(variant.Config), Players: variant.Players, Seat: seat, view: rules.JSON.Append(nil, view),
	}
	if withMoves {
		p.Right, p.Wrong = r.Right, r.Wrong
		compact, _ := json.Marshal(json.RawMessage(p.Request)) // it has just been read
		p.Request = string(compact)
	}
	return nil
}

func (r *request) options() map[string]any {
	ruleset := r.Game.Ruleset
	options := map[string]any{"ruleset": cmp.Or(ruleset.Name, "standard"), "width": r.Board.Width, "height": r.Board.Height}
	switch shrinks := ruleset.Name == "royale" || r.Game.Map == "royale"; {
	case shrinks:
		options["map"], options["shrink_every"] = "royale", cmp.Or(ruleset.Settings.Royale.ShrinkEvery, 25)
	case len(r.Board.Hazards) > 0:
		// Any other map is hazards that stay where they are.
		options["obstacles"] = 1
	default:
		return options
	}
	if damage := ruleset.Settings.HazardDamage; damage != nil {
		options["hazard_damage"] = *damage
	}
	return options
}

func (r *request) view() (*snake.View, error) {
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
		for i, p := range points {
			if !board.Contains(p) {
				return nil, fmt.Errorf("(%d,%d) is off the %dx%d board", p.X, p.Y, board.Width, board.Height)
			}
			// Battlesnake's origin is at the bottom.
			points[i].Y = board.Height - 1 - p.Y
		}
	}
	for seat, s := range r.Board.Snakes {
		heading := max(slices.IndexFunc(grid.Dirs[:], func(dir grid.Dir) bool { return board.Step(s.Body[1], dir) == s.Body[0] }), 0)
		view.Snakes = append(view.Snakes, snake.Snake{Seat: int32(seat), Alive: true, Seated: true, Body: s.Body, Heading: grid.Dirs[heading], Health: s.Health})
	}
	return view, nil
}
