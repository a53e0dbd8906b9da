package scoreboard

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/botarena/botarena/internal/table"
	"github.com/botarena/botarena/runner/format"
)

// pathPoints is the most points of a test's path that are printed.
const pathPoints = 10

// hasTables reports whether a stage has anything to show beyond the standings.
func hasTables(stage format.Stage) bool { return len(stage.Places) > 0 || stage.Test != nil }

// section is a table with a heading.
type section struct {
	heading string
	*table.Table
}

// sections returns a tournament's groups, rounds, brackets or test.
func sections(structure *format.Structure) (all []section) {
	if structure == nil {
		return nil
	}
	for i, stage := range structure.Stages {
		for _, s := range stageSections(stage) {
			if len(structure.Stages) > 1 || stage.Advance > 0 {
				s.heading = fmt.Sprintf("Stage %d: %s", i+1, s.heading)
			}
			all = append(all, s)
		}
	}
	return all
}

func stageSections(stage format.Stage) []section {
	switch {
	case stage.Test != nil:
		return []section{testSection(stage.Test)}
	case stage.Kind == "knockout":
		return []section{{"Bracket", rounds(stage.Rounds)}}
	case stage.Kind == "swiss":
		return []section{{"Swiss table", swissPlaces(stage)}, {"Rounds", rounds(stage.Rounds)}}
	case len(stage.Places) > 0:
		return []section{{"Groups", groupPlaces(stage)}}
	}
	return nil
}

// Points writes a score to two decimals at most.
func Points(value float64) table.Figure {
	return table.Figure(strconv.FormatFloat(math.Round(value*100)/100, 'f', -1, 64))
}

// advances marks the bot at an index of the stage's places, if it goes on to the next stage.
func advances(stage format.Stage, index int) string {
	if stage.Done && index < stage.Advance {
		return "advances"
	}
	return ""
}

func swissPlaces(stage format.Stage) *table.Table {
	t := table.New("Rank", "Bot", "Seed", "Round points", "Buchholz", "Sonneborn-Berger", "Match points", "Byes", "")
	for i, p := range stage.Places {
		t.Add(p.Rank, p.Bot, p.Seed, Points(p.Points), Points(p.Buchholz), Points(p.SonnebornBerger), Points(p.MatchPoints), p.Byes, advances(stage, i))
	}
	return t
}

func groupPlaces(stage format.Stage) *table.Table {
	t := table.New("Group", "Rank", "Bot", "Seed", "Points", "")
	for i, p := range stage.Places {
		t.Add(p.Group, p.Rank, p.Bot, p.Seed, Points(p.Points), advances(stage, i))
	}
	slices.SortStableFunc(t.Rows, func(a, b []any) int { return a[0].(int) - b[0].(int) })
	return t
}

func rounds(rounds []format.Round) *table.Table {
	t := table.New("Round", "Bots", "Points", "Matches", "")
	for _, round := range rounds {
		for _, tie := range round.Tables {
			if !tie.Bye {
				addTie(t, round.Name, tie)
			} else if tie.Winner != "" {
				t.Add(round.Name, tie.Winner, "", "", "bye")
			}
		}
		for _, bot := range round.Byes {
			t.Add(round.Name, bot, "", "", "bye")
		}
	}
	return t
}

// joined makes one span of spans that follow on from each other.
func joined(spans []format.Span) (whole []format.Span) {
	for _, span := range spans {
		if len(whole) > 0 && whole[len(whole)-1].Last+1 == span.First {
			whole[len(whole)-1].Last = span.Last
		} else {
			whole = append(whole, span)
		}
	}
	return whole
}

func addTie(t *table.Table, round string, tie format.Series) {
	var bots, scores, matches []string
	for i, bot := range tie.Bots {
		bots = append(bots, cmp.Or(bot, "?"))
		if len(tie.Matches) > 0 {
			scores = append(scores, string(Points(tie.Points[i])))
		}
	}
	for _, span := range joined(tie.Matches) {
		if span.First == span.Last {
			matches = append(matches, fmt.Sprint(span.First))
		} else {
			matches = append(matches, fmt.Sprint(span.First, "-", span.Last))
		}
	}
	outcome := ""
	switch {
	case tie.BySeed:
		outcome = tie.Winner + " wins as the higher seed"
	case tie.Winner != "":
		outcome = tie.Winner + " wins"
	case !tie.Done && len(matches) > 0:
		outcome = "playing"
	}
	t.Add(round, strings.Join(bots, " v "), strings.Join(scores, " : "), strings.Join(matches, ", "), outcome)
}

func testSection(test *format.Test) section {
	s := section{
		heading: fmt.Sprintf("Sequential test: the LLR is %.2f, and decides at %.2f or %.2f", test.LLR, test.Lower, test.Upper),
		Table:   table.New("Matches", "LLR"),
	}
	step := (len(test.Path) + pathPoints - 1) / pathPoints
	for i, point := range test.Path {
		if (len(test.Path)-1-i)%step == 0 {
			s.Add(point.Matches, table.Figure(fmt.Sprintf("%.2f", point.LLR)))
		}
	}
	return s
}
