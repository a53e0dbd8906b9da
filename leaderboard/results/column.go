package results

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// ReadColumn reads any CSV file that [Read] could, and gives add the first of the titles that
// it has, with each row's cell under that. A title such as "first name + last name" joins the
// cells of two columns with a space. An error, also one of add's, names the line at fault.
func ReadColumn(file io.Reader, titles []string, add func(title, cell string) error) error {
	text := decoded(file)
	var columns []int
	var chosen string
	h, err := findHeader(text, func(found []string) bool {
		return slices.ContainsFunc(titles, func(title string) bool {
			columns, chosen = nil, title
			for part := range strings.SplitSeq(title, "+") {
				columns = append(columns, findColumn(found, part))
			}
			return !slices.Contains(columns, -1)
		})
	})
	if errors.Is(err, errNoHeader) {
		return fmt.Errorf("%w; give a column the title %q", err, titles[0])
	} else if err != nil {
		return err
	}
	return h.readRows(text, columns, func(cells []string) error { return add(chosen, strings.Join(pick(cells, columns), " ")) })
}
