package results_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/botarena/botarena/leaderboard/results"
)

func TestAColumnIsTheSameHoweverItWasSaved(t *testing.T) {
	want := []string{"Zoë's, too", "Команда", "蛇 队"}
	for _, text := range []string{
		"team\n\"Zoë's, too\"\nКоманда\n蛇 队",
		"Class 4\r\n\r\nEmail;Team\r\n;Zoë's, too\r\n;;\r\nb@example.org; Команда \r\n;蛇 队;\r\n",
		"TEAM\tNote\nZoë's, too\t\nКоманда\t\"two\nlines\"\n蛇 队\n",
	} {
		for _, as := range []encoding.Encoding{
			unicode.UTF8, unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		} {
			saved, err := as.NewEncoder().String(text)
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			err = results.ReadColumn(strings.NewReader(saved), []string{"team"}, func(_, cell string) error {
				got = append(got, cell)
				return nil
			})
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("%q as %v gave %q, %v", text, as, got, err)
			}
		}
	}
}
