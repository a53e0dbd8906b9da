package terminal

import (
	"strings"

	"github.com/gdamore/tcell/v2"
	"github.com/rivo/uniseg"

	"github.com/botarena/botarena/internal/display"
)

var (
	plain = tcell.StyleDefault
	bold  = plain.Bold(true)
	faint = plain.Dim(true)
)

// textBox is a rectangle of the screen that is filled with text from the top. It makes
// control characters harmless, and cuts what does not fit.
type textBox struct {
	screen              tcell.Screen
	x, y, width, height int
}

// put writes on the current line from a column on, and returns the column after the text.
func (p *textBox) put(column int, style tcell.Style, text string) int {
	for letters := uniseg.NewGraphemes(oneLine(text)); p.height > 0 && letters.Next() && column+letters.Width() <= p.width; {
		if letters.Width() > 0 {
			p.screen.Put(p.x+column, p.y, letters.Str(), style)
			column += letters.Width()
		}
	}
	return column
}

// oneLine makes text one line, with its control characters escaped.
func oneLine(text string) string {
	return strings.NewReplacer("\n", " ", "\t", " ").Replace(display.Printable(text))
}

// line writes the current line, and moves on to the next.
func (p *textBox) line(style tcell.Style, text string) {
	p.put(0, style, text)
	p.y, p.height = p.y+1, p.height-1
}

// wrap writes text on as many lines as it needs.
func (p *textBox) wrap(style tcell.Style, text string) {
	var line string
	for word := range strings.FieldsSeq(text) {
		if line != "" && uniseg.StringWidth(line+word) > p.width {
			p.line(style, line)
			line = ""
		}
		line += word + " "
	}
	if line != "" {
		p.line(style, line)
	}
}

func footer(screen tcell.Screen, keys string) {
	width, height := screen.Size()
	out := textBox{screen, 0, height - 1, width, 1}
	out.line(plain.Reverse(true), " "+keys+strings.Repeat(" ", width))
}
