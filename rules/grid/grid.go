// Package grid holds what tron and snake share: cells and directions on a board
// whose origin is its top-left cell.
package grid

import (
	"bytes"
	"fmt"
)

// Dir is a direction. In JSON it is "up", "right", "down" or "left", and "" for None.
type Dir int32

// The directions, clockwise. Replays store these values.
const (
	None Dir = iota
	Up
	Right
	Down
	Left
)

// Dirs lists the four directions.
var Dirs = [4]Dir{Up, Right, Down, Left}

var (
	dirNames = [...][]byte{{}, []byte("up"), []byte("right"), []byte("down"), []byte("left")}
	dirSteps = [...]Point{{}, {0, -1}, {1, 0}, {0, 1}, {-1, 0}}
)

// Valid says whether d is one of the four directions.
func (d Dir) Valid() bool { return d >= Up && d <= Left }

// Turn returns a valid direction after some clockwise quarter turns, which may be negative.
func (d Dir) Turn(quarters int) Dir { return (d-Up+Dir(quarters))&3 + Up }

// Opposite returns the reverse of a valid direction.
func (d Dir) Opposite() Dir { return d.Turn(2) }

func (d Dir) name() []byte {
	if !d.Valid() {
		return dirNames[None]
	}
	return dirNames[d]
}

func (d Dir) String() string { return string(d.name()) }

// MarshalText returns the direction's name, in bytes that must not be changed. The
// receiver is a pointer because encoding a value would allocate, so give a JSON encoder
// a pointer to the struct that holds a Dir.
func (d *Dir) MarshalText() ([]byte, error) { return d.name(), nil }

// UnmarshalText reads a direction's name in any letter case.
func (d *Dir) UnmarshalText(text []byte) error {
	for dir, name := range dirNames {
		if bytes.EqualFold(text, name) {
			*d = Dir(dir)
			return nil
		}
	}
	return fmt.Errorf("%.20q is no direction; use up, down, left or right", text)
}

// Point is a cell. X grows rightwards and Y downwards.
type Point struct {
	X int32 `json:"x" protobuf:"varint,1,opt,name=x"`
	Y int32 `json:"y" protobuf:"varint,2,opt,name=y"`
}

// Step returns the neighbouring cell in a valid direction, on or off the board.
func (p Point) Step(d Dir) Point {
	step := dirSteps[d]
	return Point{p.X + step.X, p.Y + step.Y}
}

// Board is the shape of a board.
type Board struct {
	Width, Height int32
	// Wrap joins opposite edges.
	Wrap bool
}

// Cells returns the number of cells.
func (b Board) Cells() int { return int(b.Width) * int(b.Height) }

// Contains says whether a cell is on the board.
func (b Board) Contains(p Point) bool {
	return uint32(p.X) < uint32(b.Width) && uint32(p.Y) < uint32(b.Height)
}

// Index numbers the cells of the board, row by row.
func (b Board) Index(p Point) int { return int(p.Y*b.Width + p.X) }

// At is the reverse of Index.
func (b Board) At(index int) Point { return Point{int32(index) % b.Width, int32(index) / b.Width} }

// Step returns the neighbour of a cell on the board. Without Wrap it may be off the board.
func (b Board) Step(p Point, d Dir) Point {
	p = p.Step(d)
	if b.Wrap && !b.Contains(p) {
		p = Point{(p.X + b.Width) % b.Width, (p.Y + b.Height) % b.Height}
	}
	return p
}
