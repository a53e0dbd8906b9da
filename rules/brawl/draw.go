package brawl

import (
	"bytes"
	"fmt"
	"strings"
)

// A character is about twice as tall as it is wide. Odd counts put (0, 0) in the middle of one.
const textColumns, textRows = 63, 31

// seatMarks has a character for each possible seat.
const seatMarks = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz@&"

// textArena is the arena in characters.
type textArena struct {
	halfSize int64
	rows     [textRows][]byte
}

func draw(view *View) string {
	p := &textArena{halfSize: int64(view.HalfSize)}
	for row := range p.rows {
		p.rows[row] = bytes.Repeat([]byte{' '}, textColumns)
	}
	for _, wall := range view.Walls {
		p.fill(wall.box(), '#')
	}
	for _, f := range view.Fireballs {
		p.disc(f.position(), view.FireballRadius, '*')
	}
	for _, e := range view.Explosions {
		p.disc(vecOf(e.X, e.Y), view.FireballRadius, '%')
	}
	for seat := range view.living().All() {
		p.disc(view.Players[seat].position(), view.Radius, seatMarks[seat])
	}
	return p.framed() + legend(view)
}

// cell returns the character that holds a point.
func (p *textArena) cell(point vec) (column, row int64) {
	index := func(at, count int64) int64 {
		return count/2 + min(max(divide(at*count, 2*p.halfSize), -count/2), count/2)
	}
	return index(point.x, textColumns), index(point.y, textRows)
}

func (p *textArena) fill(area box, mark byte) {
	left, top := p.cell(area.low)
	right, bottom := p.cell(area.high)
	for row := top; row <= bottom; row++ {
		for column := left; column <= right; column++ {
			p.rows[row][column] = mark
		}
	}
}

// disc marks the characters whose middles are in a disc, and at least one.
func (p *textArena) disc(centre vec, radius Fixed, mark byte) {
	p.fill(box{centre, centre}, mark)
	for row := range int64(textRows) {
		for column := range int64(textColumns) {
			middle := vec{
				(column - textColumns/2) * 2 * p.halfSize / textColumns,
				(row - textRows/2) * 2 * p.halfSize / textRows,
			}
			if middle.minus(centre).shorterThan(int64(radius)) {
				p.rows[row][column] = mark
			}
		}
	}
}

func (p *textArena) framed() string {
	edge := "+" + strings.Repeat("-", textColumns) + "+\n"
	return edge + "|" + string(bytes.Join(p.rows[:], []byte("|\n|"))) + "|\n" + edge
}

func legend(view *View) string {
	var text strings.Builder
	fmt.Fprintf(&text, "* fireball  %% explosion  # wall  x runs right and y down, to %v\n", view.HalfSize)
	for _, p := range view.Players {
		fmt.Fprintf(&text, "%c  ", seatMarks[p.Seat])
		if view.Teams > 0 {
			fmt.Fprintf(&text, "team %d, ", p.Seat%view.Teams+1)
		}
		switch {
		case p.Alive:
			fmt.Fprintf(&text, "life %d, dealt %d, at (%v, %v), aim %v\n", p.Life, p.Damage, p.X, p.Y, p.Aim)
		case p.Out > 0:
			fmt.Fprintf(&text, "out since tick %d, dealt %d\n", p.Out, p.Damage)
		default:
			text.WriteString("empty\n")
		}
	}
	return text.String()
}
