package terminal

import (
	"fmt"
	"image"
	"strconv"
	"time"

	"github.com/gdamore/tcell/v2"

	"github.com/botarena/botarena/rules/grid"
	"github.com/botarena/botarena/rules/snake"
	"github.com/botarena/botarena/rules/tron"
)

// gridPicture returns an empty board with the largest cells that fit.
func gridPicture(board grid.Board, space image.Point) *picture {
	width, height := max(1, int(board.Width)), max(1, int(board.Height))
	scale, border := max(1, min((space.X-2)/width, (space.Y-2)/height)), wallColour
	if board.Wrap {
		border = mix(wallColour, floorColour, 3)
	}
	p := newPicture(image.Pt(width, height).Mul(scale), border)
	p.scale = scale
	return p
}

func (p *picture) corner(cell grid.Point) image.Point {
	return image.Pt(1+int(cell.X)*p.scale, 1+int(cell.Y)*p.scale)
}

func (p *picture) cell(cell grid.Point, colour tcell.Color) {
	corner := p.corner(cell)
	p.fill(image.Rect(0, 0, p.scale, p.scale).Add(corner), colour)
}

// head draws a living seat's head, and follows ours, or else the lowest seat's. Seats must be
// drawn from the highest down.
func (p *picture) head(cell grid.Point, seat, own int, ownAlive bool) {
	colour := mix(seatColour(seat), ownColour, 2)
	if seat == own {
		colour = ownColour
	}
	p.cell(cell, colour)
	if seat == own || !ownAlive {
		p.focus = p.corner(cell)
	}
}

func dirOf(key rune) grid.Dir {
	if key <= keyUp && key >= keyLeft {
		return grid.Dirs[keyUp-key]
	}
	return grid.None
}

// steering drops the repeats of a held key, which would queue up in front of the next turn.
type steering struct{ heading grid.Dir }

func (s *steering) turn(key rune) bool {
	dir := dirOf(key)
	if dir == grid.None || dir == s.heading {
		return false
	}
	s.heading = dir
	return true
}

func (*steering) keys() string { return "Arrows or WASD steer" }

type tronGame struct {
	steering
	seat int
	view tron.View
}

func (g *tronGame) see(view []byte, caughtUp bool) (any, error) {
	err := decodeView(view, &g.view)
	if caughtUp {
		g.heading = itemAt(g.view.Bikes, g.seat).Heading
	}
	return nil, err
}

func (g *tronGame) press(key rune, _ time.Time) any {
	if !g.turn(key) {
		return nil
	}
	return &tron.Action{Dir: g.heading}
}

func (g *tronGame) status(seat int) (string, bool) {
	bike := itemAt(g.view.Bikes, seat)
	return strconv.Itoa(int(bike.Moves)), bike.Alive
}

func (g *tronGame) paint(space image.Point) *picture {
	view := &g.view
	p := gridPicture(grid.Board{Width: view.Width, Height: view.Height, Wrap: view.Wrap}, space)
	for y, row := range view.Rows {
		for x, mark := range row {
			switch cell, seat := (grid.Point{X: int32(x), Y: int32(y)}), int(mark)-'0'; {
			case mark == tron.Free:
			case mark == tron.Wall:
				p.cell(cell, wallColour)
			case itemAt(view.Bikes, seat).Alive:
				p.cell(cell, seatColour(seat))
			default:
				p.cell(cell, mix(seatColour(seat), floorColour, 2))
			}
		}
	}
	own := itemAt(view.Bikes, g.seat)
	if own.Moves > 0 {
		p.focus = p.corner(own.Head)
	}
	for seat := len(view.Bikes) - 1; seat >= 0; seat-- {
		if bike := &view.Bikes[seat]; bike.Alive {
			p.head(bike.Head, seat, g.seat, own.Alive)
		}
	}
	return p
}

type snakeGame struct {
	steering
	seat int
	view snake.View
}

func (g *snakeGame) see(view []byte, caughtUp bool) (any, error) {
	err := decodeView(view, &g.view)
	if caughtUp {
		g.heading = itemAt(g.view.Snakes, g.seat).Heading
	}
	return nil, err
}

func (g *snakeGame) press(key rune, _ time.Time) any {
	if !g.turn(key) {
		return nil
	}
	return &snake.Action{Dir: g.heading}
}

func (g *snakeGame) status(seat int) (string, bool) {
	const fullHealth = 100
	s := itemAt(g.view.Snakes, seat)
	if s.Alive && s.Health < fullHealth {
		return fmt.Sprintf("♥%d %d", s.Health, s.Score), true
	}
	return strconv.Itoa(int(s.Score)), s.Alive
}

func (g *snakeGame) paint(space image.Point) *picture {
	view := &g.view
	p := gridPicture(view.Board(), space)
	for _, cell := range view.Hazards {
		p.cell(cell, harmColour)
	}
	for _, cell := range view.Food {
		p.cell(cell, foodColour)
	}
	for seat := len(view.Snakes) - 1; seat >= 0; seat-- {
		if s := &view.Snakes[seat]; s.Alive && len(s.Body) > 0 {
			for _, cell := range s.Body {
				p.cell(cell, seatColour(seat))
			}
			p.head(s.Body[0], seat, g.seat, itemAt(view.Snakes, g.seat).Alive)
		}
	}
	return p
}
