//go:build !wasm

package snake

import (
	"fmt"
	"image"
	"strconv"

	"github.com/botarena/botarena/rules/grid"
	"github.com/botarena/botarena/rules/tui"
)

// terminal is the game as "botarena join" shows it.
type terminal struct{ tui.Steering[View] }

func headingIn(view *View, seat int) grid.Dir { return tui.At(view.Snakes, seat).Heading }

func (g *terminal) Status(seat int) (string, bool) {
	s := tui.At(g.View.Snakes, seat)
	if s.Alive && s.Health < fullHealth {
		return fmt.Sprintf("♥%d %d", s.Health, s.Score), true
	}
	return strconv.Itoa(int(s.Score)), s.Alive
}

func (g *terminal) Paint(space image.Point) *tui.Canvas {
	view := &g.View
	p := tui.NewGrid(view.Board(), space)
	for _, cell := range view.Hazards {
		p.Cell(cell, tui.Purple)
	}
	for _, cell := range view.Food {
		p.Cell(cell, tui.Red)
	}
	for seat := len(view.Snakes) - 1; seat >= 0; seat-- {
		if s := &view.Snakes[seat]; s.Alive && len(s.Body) > 0 {
			for _, cell := range s.Body {
				p.Cell(cell, tui.SeatColour(seat))
			}
			p.Head(s.Body[0], seat, g.Seat, tui.At(view.Snakes, g.Seat).Alive)
		}
	}
	return p
}
