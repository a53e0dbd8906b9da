package tron

import (
	"fmt"
	"strings"

	"github.com/botarena/botarena/rules/grid"
)

// draw shows each seat as a letter: a capital for the bike, and small for its trail.
func draw(view *View) string {
	var text strings.Builder
	for y, row := range view.Rows {
		for x, cell := range row {
			text.WriteByte(glyph(view, grid.Point{X: int32(x), Y: int32(y)}, cell))
		}
		text.WriteByte('\n')
	}
	for seat := range view.Bikes {
		text.WriteString(describe(view, seat))
	}
	text.WriteString("A bike, a its trail, * crashed, # wall")
	if view.Wrap {
		text.WriteString("; the edges wrap")
	}
	return text.String() + "\n"
}

func glyph(view *View, p grid.Point, cell byte) byte {
	if cell == Free || cell == Wall {
		return cell
	}
	seat := ownerOf(cell)
	switch bike := &view.Bikes[seat]; {
	case bike.Head != p:
		return 'a' + byte(seat)
	case bike.Alive:
		return 'A' + byte(seat)
	}
	return '*'
}

func describe(view *View, seat int) string {
	bike := &view.Bikes[seat]
	line := fmt.Sprintf("%c seat %d: (%d,%d) heading %s", 'A'+seat, seat, bike.Head.X, bike.Head.Y, bike.Heading)
	if view.Teams > 0 {
		line += fmt.Sprintf(", team %d", seat%int(view.Teams)+1)
	}
	if !bike.Alive {
		line += fmt.Sprintf(", out since tick %d", bike.Fell)
	} else if seat == int(view.Mover) {
		line += ", to move"
	}
	if seat == int(view.You) {
		line += " (you)"
	}
	return line + "\n"
}
