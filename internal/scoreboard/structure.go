package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/format"
)

// pathPoints is the most points of a test's path that are printed.
const pathPoints = 10

// Results writes the standings as JSON, with the structure if there is any to show.
func Results(w io.Writer, standings *leaderboard.Standings, structure *format.Structure) error {
	if !slices.ContainsFunc(structure.Stages, worthShowing) {
		structure = nil
	}
	return json.NewEncoder(w).Encode(struct {
		*leaderboard.Standings
		Structure *format.Structure `json:"structure,omitempty"`
	}{standings, structure})
}

func worthShowing(stage format.Stage) bool { return len(stage.Places) > 0 || stage.Test != nil }

// section is a table with a heading.
type section struct {
	heading string
	columns []column
	rows    [][]string
}

// Structure writes a tournament's groups, rounds, brackets or test as a Table or Markdown.
// It writes nothing for a format that has none.
func Structure(w io.Writer, structure *format.Structure, as Format) error {
	for i, stage := range structure.Stages {
		for _, s := range sections(stage) {
			if len(structure.Stages) > 1 || stage.Advance > 0 {
				s.heading = fmt.Sprintf("Stage %d: %s", i+1, s.heading)
			}
			// A write that fails here fails again below, where it is reported.
			fmt.Fprintf(w, "\n%s\n\n", s.heading)
			if err := writeTable(w, as, s.columns, s.rows); err != nil {
				return err
			}
		}
	}
	return nil
}

func sections(stage format.Stage) []section {
	switch {
	case stage.Test != nil:
		return []section{testSection(stage.Test)}
	case stage.Kind == "knockout":
		return []section{roundsSection("Bracket", stage.Rounds)}
	case stage.Kind == "swiss":
		return []section{swissSection(stage), roundsSection("Rounds", stage.Rounds)}
	case len(stage.Places) > 0:
		return []section{groupsSection(stage)}
	}
	return nil
}

func points(value float64) string { return decimal(math.Round(value*100) / 100) }

// fate says what becomes of the bot at an index of the stage's places.
func fate(stage format.Stage, index int) string {
	if stage.Done && index < stage.Advance {
		return "advances"
	}
	return ""
}

func swissSection(stage format.Stage) section {
	s := section{heading: "Swiss table", columns: []column{
		{title: "Rank"}, {title: "Bot", text: true}, {title: "Seed"}, {title: "Round points"}, {title: "Buchholz"},
		{title: "Sonneborn-Berger"}, {title: "Match points"}, {title: "Byes"}, {text: true},
	}}
	for i, p := range stage.Places {
		s.rows = append(s.rows, []string{
			number(p.Rank), p.Bot, number(p.Seed), points(p.Points), points(p.Buchholz),
			points(p.SonnebornBerger), points(p.MatchPoints), number(p.Byes), fate(stage, i),
		})
	}
	return s
}

func groupsSection(stage format.Stage) section {
	s := section{heading: "Groups", columns: []column{
		{title: "Group"}, {title: "Rank"}, {title: "Bot", text: true}, {title: "Seed"}, {title: "Points"}, {text: true},
	}}
	for i, p := range stage.Places {
		s.rows = append(s.rows, []string{number(p.Group), number(p.Rank), p.Bot, number(p.Seed), points(p.Points), fate(stage, i)})
	}
	slices.SortStableFunc(s.rows, func(a, b []string) int { return cmp.Or(len(a[0])-len(b[0]), strings.Compare(a[0], b[0])) })
	return s
}

func roundsSection(heading string, rounds []format.Round) section {
	s := section{heading: heading, columns: []column{
		{title: "Round", text: true}, {title: "Bots", text: true}, {title: "Points", text: true},
		{title: "Matches", text: true}, {text: true},
	}}
	for _, round := range rounds {
		for _, table := range round.Tables {
			if row := tableRow(table); row != nil {
				s.rows = append(s.rows, append([]string{round.Name}, row...))
			}
		}
		for _, bot := range round.Byes {
			s.rows = append(s.rows, []string{round.Name, bot, "", "", "bye"})
		}
	}
	return s
}

// tableRow returns nil for a bye that no bot has yet.
func tableRow(table format.Table) []string {
	if table.Bye {
		if table.Winner == "" {
			return nil
		}
		return []string{table.Winner, "", "", "bye"}
	}
	var bots, scores, matches []string
	for i, bot := range table.Bots {
		bots = append(bots, cmp.Or(bot, "?"))
		if len(table.Matches) > 0 {
			scores = append(scores, points(table.Points[i]))
		}
	}
	for _, span := range table.Matches {
		if span.First == span.Last {
			matches = append(matches, number(span.First))
		} else {
			matches = append(matches, number(span.First)+"-"+number(span.Last))
		}
	}
	outcome := ""
	switch {
	case table.BySeed:
		outcome = table.Winner + " wins as the higher seed"
	case table.Winner != "":
		outcome = table.Winner + " wins"
	case !table.Done && len(matches) > 0:
		outcome = "playing"
	}
	return []string{strings.Join(bots, " v "), strings.Join(scores, " : "), strings.Join(matches, ", "), outcome}
}

func testSection(test *format.Test) section {
	s := section{
		heading: fmt.Sprintf("Sequential test: the LLR is %.2f, and decides at %.2f or %.2f", test.LLR, test.Lower, test.Upper),
		columns: []column{{title: "Matches"}, {title: "LLR"}},
	}
	step := (len(test.Path) + pathPoints - 1) / pathPoints
	for i, point := range test.Path {
		if (len(test.Path)-1-i)%step == 0 {
			s.rows = append(s.rows, []string{number(point.Matches), fmt.Sprintf("%.2f", point.LLR)})
		}
	}
	return s
}
