package dialect

import (
	"bytes"
	"fmt"

	"github.com/botarena/botarena/rules/grid"
	"github.com/botarena/botarena/rules/tron"
)

func google2010() Dialect {
	return Dialect{Name: "google2010", needs: google2010Needs, appendTurn: appendBoard, split: scanDigit, move: compassPoint}
}

func google2010Needs(c *tron.Config, players int) []need {
	return []need{
		{players == 2, "2 players", "its board has marks for two"},
		{c.Border, "border = true", "its bots take one for granted"},
		{c.Moves == tron.Simultaneous, `moves = "simultaneous"`, "it cannot say whose turn it is"},
		{!c.PlayOut, "play_out = false", "its board always has an opponent"},
	}
}

// appendBoard draws the receiver as 1, its opponent as 2, and trails as walls.
func appendBoard(dst []byte, view *tron.View) []byte {
	dst = fmt.Appendf(dst, "%d %d", view.Width, view.Height)
	you, opponent := view.Bikes[view.You].Head, view.Bikes[1-view.You].Head
	for y, row := range view.Rows {
		dst = append(dst, '\n')
		for x, cell := range row {
			switch at := (grid.Point{X: int32(x), Y: int32(y)}); {
			case at == you:
				dst = append(dst, '1')
			case at == opponent:
				dst = append(dst, '2')
			case cell == tron.Free:
				dst = append(dst, ' ')
			default:
				dst = append(dst, '#')
			}
		}
	}
	return dst
}

// scanDigit skips all but the digits 1 to 4 and waits for no line feed, like the contest's engine.
func scanDigit(data []byte, _ bool) (advance int, digit []byte, err error) {
	if i := bytes.IndexAny(data, "1234"); i >= 0 {
		return i + 1, data[i : i+1], nil
	}
	return len(data), nil, nil
}

func compassPoint(digit []byte) (grid.Dir, error) { return grid.Dirs[digit[0]-'1'], nil }
