// Package report writes standings, matches and replays for people and for spreadsheets.
// Names and logs are users' text, and stay text in each format.
package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// Format is a way to write a table.
type Format string

// The formats. Standings come as JSON, and matches as JSONL.
const (
	Table    Format = "table"
	CSV      Format = "csv"
	Markdown Format = "markdown"
	JSON     Format = "json"
	JSONL    Format = "jsonl"
)

// Printable returns text with each character that a terminal would obey, newline and
// tab apart, written out as an escape.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// SpreadsheetText marks a cell as text if a spreadsheet would take it for a formula.
func SpreadsheetText(cell string) string {
	if strings.IndexAny(cell, "=+-@\t") == 0 {
		return "'" + cell
	}
	return cell
}

type column struct {
	title string
	// text marks a column that may hold users' words. The others hold our numbers.
	text bool
	// width is the least width in a plain table.
	width int
}

// table writes rows as they come, so a plain table's widths must be known at the start.
type table struct {
	w       io.Writer
	format  Format
	columns []column
	csv     *csv.Writer
}

// startTable writes the header, with the columns wide enough for the sample rows.
func startTable(w io.Writer, format Format, columns []column, sample [][]string) (*table, error) {
	t := &table{w: w, format: format, columns: columns, csv: csv.NewWriter(w)}
	titles, rule := make([]string, len(columns)), "|"
	for i := range columns {
		c := &columns[i]
		titles[i], c.width = c.title, max(c.width, uniseg.StringWidth(c.title))
		for _, row := range sample {
			c.width = max(c.width, uniseg.StringWidth(Printable(row[i])))
		}
		if c.text {
			rule += " --- |"
		} else {
			rule += " ---: |"
		}
	}
	err := t.row(titles)
	if err == nil && format == Markdown {
		_, err = fmt.Fprintln(w, rule)
	}
	return t, err
}

func writeTable(w io.Writer, format Format, columns []column, rows [][]string) error {
	t, err := startTable(w, format, columns, rows)
	for i := 0; err == nil && i < len(rows); i++ {
		err = t.row(rows[i])
	}
	return err
}

func (t *table) row(cells []string) error {
	out := make([]string, len(cells))
	for i, cell := range cells {
		out[i] = t.cell(t.columns[i], cell)
	}
	var err error
	switch t.format {
	case CSV:
		_ = t.csv.Write(out)
		t.csv.Flush()
		err = t.csv.Error()
	case Markdown:
		_, err = fmt.Fprintf(t.w, "| %s |\n", strings.Join(out, " | "))
	default:
		_, err = fmt.Fprintln(t.w, strings.TrimRight(strings.Join(out, "  "), " "))
	}
	return err
}

func (t *table) cell(c column, cell string) string {
	if c.text {
		cell = strings.ReplaceAll(Printable(cell), "\n", " ")
	}
	switch {
	case t.format == CSV && c.text:
		return SpreadsheetText(cell)
	case t.format == Markdown && c.text:
		return escapeMarkdown(cell)
	case t.format != Table:
		return cell
	}
	padding := strings.Repeat(" ", max(0, c.width-uniseg.StringWidth(cell)))
	if c.text {
		return cell + padding
	}
	return padding + cell
}

func escapeMarkdown(text string) string {
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\\`*_[]<>|~&#$!", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func number[T int | int64](n T) string { return strconv.FormatInt(int64(n), 10) }

// Count returns a number with its noun, as in "1 match" or "2 matches".
func Count[T int | int64](n T, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return number(n) + " " + many
}
