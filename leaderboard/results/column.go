package results

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// ReadColumn reads any CSV file that [Read] could, and gives add each row's cell under the
// first of the titles that it has. A title such as "first name + last name" joins the cells
// of two columns with a space. An error, also one of add's, names the line at fault.
func ReadColumn(file io.Reader, titles []string, add func(cell string) error) error {
	text := decoded(file)
	h, err := findHeader(text, fmt.Sprintf("give a column the title %q", titles[0]), func(found []string) (layout, bool) {
		for _, title := range titles {
			var columns []int
			for part := range strings.SplitSeq(title, "+") {
				columns = append(columns, slices.Index(found, plainTitle(part)))
			}
			if !slices.Contains(columns, -1) {
				return layout{columns: columns, add: func(_ *Results, cells []string) error { return add(strings.Join(cells, " ")) }}, true
			}
		}
		return layout{}, false
	})
	if err != nil {
		return err
	}
	return h.readRows(nil, text)
}
