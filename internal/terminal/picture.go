package terminal

import (
	"image"

	"github.com/gdamore/tcell/v2"
)

// The colours of what belongs to no seat. The zero colour is the floor.
const (
	rgb         = tcell.ColorValid | tcell.ColorIsRGB
	floorColour = rgb | 0x121212
	wallColour  = rgb | 0x808080
	foodColour  = rgb | 0xff0000
	harmColour  = rgb | 0x5f005f
	ownColour   = rgb | 0xffffff
)

// seatColour starts from Okabe and Ito's palette, which colour-blind people can tell apart.
func seatColour(seat int) tcell.Color {
	colours := [...]tcell.Color{0x56b4e9, 0xe69f00, 0x009e73, 0xf0e442, 0xcc79a7, 0x0072b2, 0xd55e00, 0xa08cff}
	return rgb | colours[uint(seat)%uint(len(colours))]
}

// mix returns the colour that is the given number of quarters of the way from a to b.
func mix(a, b tcell.Color, quarters int32) tcell.Color {
	ar, ag, ab := a.RGB()
	br, bg, bb := b.RGB()
	return tcell.NewRGBColor(ar+(br-ar)*quarters/4, ag+(bg-ag)*quarters/4, ab+(bb-ab)*quarters/4)
}

// maxPicture bounds each side of a picture, whatever a server says of its board.
const maxPicture = 1024

// picture is a board in square pixels, two of which make a character.
type picture struct {
	size   image.Point
	pixels []tcell.Color
	// scale is the side of a grid's cell.
	scale int
	// focus is kept in sight when the picture is larger than the screen.
	focus image.Point
}

// newPicture returns a floor of the given size, inside a border of one pixel.
func newPicture(floor image.Point, border tcell.Color) *picture {
	size := image.Pt(min(max(floor.X, 0)+2, maxPicture), min(max(floor.Y, 0)+2, maxPicture))
	p := &picture{size: size, pixels: make([]tcell.Color, size.X*size.Y), focus: size.Div(2)}
	p.fill(image.Rectangle{Max: size}, border)
	p.fill(image.Rectangle{Max: size}.Inset(1), 0)
	return p
}

func (p *picture) fill(area image.Rectangle, colour tcell.Color) {
	area = area.Intersect(image.Rectangle{Max: p.size})
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			p.pixels[y*p.size.X+x] = colour
		}
	}
}

func (p *picture) at(pixel image.Point) tcell.Color {
	if !pixel.In(image.Rectangle{Max: p.size}) {
		return 0
	}
	return p.pixels[pixel.Y*p.size.X+pixel.X]
}

// show draws as much as fits in so many pixels at the screen's top left. It returns the part shown.
func (p *picture) show(screen tcell.Screen, space image.Point) image.Rectangle {
	size := image.Pt(min(space.X, p.size.X), min(space.Y, p.size.Y))
	corner := p.focus.Sub(size.Div(2))
	corner = image.Pt(max(0, min(corner.X, p.size.X-size.X)), max(0, min(corner.Y, p.size.Y-size.Y)))
	for y := 0; y < size.Y; y += 2 {
		for x := range size.X {
			glyph, style := halves(p.at(corner.Add(image.Pt(x, y))), p.at(corner.Add(image.Pt(x, y+1))))
			screen.Put(x, y/2, glyph, style)
		}
	}
	shown := image.Rectangle{Min: corner, Max: corner.Add(size)}
	more := func(hidden bool, x, y int, arrow string) {
		if hidden {
			screen.Put(x, y/2, arrow, plain.Foreground(ownColour).Background(floorColour))
		}
	}
	more(shown.Min.X > 0, 0, size.Y/2, "←")
	more(shown.Min.Y > 0, size.X/2, 0, "↑")
	more(shown.Max.X < p.size.X, size.X-1, size.Y/2, "→")
	more(shown.Max.Y < p.size.Y, size.X/2, size.Y-1, "↓")
	return shown
}

// halves returns the character for two pixels. The floor is always its background, so
// that shapes still show in a terminal without colours.
func halves(top, bottom tcell.Color) (string, tcell.Style) {
	style := plain.Background(floorColour)
	switch {
	case top == 0 && bottom == 0:
		return " ", style
	case top == 0:
		return "▄", style.Foreground(bottom)
	case bottom == 0:
		return "▀", style.Foreground(top)
	case top == bottom:
		return "█", style.Foreground(top).Background(top)
	}
	return "▀", style.Foreground(top).Background(bottom)
}
