package results_test

import (
	"encoding/csv"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/botarena/botarena/leaderboard/results"
)

// FuzzRead wants a file to be refused, or to give standings that add up, however its lines end.
func FuzzRead(f *testing.F) {
	f.Add(clean)
	for _, text := range winAndDraw {
		f.Add(text)
	}
	f.Add("Cup\nwhite;black;result\n\"x;\";y;1-0\ny;z;½\nz;y;*\n")
	f.Add("a\tb\twinner\nx\ty\tx\ny\tx\tdraw\n")
	f.Add("void,bot0,rank0,fault0,bot1,rank1,bot2,rank2\n,x,1,,y,2,z,2\npanic,x,,,y,,z,\n")
	f.Add(`{"seats":[{"bot":"a","rank":1},{"bot":"b","rank":2,"fault":"crash"}]}` + "\n" + `{"void":"panic"}`)
	f.Fuzz(func(t *testing.T, text string) {
		s, err := rate(text, false)
		if err != nil {
			return
		}
		var played int64
		var points float64
		for i, row := range s.Rows {
			if !(row.EloLow <= row.Elo && row.Elo <= row.EloHigh) || row.Name == "" || !utf8.ValidString(row.Name) ||
				min(row.Wins, row.Draws, row.Losses) < 0 || i > 0 && row.Played > 0 && row.Elo > s.Rows[i-1].Elo {
				t.Fatalf("row %d is %+v", i, row)
			}
			played, points = played+row.Played, points+row.Points
		}
		if played < 2*(s.Matches-s.Void) || math.Abs(points-float64(played)/2) > 0.01*float64(len(s.Rows)) {
			t.Fatalf("%d matches gave %d seats and %v points", s.Matches-s.Void, played, points)
		}
		if _, err := json.Marshal(s); err != nil {
			t.Fatal(err)
		}
		if utf8.ValidString(text) && !strings.ContainsAny(text, "\r\ufeff") {
			if again := mustRate(t, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"), false); !reflect.DeepEqual(again, s) {
				t.Fatalf("got %+v, and as Windows saves it %+v", s, again)
			}
		}
	})
}

// FuzzReadPGN wants any name and any comment to leave a game's result as it is.
func FuzzReadPGN(f *testing.F) {
	f.Add(`O"Hara\`, "[%clk 1:00]\n0-1; {")
	f.Fuzz(func(t *testing.T, name, comment string) {
		if strings.ContainsAny(name, "\r\n") || strings.Contains(comment, "}") || strings.Contains(comment, "\n%") {
			return
		}
		quoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(name)
		s, err := rate("[White \"x"+quoted+"\"]\n[Black \"max\"]\n\n1. e4 {"+comment+"} 1-0\n", false)
		if err == nil && (s.Matches != 1 || s.Rows[0].Wins != 1 || s.Rows[1].Name != "max") {
			t.Fatalf("got %+v", s)
		}
	})
}

// FuzzReadColumn wants any cells that a spreadsheet saves to come back.
func FuzzReadColumn(f *testing.F) {
	f.Add("Zoë, \"the\" best", "李;x", uint8(0))
	f.Add("a\nb", "|", uint8(2))
	f.Fuzz(func(t *testing.T, name, note string, separator uint8) {
		name = strings.TrimSpace(name)
		if name == "" || strings.Contains(name, "\r") {
			return
		}
		var file strings.Builder
		out := csv.NewWriter(&file)
		out.Comma = rune(",;\t|"[separator%4])
		if err := out.WriteAll([][]string{{"Note", "Team Name"}, {note, name}, {"", ""}, {name, name}}); err != nil {
			t.Fatal(err)
		}
		var got []string
		err := results.ReadColumn(strings.NewReader(file.String()), []string{"team name"}, func(_, cell string) error {
			got = append(got, cell)
			return nil
		})
		if err != nil || !slices.Equal(got, []string{name, name}) {
			t.Fatalf("%q gave %q, %v", file.String(), got, err)
		}
	})
}
