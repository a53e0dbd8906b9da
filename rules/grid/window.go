package grid

import (
	"bytes"
	"encoding/binary"
)

// A window is the square of cells around a head, row by row, as a policy sees it.
const (
	WindowSide  = 2*windowReach + 1
	windowReach = 5
	windowCells = WindowSide * WindowSide
	// WindowCentre is the index of the head's own cell.
	WindowCentre = windowCells / 2
)

// What a cell of a window holds. Trained policies depend on these values.
const (
	SeenFree byte = iota
	SeenWall
	SeenOwnHead
	SeenOwnBody
	SeenBody
	// SeenHead is a rival's.
	SeenHead
	// SeenLesserHead is less of a threat: in snake one that would lose head-on, and in tron a partner's.
	SeenLesserHead
	SeenFood
	SeenHazard
	// SeenTail is the end of any snake, if it will have moved on after this tick.
	SeenTail
)

// Window is the cells of a window.
type Window [windowCells]byte

var walledWindow = Window(bytes.Repeat([]byte{SeenWall}, windowCells))

// Mark shows some cells in the window around a head. It may spoil the centre, so set that last.
func (w *Window) Mark(b Board, head Point, cells []Point, seen byte) {
	left, top := head.X-windowReach, head.Y-windowReach
	if b.Wrap {
		// A small board is seen more than once.
		for _, p := range cells {
			for y := (p.Y - top + b.Height) % b.Height; y < WindowSide; y += b.Height {
				for x := (p.X - left + b.Width) % b.Width; x < WindowSide; x += b.Width {
					w[y*WindowSide+x] = seen
				}
			}
		}
		return
	}
	for _, p := range cells {
		x, y := uint32(p.X-left), uint32(p.Y-top)
		at := y*WindowSide + x
		if max(x, y) >= WindowSide {
			at = WindowCentre
		}
		w[at] = seen
	}
}

// Read fills the window around a head from a whole board, whose cells it translates by a table.
func (w *Window) Read(b Board, head Point, cells []byte, seen *[256]byte) {
	*w = walledWindow
	left, top := head.X-windowReach, head.Y-windowReach
	if b.Wrap {
		for i := range int32(windowCells) {
			p := Point{(left + i%WindowSide + 2*b.Width) % b.Width, (top + i/WindowSide + 2*b.Height) % b.Height}
			w[i] = seen[cells[b.Index(p)]]
		}
		return
	}
	from, to := max(left, 0), min(left+WindowSide, b.Width)
	for y := max(top, 0); y < min(top+WindowSide, b.Height); y++ {
		row := w[(y-top)*WindowSide+from-left:]
		for x, cell := range cells[y*b.Width+from : y*b.Width+to] {
			row[x] = seen[cell]
		}
	}
}

// PutMask writes a mask for [Dirs] from a set that has a bit for each. The empty set allows all.
func PutMask(dst []byte, safe uint) {
	if safe == 0 {
		safe = 1<<len(Dirs) - 1
	}
	dst[3], dst[2], dst[1], dst[0] = byte(safe>>3&1), byte(safe>>2&1), byte(safe>>1&1), byte(safe&1)
}

// Canvas is a board with a margin, painted once for all who look at it. A window is then only copied.
type Canvas struct {
	board  Board
	stride int
	cells  []byte
	// painted lists the cells that Erase must free.
	painted []int32
}

// NewCanvas returns an empty board.
func NewCanvas(b Board) *Canvas {
	c := &Canvas{board: b, stride: int(b.Width) + 2*windowReach}
	c.cells = make([]byte, c.stride*(int(b.Height)+2*windowReach))
	if !b.Wrap {
		for i := range c.cells {
			if !b.Contains(Point{int32(i%c.stride) - windowReach, int32(i/c.stride) - windowReach}) {
				c.cells[i] = SeenWall
			}
		}
	}
	return c
}

func (c *Canvas) index(p Point) int { return int(p.Y+windowReach)*c.stride + int(p.X+windowReach) }

// Erase empties the board.
func (c *Canvas) Erase() {
	for _, i := range c.painted {
		c.cells[i] = SeenFree
	}
	c.painted = c.painted[:0]
}

// Paint sets a cell of the board.
func (c *Canvas) Paint(p Point, seen byte) {
	i := c.index(p)
	c.cells[i], c.painted = seen, append(c.painted, int32(i))
}

// Finish repeats a board that wraps in the margin. Call it after painting.
func (c *Canvas) Finish() {
	if !c.board.Wrap {
		return
	}
	width, height := int(c.board.Width), int(c.board.Height)
	for _, i := range c.painted {
		for y := int(i) / c.stride % height; y < height+2*windowReach; y += height {
			for x := int(i) % c.stride % width; x < c.stride; x += width {
				c.cells[y*c.stride+x], c.painted = c.cells[i], append(c.painted, int32(y*c.stride+x))
			}
		}
	}
}

// Window copies the window around a head.
func (c *Canvas) Window(w *Window, head Point) {
	cells, stride := c.cells[int(head.Y)*c.stride+int(head.X):], c.stride
	// A row is two overlapping words. The rows are written out, since the compiler unrolls no loop.
	row := func(y int) {
		from, to := cells[y*stride:y*stride+WindowSide], w[y*WindowSide:][:WindowSide]
		binary.LittleEndian.PutUint64(to, binary.LittleEndian.Uint64(from))
		binary.LittleEndian.PutUint32(to[7:], binary.LittleEndian.Uint32(from[7:]))
	}
	row(0)
	row(1)
	row(2)
	row(3)
	row(4)
	row(5)
	row(6)
	row(7)
	row(8)
	row(9)
	row(10)
}

// Beside returns a set, with a bit for each of [Dirs], of a cell's neighbours whose values have their bit in wanted.
func (c *Canvas) Beside(p Point, wanted uint) uint {
	i := c.index(p)
	has := func(i int) uint { return wanted >> (c.cells[i] & 31) & 1 }
	return has(i-c.stride) | has(i+1)<<1 | has(i+c.stride)<<2 | has(i-1)<<3
}
