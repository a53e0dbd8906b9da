package results

import (
	"fmt"
	"io"
	"slices"
)

// ReadColumn reads any CSV file that [Read] could, and gives add each row's cell under the
// first of the titles that it has. An error, also one of add's, names the line at fault.
func ReadColumn(file io.Reader, titles []string, add func(cell string) error) error {
	text := decoded(file)
	h, err := findHeader(text, fmt.Sprintf("give a column the title %q", titles[0]), func(found []string) (layout, bool) {
		for _, title := range titles {
			if column := slices.Index(found, plainTitle(title)); column >= 0 {
				return layout{columns: []int{column}, add: func(_ *Results, cells []string) error { return add(cells[0]) }}, true
			}
		}
		return layout{}, false
	})
	if err != nil {
		return err
	}
	return h.readRows(nil, text)
}
