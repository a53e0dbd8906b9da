package tron

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
)

// readMap takes the size and the slots from the map, and rewrites it in one form
// whatever editor saved it, so that equal maps are equal configs.
func (c *Config) readMap() error {
	text := strings.ReplaceAll(strings.TrimPrefix(string(c.Map), "\uFEFF"), "\r\n", "\n")
	lines := strings.Split(strings.TrimRight(text, "\r\n"), "\n")
	if err := c.readMapSize(lines[0]); err != nil {
		return err
	}
	rows, rest := lines[1:], []string(nil)
	if height := int(c.Height); len(rows) > height {
		rows, rest = rows[:height], rows[height:]
	}
	for y, row := range rows {
		// Spaces beyond the last column are an editor's.
		rows[y] = row[:max(len(strings.TrimRight(row, " ")), min(len(row), int(c.Width)))]
		if err := c.checkMapRow(y, rows[y]); err != nil {
			return err
		}
	}
	if len(rows) < int(c.Height) {
		return mapError(0, len(rows), "the map ends after %d rows, but line 1 says %d", len(rows), c.Height)
	}
	for i, line := range rest {
		if strings.TrimSpace(line) != "" {
			return mapError(0, len(rows)+i, "one row too many; line 1 says %d", c.Height)
		}
	}
	c.Map = rules.File(fmt.Sprintf("%d %d\n%s\n", c.Width, c.Height, strings.Join(rows, "\n")))
	return c.readMapStarts(rows)
}

// mapError reports a fault at a cell. The line that holds the size is row -1.
func mapError(x, y int, format string, args ...any) error {
	return rules.Invalid("map", "line %d, column %d: %s", y+2, x+1, fmt.Sprintf(format, args...))
}

func (c *Config) readMapSize(line string) error {
	words := strings.Fields(line)
	if len(words) != 2 {
		return mapError(0, -1, `must be the width and the height, such as "15 15", not %.20q`, line)
	}
	columns := [2]int{strings.Index(line, words[0]), strings.LastIndex(line, words[1])}
	for i, side := range []*int32{&c.Width, &c.Height} {
		size, err := strconv.Atoi(words[i])
		if err != nil || size < minSide || size > maxSide {
			return mapError(columns[i], -1, "a side must be from %d to %d cells, not %.20q", minSide, maxSide, words[i])
		}
		*side = int32(size)
	}
	return nil
}

func (c *Config) checkMapRow(y int, row string) error {
	for x, char := range row {
		if char != Wall && char != ' ' && !isStart(char) {
			return mapError(x, y, "%q is no cell; use # for a wall, a space for a free cell and 1 to %d for the starts",
				char, maxBikes)
		}
	}
	if width := int(c.Width); len(row) != width {
		return mapError(min(len(row), width), y, "the row has %d cells, but line 1 says %d", len(row), width)
	}
	for x, char := range row {
		if char != Wall && c.inBorder(grid.Point{X: int32(x), Y: int32(y)}) {
			return mapError(x, y, "a gap in the border; close it with #, or set border = false")
		}
	}
	return nil
}

func isStart(char rune) bool { return char >= '1' && char < '1'+maxBikes }

func (c *Config) readMapStarts(rows []string) error {
	var slots [maxBikes]Slot
	var found rules.Seats
	for y, row := range rows {
		for x, char := range row {
			if !isStart(char) {
				continue
			}
			seat := int(char - '1')
			if found.Has(seat) {
				return mapError(x, y, "a second start %c; use each digit once", char)
			}
			found, slots[seat] = found.With(seat), Slot{X: int32(x), Y: int32(y)}
		}
	}
	if found == 0 {
		return mapError(0, 0, "the map has no starts; mark them with 1, 2 and so on")
	}
	for seat := range found.All() {
		if seat > 0 && !found.Has(seat-1) {
			return mapError(int(slots[seat].X), int(slots[seat].Y), "start %d has no start %d before it; number them from 1",
				seat+1, seat)
		}
	}
	c.Slots = slots[:found.Count()]
	return nil
}

func (c *Config) inBorder(p grid.Point) bool {
	return c.Border && (p.X == 0 || p.Y == 0 || p.X == c.Width-1 || p.Y == c.Height-1)
}

// buildWalls marks the walls of a resolved config in a free board.
func (c *Config) buildWalls(cells []byte) {
	if c.Map == "" && !c.Border {
		return
	}
	_, rows, _ := strings.Cut(string(c.Map), "\n")
	board := c.board()
	for i := range cells {
		// Each row before this cell adds a newline.
		if p := board.At(i); c.inBorder(p) || rows != "" && rows[i+int(p.Y)] == Wall {
			cells[i] = Wall
		}
	}
}
