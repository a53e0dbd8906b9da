package table

import (
	"encoding/csv"
	"fmt"
	"io"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/botarena/botarena/internal/display"
)

// Writer writes rows as they come, as Text, CSV or Markdown.
type Writer struct {
	w      io.Writer
	format Format
	csv    *csv.Writer
	isText []bool
	widths []int
}

// NewWriter writes the titles of sample. Its rows are not written: they only set how wide
// the columns are, and to which side they are aligned.
func NewWriter(w io.Writer, format Format, sample *Table) (*Writer, error) {
	out := &Writer{w, format, csv.NewWriter(w), sample.textColumns(), make([]int, len(sample.Titles))}
	if format == Text {
		for _, row := range append([][]any{sample.header()}, sample.Rows...) {
			for i, cell := range row {
				out.widths[i] = max(out.widths[i], uniseg.StringWidth(out.escape(cell)))
			}
		}
	}
	err := out.Row(sample.header()...)
	if err == nil && format == Markdown {
		rule := make([]any, len(out.isText))
		for i, isText := range out.isText {
			rule[i] = Figure("---:")
			if isText {
				rule[i] = Figure("---")
			}
		}
		err = out.Row(rule...)
	}
	return out, err
}

// Row writes one row. Cells that it lacks at the end are empty.
func (w *Writer) Row(cells ...any) (err error) {
	texts := make([]string, len(w.widths))
	for i, cell := range cells {
		texts[i] = w.escape(cell)
	}
	switch w.format {
	case CSV:
		err = w.csv.WriteAll([][]string{texts})
	case Markdown:
		_, err = fmt.Fprintf(w.w, "| %s |\n", strings.Join(texts, " | "))
	default:
		for i, text := range texts {
			padding := strings.Repeat(" ", max(0, w.widths[i]-uniseg.StringWidth(text)))
			texts[i] = padding + text
			if w.isText[i] {
				texts[i] = text + padding
			}
		}
		_, err = fmt.Fprintln(w.w, strings.TrimRight(strings.Join(texts, "  "), " "))
	}
	return err
}

func (w *Writer) escape(cell any) string {
	text, ok := valueOf(cell).(string)
	if !ok {
		return textOf(cell)
	}
	text = strings.ReplaceAll(Escape(text, w.format), "\n", " ")
	// The quote keeps a spreadsheet from taking the cell for a formula.
	if w.format == CSV && strings.IndexAny(text, "=+-@\t") == 0 {
		return "'" + text
	}
	return text
}

// Escape makes text safe to print beside a table of the format.
func Escape(text string, format Format) string {
	text = display.Printable(text)
	if format != Markdown {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\\`*_[]<>|~&#$!", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
