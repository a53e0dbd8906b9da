package dialect

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"

	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/rules/grid"
	"github.com/botarena/botarena/rules/tron"
)

func codinGame() Dialect {
	return Dialect{Name: "codingame", needs: codinGameNeeds, appendTurn: appendHeads, split: bufio.ScanLines, move: firstWord}
}

func codinGameNeeds(c *tron.Config, players int) []need {
	return []need{
		{c.Width == 30 && c.Height == 20, "width = 30 and height = 20", "it never sends the size"},
		{c.Map == "" && !c.Border && c.Obstacles == 0, "no obstacles and no map or border", "it never sends walls"},
		{c.Moves == tron.InTurn, `moves = "in-turn"`, "its bots expect no head-on crash"},
		{c.Trails == tron.Vanish, `trails = "vanish"`, "its bots free a fallen bike's cells"},
		{players >= 2 && players <= 4, "2 to 4 players", "its bots know no other number"},
	}
}

func appendHeads(dst []byte, view *tron.View) []byte {
	dst = fmt.Appendf(dst, "%d %d", len(view.Bikes), view.You)
	for _, bike := range view.Bikes {
		if bike.Alive {
			dst = fmt.Appendf(dst, "\n%d %d %d %d", bike.Start.X, bike.Start.Y, bike.Head.X, bike.Head.Y)
		} else {
			dst = append(dst, "\n-1 -1 -1 -1"...)
		}
	}
	return dst
}

// firstWord passes over the message that many bots put after their move.
func firstWord(reply []byte) (dir grid.Dir, err error) {
	words := bytes.Fields(protocol.Trim(reply))
	if len(words) == 0 || dir.UnmarshalText(words[0]) != nil {
		return grid.None, errors.New("sent a line that does not begin with UP, DOWN, LEFT or RIGHT; debug output belongs on stderr")
	}
	return dir, nil
}
