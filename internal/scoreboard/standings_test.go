package scoreboard

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/table"
	"github.com/botarena/botarena/leaderboard"
)

var awkward = &leaderboard.Standings{
	Name: "cup", Run: 2, Planned: 9, Matches: 4, Moves: 80,
	Rows: []leaderboard.Row{
		{Rank: 1, Group: 1, Name: `=SUM(1,"2")`, Played: 4, Wins: 4, Points: 4, Elo: 1700.4, EloLow: 1510, EloHigh: 1900, Unbeaten: true},
		{Rank: 2, Group: 1, Name: "蛇|<b>", Played: 4, Losses: 4, Points: 0.01, Elo: -3, EloLow: -10, EloHigh: 1490, Timeouts: 1, Crashes: 2},
	},
	Cross: []map[int]leaderboard.Record{{1: {Wins: 4}}, {0: {Losses: 4}}},
}

func written(t *testing.T, format table.Format) string {
	var out strings.Builder
	if err := Write(&out, awkward, nil, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestATableLinesUpInAnyScript(t *testing.T) {
	want := `cup, run 2: 4 of 9 matches, 80 moves

Rank  Bot           Elo  95% interval  Played  Won  Drawn  Lost  Points  Faults
   1  =SUM(1,"2")  1700  1510 or more       4    4      0     0       4  none
   2  蛇|<b>         -3   -10 to 1490       4    0      0     4       0  1 timeout, 2 crashes
`
	if got := written(t, table.Text); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestNamesStayTextInASpreadsheetAndNumbersStayNumbers(t *testing.T) {
	rows, err := csv.NewReader(strings.NewReader(written(t, table.CSV))).ReadAll()
	if err != nil || rows[1][1] != `'=SUM(1,"2")` || rows[2][1] != "蛇|<b>" || rows[0][7] != "elo" || rows[2][7] != "-3" {
		t.Errorf("%q, %v", rows, err)
	}
}

func TestNamesStayTextInMarkdown(t *testing.T) {
	if got := written(t, table.Markdown); !strings.Contains(got, `| 2 | 蛇\|\<b\> | -3 |`) {
		t.Errorf("got\n%s", got)
	}
}

func TestCrosstable(t *testing.T) {
	var out strings.Builder
	want := `   Won-drawn-lost against      1      2
1  =SUM(1,"2")                 ·  4-0-0
2  蛇|<b>                  0-0-4      ·
`
	if err := crosstable(awkward).Write(&out, table.Text); err != nil || out.String() != want {
		t.Errorf("got\n%s%v", out.String(), err)
	}
}
