package terminal

import (
	"cmp"
	"image"
	"math"
	"strconv"
	"strings"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/uniseg"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/tui"
)

const (
	// maxScale is the most pixels that the side of a picture's cell takes.
	maxScale = 10
	// Below minDisc pixels a disc would look square, so it is drawn as a character.
	minDisc = 4
	// rowsBelow are kept for the caption and the buttons.
	rowsBelow = 3

	paper, black, tile, highlight tui.Colour = 0xf4f5f9, 0x000001, 0x2a2e3d, 0xf7cd3c
)

var palette = map[string]tui.Colour{
	"red": 0xe0353e, "orange": 0xf58c2b, "yellow": highlight, "green": 0x17673f, "blue": 0x22378a, "purple": 0x9460d6,
	"brown": 0xc08f57, "white": paper, "grey": 0x69718a, "black": black, "board": tui.Floor,
}

// colourOf reads a colour that rules.ParsePicture has checked.
func colourOf(name string, fallback tui.Colour) tui.Colour {
	if digits, ok := strings.CutPrefix(name, "seat"); ok {
		seat, _ := strconv.Atoi(digits)
		return tui.SeatColour(seat)
	}
	if digits, ok := strings.CutPrefix(name, "#"); ok {
		rgb, _ := strconv.ParseInt(digits, 16, 32)
		return cmp.Or(tui.Colour(rgb), black)
	}
	return cmp.Or(palette[name], fallback)
}

func contrast(c tui.Colour) tui.Colour {
	if 30*(c>>16)+59*(c>>8&0xff)+11*(c&0xff) > 14000 {
		return black
	}
	return paper
}

// draw shows the picture in so many characters at the screen's top left, with its caption and
// buttons below. It returns the width that it took. Only while choosing is the cursor shown.
func (b *pictureBoard) draw(screen tcell.Screen, space image.Point, choosing bool) (width int) {
	p := newPainter(b.picture, image.Pt(space.X, 2*(space.Y-rowsBelow)))
	var chosen *rules.Shape
	if choosing {
		chosen = tui.At(b.choices, b.cursor)
	}
	for _, shape := range b.picture.Shapes {
		p.paint(shape)
	}
	if chosen != nil && chosen.Kind != "button" {
		p.tint(p.box(chosen))
	}
	shown := show(p.canvas, screen, p.canvas.Size())
	p.showLetters(screen)
	b.targets = p.targets

	width = max(shown.Dx(), min(space.X, minWidth))
	top := (shown.Dy() + 1) / 2
	below := textBox{screen, 0, top, width, space.Y - top}
	below.wrap(plain, b.picture.Caption)
	b.drawButtons(&below, chosen, choosing)
	return width
}

func (b *pictureBoard) drawButtons(out *textBox, chosen *rules.Shape, choosing bool) {
	column := 0
	for _, shape := range b.choices {
		if shape.Kind != "button" || shape.Text == "" {
			continue
		}
		label := "[ " + shape.Text + " ]"
		if column > 0 && column+uniseg.StringWidth(label) > out.width {
			out.line(plain, "")
			column = 0
		}
		for end := out.put(column, plain.Bold(choosing).Dim(!choosing).Reverse(shape == chosen), label); column < end; column++ {
			b.targets[image.Pt(out.x+column, out.y)] = shape
		}
		column++
	}
}

// painter turns shapes into pixels, and into the letters that lie over those.
type painter struct {
	canvas *tui.Canvas
	// scale is the side of a cell in pixels.
	scale float64
	// These two are by character, which is two pixels high.
	letters map[image.Point]letter
	targets map[image.Point]*rules.Shape
}

type letter struct {
	text string
	// ink is zero for one that stands out.
	ink tui.Colour
}

func newPainter(picture *rules.Picture, space image.Point) *painter {
	scale := min(float64(space.X-1)/picture.Width, float64(space.Y-1)/picture.Height, maxScale)
	if scale >= 1 {
		scale = math.Floor(scale)
	}
	p := &painter{scale: scale, letters: map[image.Point]letter{}, targets: map[image.Point]*rules.Shape{}}
	// A canvas adds a border, which is left clear.
	p.canvas = tui.NewCanvas(p.pixel(picture.Width, picture.Height).Sub(image.Pt(2, 2)), 0)
	return p
}

// pixel leaves a margin at the top and left, to match the gap below and to the right of each piece.
func (p *painter) pixel(x, y float64) image.Point {
	return image.Pt(1+int(math.Round(x*p.scale)), 1+int(math.Round(y*p.scale)))
}

// box returns a shape's pixels, of which there is at least one.
func (p *painter) box(s *rules.Shape) image.Rectangle {
	w, h := s.Size()
	box := image.Rectangle{Min: p.pixel(s.X, s.Y), Max: p.pixel(s.X+w, s.Y+h)}
	if s.Kind == "line" {
		box = image.Rectangle{Min: p.pixel(min(s.X, s.X2), min(s.Y, s.Y2)), Max: p.pixel(max(s.X, s.X2)+1, max(s.Y, s.Y2)+1)}
	}
	return box.Union(image.Rectangle{Min: box.Min, Max: box.Min.Add(image.Pt(1, 1))})
}

// each visits the pixels of an area that are on the canvas.
func (p *painter) each(area image.Rectangle, visit func(pixel image.Point)) {
	area = area.Intersect(image.Rectangle{Max: p.canvas.Size()})
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			visit(image.Pt(x, y))
		}
	}
}

func character(pixel image.Point) image.Point { return image.Pt(pixel.X, pixel.Y/2) }

// recolour changes a pixel, and leaves the letter over it.
func (p *painter) recolour(pixel image.Point, colour tui.Colour) {
	p.canvas.Fill(image.Rectangle{Min: pixel, Max: pixel.Add(image.Pt(1, 1))}, colour)
}

func (p *painter) dot(pixel image.Point, colour tui.Colour) {
	p.recolour(pixel, colour)
	delete(p.letters, character(pixel))
}

func (p *painter) fill(area image.Rectangle, colour tui.Colour) {
	p.each(area, func(pixel image.Point) { p.dot(pixel, colour) })
}

func (p *painter) outline(box image.Rectangle) {
	p.each(box, func(pixel image.Point) {
		if !pixel.In(box.Inset(1)) {
			p.recolour(pixel, highlight)
		}
	})
}

func (p *painter) tint(box image.Rectangle) {
	p.each(box, func(pixel image.Point) { p.recolour(pixel, tui.Mix(p.canvas.At(pixel), highlight, 1)) })
}

func (p *painter) paint(s *rules.Shape) {
	if s.Kind == "button" {
		return
	}
	box := p.box(s)
	// A card hides what lies under it.
	if s.Kind != "line" && (s.Action != nil || s.Kind == "card") {
		p.each(box, func(pixel image.Point) { p.target(pixel, s) })
	}
	// Pieces stand a pixel apart, where there is room.
	inner := box
	if min(box.Dx(), box.Dy()) >= minDisc {
		inner.Max = inner.Max.Sub(image.Pt(1, 1))
	}
	ink := colourOf(s.Ink, 0)
	switch {
	case s.Colour == "none":
	case s.Kind == "text":
		ink = colourOf(s.Colour, ink)
	case s.Kind == "line":
		p.line(s)
	case s.Kind == "disc":
		p.disc(s, inner)
	case s.Kind == "card":
		p.card(s, inner)
	case s.Colour == "" || s.Text != "":
		p.fill(inner, colourOf(s.Colour, tile))
	default:
		p.fill(withMargins(box), colourOf(s.Colour, tile))
	}
	if s.Marked && s.Kind != "disc" && s.Kind != "line" {
		p.outline(inner)
	}
	at := image.Pt((inner.Min.X+inner.Max.X-uniseg.StringWidth(s.Text)+1)/2, (inner.Min.Y+inner.Max.Y-1)/2)
	if s.Kind == "card" && inner.Dy() >= 2*minDisc && uniseg.StringWidth(s.Text) < inner.Dx() {
		// In the corner, it still shows when another card lies over this one.
		at = inner.Min.Add(image.Pt(inner.Dx()/7, 2))
	}
	p.write(at, s.Text, ink)
}

// withMargins lets a background fill the margins that it touches.
func withMargins(box image.Rectangle) image.Rectangle {
	if box.Min.X == 1 {
		box.Min.X = 0
	}
	if box.Min.Y == 1 {
		box.Min.Y = 0
	}
	return box
}

func (p *painter) target(pixel image.Point, s *rules.Shape) {
	if s.Action == nil {
		s = nil
	}
	p.targets[character(pixel)] = s
}

func (p *painter) disc(s *rules.Shape, box image.Rectangle) {
	colour, middle := colourOf(s.Colour, tui.Wall), box.Min.Add(box.Max).Div(2)
	if size := min(box.Dx(), box.Dy()); size >= 2 && size < minDisc {
		glyph := "●"
		if s.Marked {
			glyph = "◉"
		}
		p.write(box.Min.Add(box.Max).Sub(image.Pt(1, 1)).Div(2), glyph, colour)
		return
	}
	p.each(box, func(pixel image.Point) {
		x := float64(2*pixel.X+1-box.Min.X-box.Max.X) / float64(box.Dx())
		y := float64(2*pixel.Y+1-box.Min.Y-box.Max.Y) / float64(box.Dy())
		if x*x+y*y <= 1 {
			p.dot(pixel, colour)
		}
	})
	if s.Marked && box.Dx() >= minDisc {
		p.fill(image.Rectangle{Min: box.Min.Add(box.Max).Sub(image.Pt(1, 1)).Div(2), Max: middle.Add(image.Pt(1, 1))}, contrast(colour))
	}
}

func (p *painter) card(s *rules.Shape, box image.Rectangle) {
	// A shadow on its left sets it off from a card below.
	p.fill(box.Sub(image.Pt(1, 0)), palette["grey"])
	if s.Text != "" {
		p.fill(box, colourOf(s.Colour, paper))
		return
	}
	p.fill(box, paper)
	p.fill(box.Inset(1), colourOf(s.Colour, palette["blue"]))
}

func (p *painter) line(s *rules.Shape) {
	colour, radius := colourOf(s.Colour, paper), max(0.5, cmp.Or(s.W, 0.2)*p.scale/2)
	// From a pixel's middle, so that a thin line covers one.
	end := func(x, y float64) complex128 {
		return complex(math.Ceil((x+0.5)*p.scale)+0.5, math.Ceil((y+0.5)*p.scale)+0.5)
	}
	from := end(s.X, s.Y)
	along := end(s.X2, s.Y2) - from
	p.each(p.box(s).Inset(-int(radius)), func(pixel image.Point) {
		offset := complex(float64(pixel.X)+0.5, float64(pixel.Y)+0.5) - from
		if along != 0 {
			offset -= along * complex(min(max(real(offset/along), 0), 1), 0)
		}
		distance := math.Hypot(real(offset), imag(offset))
		if distance <= radius {
			p.dot(pixel, colour)
		}
		if s.Action != nil && distance <= max(radius, 1) {
			p.target(pixel, s)
		}
	})
}

// write starts at a pixel, or further left if the text would not fit.
func (p *painter) write(pixel image.Point, text string, ink tui.Colour) {
	size := p.canvas.Size()
	if pixel.Y < 0 || pixel.Y >= size.Y || pixel.X >= size.X {
		return
	}
	text = oneLine(text)
	at := character(image.Pt(max(0, min(pixel.X, size.X-uniseg.StringWidth(text))), pixel.Y))
	for letters := uniseg.NewGraphemes(text); letters.Next() && at.X+letters.Width() <= size.X; at.X += letters.Width() {
		if letters.Width() > 0 {
			p.letters[at] = letter{letters.Str(), ink}
		}
	}
}

func (p *painter) showLetters(screen tcell.Screen) {
	for at, letter := range p.letters {
		ground := cmp.Or(p.canvas.At(image.Pt(at.X, 2*at.Y+1)), p.canvas.At(image.Pt(at.X, 2*at.Y)), tui.Floor)
		screen.Put(at.X, at.Y, letter.text, bold.Foreground(colour(cmp.Or(letter.ink, contrast(ground)))).Background(colour(ground)))
	}
}
