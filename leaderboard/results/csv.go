package results

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// maxPreamble is how many lines of titles may come before the header.
const maxPreamble = 50

func (r *Results) readCSV(text *bufio.Reader) error {
	h, err := findHeader(text, `start it with "a,b,wins,draws,losses" for pair totals, or "a,b,result" for single games, or give one JSON match a line`, findLayout)
	if err != nil {
		return err
	}
	r.options.FirstSeatIsA = h.seated
	return h.readRows(r, text)
}

func (h *header) readRows(r *Results, text *bufio.Reader) error {
	// The limit is renewed for each row, so that a stray quote cannot swallow a whole file.
	limited := &io.LimitedReader{R: text}
	rows := newCSVReader(limited, h.separator)
	for line := h.line; ; {
		limited.N = maxRowBytes
		cells, err := rows.Read()
		if limited.N == 0 {
			return atLine(line+1, errLongRow)
		}
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			return atLine(h.line+malformed.StartLine, malformed.Err)
		} else if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		line, _ = rows.FieldPos(0)
		line += h.line
		if err := h.addRow(r, cells); err != nil {
			return atLine(line, err)
		}
	}
}

func newCSVReader(text io.Reader, separator rune) *csv.Reader {
	rows := csv.NewReader(text)
	// Trimming would take the tab after an empty cell for a space.
	rows.Comma, rows.FieldsPerRecord, rows.ReuseRecord, rows.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return rows
}

// header is the line that names a file's columns.
type header struct {
	line      int
	separator rune
	// titles holds the columns' titles, in their plain form.
	titles []string
	layout
}

// findHeader reads up to the first line that, split at some separator, fits a layout.
func findHeader(text *bufio.Reader, advice string, fit func(titles []string) (layout, bool)) (*header, error) {
	for line := 1; line <= maxPreamble+1; line++ {
		content, err := text.ReadSlice('\n')
		if line == 1 && errors.Is(err, io.EOF) && bytes.ContainsRune(content, '\r') {
			return nil, errors.New(`its lines end in a carriage return alone; save it as "CSV UTF-8"`)
		}
		for _, separator := range ",;\t|" {
			titles, _ := newCSVReader(strings.NewReader(string(content)), separator).Read()
			for i, title := range titles {
				titles[i] = plainTitle(title)
			}
			if found, ok := fit(titles); ok {
				h := &header{line, separator, titles, found}
				return h, h.check()
			}
		}
		if errors.Is(err, io.EOF) || errors.Is(err, bufio.ErrBufferFull) {
			break
		} else if err != nil {
			return nil, err
		}
	}
	return nil, errors.New("it has no header that names the right columns; " + advice)
}

// plainTitle makes "Player A" and "player_a" the same.
func plainTitle(title string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" _-", r) {
			return -1
		}
		return r
	}, strings.ToLower(strings.TrimSpace(title)))
}

func (h *header) check() error {
	for _, column := range h.columns {
		if column >= 0 && slices.Contains(h.titles[column+1:], h.titles[column]) {
			return atLine(h.line, fmt.Errorf("two columns are called %q; rename one", h.titles[column]))
		}
	}
	return nil
}

func blank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

func (h *header) addRow(r *Results, cells []string) error {
	if blank(cells) {
		return nil
	}
	if len(cells) <= slices.Max(h.columns) || !blank(cells[min(len(h.titles), len(cells)):]) {
		return fmt.Errorf("it has %d cells and the header has %d; a cell that holds %q needs quotes", len(cells), len(h.titles), h.separator)
	}
	values := make([]string, len(h.columns))
	for i, column := range h.columns {
		if column >= 0 {
			values[i] = strings.TrimSpace(cells[column])
		}
	}
	return h.add(r, values)
}
