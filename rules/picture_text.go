package rules

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// A cell of a picture takes so many characters, where there is room.
	cellColumns = 3
	// A larger picture is shrunk to fit.
	maxTextColumns, maxTextRows = 120, 100
)

// String draws the picture as plain text. With no colours to tell them apart, a seat's
// pieces show its number, and other pieces the first letter of their colour.
func (p *Picture) String() string {
	page := textPage{across: min(cellColumns, maxTextColumns/p.Width), down: min(1, maxTextRows/p.Height)}
	for range int(math.Ceil(p.Height * page.down)) {
		page.rows = append(page.rows, slices.Repeat([]rune{' '}, int(math.Ceil(p.Width*page.across))))
	}
	for _, shape := range p.Shapes {
		page.draw(shape)
	}
	var text strings.Builder
	for _, row := range page.rows {
		text.WriteString(strings.TrimRight(string(row), " ") + "\n")
	}
	return strings.Trim(text.String()+oneLine(p.Caption), "\n") + "\n"
}

// textPage is a picture in characters, of which a cell takes across by down.
type textPage struct {
	rows         [][]rune
	across, down float64
}

func (t *textPage) draw(s *Shape) {
	w, h := s.Size()
	column, row := (s.X+w/2)*t.across, (s.Y+h/2)*t.down
	switch {
	case s.Kind == "button":
		return
	case s.Kind == "text" || s.Colour == "none":
	case s.Kind == "line":
		t.line(s)
		return
	case s.Kind == "disc":
		t.write(column, row, discText(s))
		return
	case s.Kind == "card":
		t.card(s)
		// At its left edge, the text still shows when another card lies over this one.
		column = math.Round(s.X*t.across) + 1 + float64(utf8.RuneCountInString(oneLine(s.Text)))/2
	default:
		t.fill(s, cellGlyph(s))
	}
	t.write(column, row, s.Text)
}

func discText(s *Shape) string {
	face, brackets := s.Text, "()"
	switch {
	case face != "":
	case s.Colour == "board":
		return " . "
	case s.Colour == "" || s.Colour[0] == '#':
		face = "o"
	default:
		face = strings.ToUpper(strings.TrimPrefix(s.Colour, "seat")[:1])
	}
	if s.Marked {
		brackets = "<>"
	}
	return brackets[:1] + face + brackets[1:]
}

// cellGlyph leaves a large cell blank, since it is a background for other shapes.
func cellGlyph(s *Shape) rune {
	seat, owned := strings.CutPrefix(s.Colour, "seat")
	switch w, h := s.Size(); {
	case s.Text != "" || s.Colour == "board":
		return ' '
	case owned:
		return rune(seat[len(seat)-1])
	case w*h > 1:
		return ' '
	case s.Colour == "":
		return '.'
	}
	return '#'
}

// box returns the characters that a shape covers, from left and top up to right and bottom.
func (t *textPage) box(s *Shape) (left, top, right, bottom int) {
	w, h := s.Size()
	left, top = int(math.Round(s.X*t.across)), int(math.Round(s.Y*t.down))
	return left, top, max(left+1, int(math.Round((s.X+w)*t.across))), max(top+1, int(math.Round((s.Y+h)*t.down)))
}

func (t *textPage) fill(s *Shape, glyph rune) {
	left, top, right, bottom := t.box(s)
	for row := max(top, 0); row < min(bottom, len(t.rows)); row++ {
		for column := max(left, 0); column < min(right, len(t.rows[row])); column++ {
			t.rows[row][column] = glyph
		}
	}
}

func (t *textPage) card(s *Shape) {
	inside := ' '
	if s.Text == "" {
		inside = '░'
	}
	t.fill(s, inside)
	left, top, right, bottom := t.box(s)
	edge := func(row int, first, last rune) {
		t.put(left, row, first)
		t.put(right-1, row, last)
	}
	for row := top; row < bottom; row++ {
		edge(row, '│', '│')
	}
	if bottom-top < 3 {
		return
	}
	for column := left; column < right; column++ {
		t.put(column, top, '─')
		t.put(column, bottom-1, '─')
	}
	edge(top, '╭', '╮')
	edge(bottom-1, '╰', '╯')
}

// line covers only what is blank, so that it hides no piece.
func (t *textPage) line(s *Shape) {
	dx, dy, glyph := s.X2-s.X, s.Y2-s.Y, '/'
	switch {
	case math.Abs(dx) >= 2*math.Abs(dy):
		glyph = '-'
	case math.Abs(dy) >= 2*math.Abs(dx):
		glyph = '|'
	case dx*dy > 0:
		glyph = '\\'
	}
	steps := max(1, math.Ceil(math.Abs(dy)*t.down))
	if glyph == '-' {
		steps = max(1, math.Ceil(math.Abs(dx)*t.across))
	}
	for step := 0.0; step <= steps; step++ {
		column, row := int(math.Floor((s.X+0.5+dx*step/steps)*t.across)), int(math.Floor((s.Y+0.5+dy*step/steps)*t.down))
		if t.has(column, row) && t.rows[row][column] == ' ' {
			t.rows[row][column] = glyph
		}
	}
}

// write centres text on a point.
func (t *textPage) write(column, row float64, text string) {
	letters := []rune(oneLine(text))
	for i, letter := range letters {
		t.put(max(0, int(math.Round(column-float64(len(letters))/2)))+i, int(math.Floor(row)), letter)
	}
}

func (t *textPage) has(column, row int) bool {
	return row >= 0 && row < len(t.rows) && column >= 0 && column < len(t.rows[row])
}

func (t *textPage) put(column, row int, glyph rune) {
	if t.has(column, row) {
		t.rows[row][column] = glyph
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
