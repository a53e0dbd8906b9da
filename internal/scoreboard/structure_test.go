package scoreboard

import (
	"strings"
	"testing"

	"github.com/botarena/botarena/internal/table"
	"github.com/botarena/botarena/runner/format"
)

func TestABracketUnderWayIsPrintedWithNamesAsText(t *testing.T) {
	names := []string{"a|b", "c\x1b", "d"}
	knockout, err := format.New(format.Config{Kind: "knockout", BestOf: 2, Seeding: names}, format.Field{Names: names, Seats: 2})
	if err != nil {
		t.Fatal(err)
	}
	planner := format.NewPlanner(knockout)
	planner.Record(format.Outcome{Ranks: []int{1, 1}})
	var out strings.Builder
	if err := Write(&out, awkward, planner.Structure("knockout"), table.Markdown); err != nil {
		t.Fatal(err)
	}
	want := `| Semi-finals | a\|b |  |  | bye |
| Semi-finals | c\\x1b v d | 0.5 : 0.5 | 1-2 | playing |
| Final | a\|b v ? |  |  |  |
`
	if !strings.HasSuffix(out.String(), want) {
		t.Error(out.String())
	}
}

func TestATiesMatchesAreListedInAsFewRangesAsPossible(t *testing.T) {
	tie := format.Series{Bots: []string{"a", "b"}, Points: []float64{5, 3}, Matches: []format.Span{{First: 1, Last: 4}, {First: 5, Last: 6}, {First: 9, Last: 10}}}
	ties := table.New("Round", "Bots", "Points", "Matches", "")
	addTie(ties, "Final", tie)
	var out strings.Builder
	if err := ties.Write(&out, table.Markdown); err != nil || !strings.Contains(out.String(), "| 1-6, 9-10 |") {
		t.Errorf("%v\n%s", err, out.String())
	}
}
