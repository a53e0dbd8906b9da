package tui

import (
	"image"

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

// Steering drops the repeats of a held key, which would queue up in front of the next turn.
type Steering struct{ Heading grid.Dir }

// Turn says whether a key changes the heading.
func (s *Steering) Turn(key rune) bool {
	dir := DirOf(key)
	if dir == grid.None || dir == s.Heading {
		return false
	}
	s.Heading = dir
	return true
}

// Keys implements [Game].
func (*Steering) Keys() string { return "Arrows or WASD steer" }
