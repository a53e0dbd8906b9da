package tui

import "image"

// Colour is 0xRRGGBB. The zero colour lets the floor show.
type Colour int32

// The colours of what belongs to no seat, and Own, which marks the player.
const (
	Floor  Colour = 0x121212
	Wall   Colour = 0x808080
	Red    Colour = 0xff0000
	Purple Colour = 0x5f005f
	Own    Colour = 0xffffff
)

// TeamColour is a shade of the colour of a seat's team. Without teams it is the seat's own.
func TeamColour(seat, teams int) Colour {
	if teams <= 0 {
		return SeatColour(seat)
	}
	colour := SeatColour(seat % teams)
	if seat/teams%2 == 1 {
		return Mix(colour, Own, 1)
	}
	return colour
}

// SeatColour starts from Okabe and Ito's palette, which colour-blind people can tell apart.
func SeatColour(seat int) Colour {
	colours := [...]Colour{0x56b4e9, 0xe69f00, 0x009e73, 0xf0e442, 0xcc79a7, 0x0072b2, 0xd55e00, 0xa08cff}
	return colours[uint(seat)%uint(len(colours))]
}

// Mix returns the colour that is the given number of quarters of the way from a to b.
func Mix(a, b Colour, quarters int) (mixed Colour) {
	for shift := 0; shift < 24; shift += 8 {
		from, to := a>>shift&0xff, b>>shift&0xff
		mixed |= (from + (to-from)*Colour(quarters)/4) << shift
	}
	return mixed
}

// MaxSide bounds each side of a canvas, whatever a server says of its board.
const MaxSide = 1024

// Canvas is a board in square pixels, two of which make a character.
type Canvas struct {
	// Focus is kept in sight when the canvas is larger than the screen.
	Focus image.Point
	// Teams is their number, if there are any, and decides the colours of heads.
	Teams int

	size   image.Point
	pixels []Colour
	// scale is the side of a grid's cell.
	scale int
}

// NewCanvas returns a floor of the given size, inside a border of one pixel.
func NewCanvas(floor image.Point, border Colour) *Canvas {
	size := image.Pt(min(max(floor.X, 0)+2, MaxSide), min(max(floor.Y, 0)+2, MaxSide))
	c := &Canvas{size: size, pixels: make([]Colour, size.X*size.Y), Focus: size.Div(2)}
	c.Fill(image.Rectangle{Max: size}, border)
	c.Fill(image.Rectangle{Max: size}.Inset(1), 0)
	return c
}

// Size includes the border.
func (c *Canvas) Size() image.Point { return c.size }

// Fill paints the part of an area that is on the canvas.
func (c *Canvas) Fill(area image.Rectangle, colour Colour) {
	area = area.Intersect(image.Rectangle{Max: c.size})
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			c.pixels[y*c.size.X+x] = colour
		}
	}
}

// At returns a pixel's colour, which is zero outside the canvas.
func (c *Canvas) At(pixel image.Point) Colour {
	if !pixel.In(image.Rectangle{Max: c.size}) {
		return 0
	}
	return c.pixels[pixel.Y*c.size.X+pixel.X]
}
