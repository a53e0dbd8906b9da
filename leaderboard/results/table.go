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
	"unicode"
)

// maxPreamble is how many lines of titles may come before the header.
const maxPreamble = 50

// maxColumns is the most cells of a header.
const maxColumns = 2000

// readRows gives add the trimmed cells of each row that is not blank. A row must reach the last column.
func (h *header) readRows(text *bufio.Reader, columns []int, add func(cells []string) error) error {
	for _, column := range columns {
		same := func(title string) bool { return plainTitle(title) == plainTitle(h.titles[column]) }
		if slices.ContainsFunc(h.titles[column+1:], same) {
			return atLine(h.line, fmt.Errorf("two columns are called %q; rename one", h.titles[column]))
		}
	}
	last := slices.Max(columns)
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
		for i, cell := range cells {
			cells[i] = strings.TrimSpace(cell)
		}
		if blank(cells) {
			continue
		}
		if len(cells) <= last || !blank(cells[min(len(h.titles), len(cells)):]) {
			return atLine(line, fmt.Errorf("it has %d cells and the header has %d; a cell that holds %q needs quotes", len(cells), len(h.titles), h.separator))
		}
		if err := add(cells); err != nil {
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
	titles    []string
}

// errNoHeader says that no line fits.
var errNoHeader = errors.New("it has no header that names the right columns")

// findHeader reads up to the first line that fits when it is split at some separator. With
// errNoHeader it returns the first line of the most cells, which is likely to be meant as one.
func findHeader(text *bufio.Reader, fits func(titles []string) bool) (*header, error) {
	widest := &header{}
	for line := 1; line <= maxPreamble+1; line++ {
		content, err := text.ReadSlice('\n')
		if line == 1 && errors.Is(err, io.EOF) && bytes.ContainsRune(content, '\r') {
			return nil, errors.New(`its lines end in a carriage return alone; save it as "CSV UTF-8"`)
		}
		for _, separator := range ",;\t|" {
			// A line that is not CSV is a title.
			titles, _ := newCSVReader(strings.NewReader(string(content)), separator).Read()
			if len(titles) > maxColumns || blank(titles) {
				continue
			}
			h := &header{line, separator, titles}
			if fits(titles) {
				return h, nil
			}
			if len(titles) > len(widest.titles) {
				widest = h
			}
		}
		if errors.Is(err, io.EOF) || errors.Is(err, bufio.ErrBufferFull) {
			break
		} else if err != nil {
			return nil, err
		}
	}
	return widest, errNoHeader
}

// plainTitle makes "Player A" and "player_a" the same.
func plainTitle(title string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("_-.", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, title)
}

// findColumn returns the first column with a title, or -1.
func findColumn(titles []string, title string) int {
	title = plainTitle(title)
	return slices.IndexFunc(titles, func(other string) bool { return plainTitle(other) == title })
}

func blank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

// pick returns the cells of some columns.
func pick(cells []string, columns []int) []string {
	picked := make([]string, len(columns))
	for i, column := range columns {
		picked[i] = cells[column]
	}
	return picked
}
