// Package table writes a table as aligned text, CSV, Markdown, JSON or HTML.
//
// A cell's type says how it is written. A string or a [Link] may be a user's text, so it is
// escaped for the format and set to the left. Any other value is ours, and is set to the right.
// A nil cell is empty.
package table

import (
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"strconv"
	"strings"
)

// Format is a way to write results.
type Format string

// The formats. JSONL is for lists that are written as they are read.
const (
	Text     Format = "table"
	CSV      Format = "csv"
	Markdown Format = "markdown"
	JSON     Format = "json"
	JSONL    Format = "jsonl"
)

// Figure is a cell that holds numbers which are already formatted, such as "746 to 1301".
type Figure string

// Link is a cell that leads to Href in HTML. Other formats have only its Value.
type Link struct {
	Value any
	Href  string
}

// Table is rows of cells under titles.
type Table struct {
	Titles []string
	Rows   [][]any
}

// New returns a table with no rows.
func New(titles ...string) *Table { return &Table{Titles: titles} }

// Add appends a row, which has a cell for each title.
func (t *Table) Add(cells ...any) { t.Rows = append(t.Rows, cells) }

// Write writes the table as Text, CSV, Markdown or JSON.
func (t *Table) Write(w io.Writer, format Format) error {
	if format == JSON {
		return json.NewEncoder(w).Encode(t)
	}
	out, err := NewWriter(w, format, t)
	for i := 0; err == nil && i < len(t.Rows); i++ {
		err = out.Row(t.Rows[i]...)
	}
	return err
}

// MarshalJSON returns a list with an object for each row, whose keys are the titles.
func (t *Table) MarshalJSON() ([]byte, error) {
	objects := make([]map[string]any, len(t.Rows))
	for i, row := range t.Rows {
		objects[i] = map[string]any{}
		for j, cell := range row {
			objects[i][t.Titles[j]] = valueOf(cell)
		}
	}
	return json.Marshal(objects)
}

// HTML returns the table as an element for a page of the site.
func (t *Table) HTML() template.HTML {
	var out strings.Builder
	isText := t.textColumns()
	writeRow := func(tag string, cells []any) {
		out.WriteString("<tr>")
		for i, cell := range cells {
			class, content := "num", template.HTMLEscapeString(textOf(cell))
			if isText[i] {
				class, content = "name", "<bdi>"+content+"</bdi>"
			}
			if link, ok := cell.(Link); ok {
				content = `<a href="` + template.HTMLEscapeString(link.Href) + `">` + content + "</a>"
			}
			fmt.Fprintf(&out, `<%s class="%s">%s</%[1]s>`, tag, class, content)
		}
		out.WriteString("</tr>")
	}
	out.WriteString("<table><thead>")
	writeRow("th", t.header())
	out.WriteString("</thead><tbody>")
	for _, row := range t.Rows {
		writeRow("td", row)
	}
	return template.HTML(out.String() + "</tbody></table>")
}

func (t *Table) header() []any {
	cells := make([]any, len(t.Titles))
	for i, title := range t.Titles {
		cells[i] = title
	}
	return cells
}

// textColumns reports for each column whether it holds any string.
func (t *Table) textColumns() []bool {
	isText := make([]bool, len(t.Titles))
	for _, row := range t.Rows {
		for i, cell := range row {
			_, isString := valueOf(cell).(string)
			isText[i] = isText[i] || isString
		}
	}
	return isText
}

func valueOf(cell any) any {
	if link, ok := cell.(Link); ok {
		return link.Value
	}
	return cell
}

func textOf(cell any) string {
	switch value := valueOf(cell).(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	default:
		return fmt.Sprint(value)
	}
}
