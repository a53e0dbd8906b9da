package terminal

import (
	"image"

	"github.com/gdamore/tcell/v2"

	"github.com/botarena/botarena/rules/tui"
)

func colour(c tui.Colour) tcell.Color { return tcell.NewHexColor(int32(c)) }

// show draws as much as fits in so many pixels at the screen's top left. It returns the part shown.
func show(p *tui.Canvas, screen tcell.Screen, space image.Point) image.Rectangle {
	size := image.Pt(min(space.X, p.Size().X), min(space.Y, p.Size().Y))
	corner := p.Focus.Sub(size.Div(2))
	corner = image.Pt(max(0, min(corner.X, p.Size().X-size.X)), max(0, min(corner.Y, p.Size().Y-size.Y)))
	for y := 0; y < size.Y; y += 2 {
		for x := range size.X {
			glyph, style := halves(p.At(corner.Add(image.Pt(x, y))), p.At(corner.Add(image.Pt(x, y+1))))
			screen.Put(x, y/2, glyph, style)
		}
	}
	shown := image.Rectangle{Min: corner, Max: corner.Add(size)}
	more := func(hidden bool, x, y int, arrow string) {
		if hidden {
			screen.Put(x, y/2, arrow, plain.Foreground(colour(tui.Own)).Background(colour(tui.Floor)))
		}
	}
	more(shown.Min.X > 0, 0, size.Y/2, "←")
	more(shown.Min.Y > 0, size.X/2, 0, "↑")
	more(shown.Max.X < p.Size().X, size.X-1, size.Y/2, "→")
	more(shown.Max.Y < p.Size().Y, size.X/2, size.Y-1, "↓")
	return shown
}

// halves returns the character for two pixels. The floor is always its background, so
// that shapes still show in a terminal without colours.
func halves(top, bottom tui.Colour) (string, tcell.Style) {
	style := plain.Background(colour(tui.Floor))
	switch {
	case top == 0 && bottom == 0:
		return " ", style
	case top == 0:
		return "▄", style.Foreground(colour(bottom))
	case bottom == 0:
		return "▀", style.Foreground(colour(top))
	case top == bottom:
		return "█", style.Foreground(colour(top)).Background(colour(top))
	}
	return "▀", style.Foreground(colour(top)).Background(colour(bottom))
}
