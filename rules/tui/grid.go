package tui

import (
	"encoding/json"
	"image"
	"time"

	"github.com/botarena/botarena/rules/grid"
)

// NewGrid returns an empty board with the largest cells that fit.
func NewGrid(board grid.Board, space image.Point) *Canvas {
	width, height := max(1, int(board.Width)), max(1, int(board.Height))
	scale, border := max(1, min((space.X-2)/width, (space.Y-2)/height)), Wall
	if board.Wrap {
		border = Mix(Wall, Floor, 3)
	}
	c := NewCanvas(image.Pt(width, height).Mul(scale), border)
	c.scale = scale
	return c
}

// Corner returns the top left pixel of a grid's cell.
func (c *Canvas) Corner(cell grid.Point) image.Point {
	return image.Pt(1+int(cell.X)*c.scale, 1+int(cell.Y)*c.scale)
}

// Cell fills a grid's cell.
func (c *Canvas) Cell(cell grid.Point, colour Colour) {
	corner := c.Corner(cell)
	c.Fill(image.Rect(0, 0, c.scale, c.scale).Add(corner), colour)
}

// Head draws a living seat's head, and follows ours, or else the lowest seat's. Seats must be
// drawn from the highest down.
func (c *Canvas) Head(cell grid.Point, seat, own int, ownAlive bool) {
	colour := Mix(TeamColour(seat, c.Teams), Own, 2)
	if seat == own {
		colour = Own
	}
	c.Cell(cell, colour)
	if seat == own || !ownAlive {
		c.Focus = c.Corner(cell)
	}
}

// DirOf returns the direction of an arrow, or [grid.None].
func DirOf(key rune) grid.Dir {
	if key <= KeyUp && key >= KeyLeft {
		return grid.Dirs[KeyUp-key]
	}
	return grid.None
}

// Steering is the part of a [Game] that is the same wherever arrows steer on a grid. Its actions are
// like {"dir":"up"}. It drops the repeats of a held key, which would queue up in front of the next turn.
type Steering[V any] struct {
	Seat int
	// HeadingIn returns a seat's heading in a view.
	HeadingIn func(view *V, seat int) grid.Dir
	// View is the last that was seen.
	View    V
	heading grid.Dir
}

// See implements [Game].
func (s *Steering[V]) See(view []byte, caughtUp bool) (any, error) {
	s.View = *new(V)
	err := json.Unmarshal(view, &s.View)
	if caughtUp {
		s.heading = s.HeadingIn(&s.View, s.Seat)
	}
	return nil, err
}

// Press implements [Game].
func (s *Steering[V]) Press(key rune, _ time.Time) any {
	dir := DirOf(key)
	if dir == grid.None || dir == s.heading {
		return nil
	}
	s.heading = dir
	return &map[string]string{"dir": dir.String()}
}

// Keys implements [Game].
func (*Steering[V]) Keys() string { return "Arrows or WASD steer" }
