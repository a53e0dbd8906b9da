//go:build !wasm

package snake

import (
	"fmt"
	"image"
	"strconv"
	"time"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/tui"
)

// terminal is the game as "botarena join" shows it.
type terminal struct {
	tui.Steering
	seat int
	view View
}

func (g *terminal) See(view []byte, caughtUp bool) (any, error) {
	g.view = View{}
	err := rules.JSON.Decode(view, &g.view)
	if caughtUp {
		g.Heading = tui.At(g.view.Snakes, g.seat).Heading
	}
	return nil, err
}

func (g *terminal) Press(key rune, _ time.Time) any {
	if !g.Turn(key) {
		return nil
	}
	return &Action{Dir: g.Heading}
}

func (g *terminal) Status(seat int) (string, bool) {
	const fullHealth = 100
	s := tui.At(g.view.Snakes, seat)
	if s.Alive && s.Health < fullHealth {
		return fmt.Sprintf("♥%d %d", s.Health, s.Score), true
	}
	return strconv.Itoa(int(s.Score)), s.Alive
}

func (g *terminal) Paint(space image.Point) *tui.Canvas {
	view := &g.view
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
			p.Head(s.Body[0], seat, g.seat, tui.At(view.Snakes, g.seat).Alive)
		}
	}
	return p
}
