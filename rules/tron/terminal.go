//go:build !wasm

package tron

import (
	"image"
	"strconv"

	"github.com/botarena/botarena/rules/grid"
	"github.com/botarena/botarena/rules/tui"
)

// terminal is the game as "botarena join" shows it.
type terminal struct{ tui.Steering[View] }

func headingIn(view *View, seat int) grid.Dir { return tui.At(view.Bikes, seat).Heading }

func (g *terminal) Status(seat int) (string, bool) {
	bike := tui.At(g.View.Bikes, seat)
	return strconv.Itoa(int(bike.Moves)), bike.Alive
}

func (g *terminal) Paint(space image.Point) *tui.Canvas {
	view := &g.View
	p := tui.NewGrid(grid.Board{Width: view.Width, Height: view.Height, Wrap: view.Wrap}, space)
	p.Teams = int(view.Teams)
	for y, row := range view.Rows {
		for x, mark := range row {
			switch cell, seat := (grid.Point{X: int32(x), Y: int32(y)}), int(mark)-'0'; {
			case mark == Free:
			case mark == Wall:
				p.Cell(cell, tui.Wall)
			case tui.At(view.Bikes, seat).Alive:
				p.Cell(cell, tui.TeamColour(seat, p.Teams))
			default:
				p.Cell(cell, tui.Mix(tui.TeamColour(seat, p.Teams), tui.Floor, 2))
			}
		}
	}
	own := tui.At(view.Bikes, g.Seat)
	if own.Moves > 0 {
		p.Focus = p.Corner(own.Head)
	}
	for seat := len(view.Bikes) - 1; seat >= 0; seat-- {
		if bike := &view.Bikes[seat]; bike.Alive {
			p.Head(bike.Head, seat, g.Seat, own.Alive)
		}
	}
	return p
}
