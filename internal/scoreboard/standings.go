package report

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/botarena/botarena/leaderboard"
)

// maxCrosstable is the most bots whose crosstable fits a terminal.
const maxCrosstable = 12

// Standings writes a tournament's standings as a Table, CSV, Markdown or JSON.
func Standings(w io.Writer, standings *leaderboard.Standings, format Format) error {
	switch format {
	case JSON:
		return json.NewEncoder(w).Encode(standings)
	case CSV:
		return standingsCSV(w, standings)
	}
	escape := Printable
	if format == Markdown {
		escape = escapeMarkdown
	}
	// A write that fails here fails again below, where it is reported.
	fmt.Fprintf(w, "%s\n\n", escape(headline(standings)))
	columns := []column{
		{title: "Rank"}, {title: "Bot", text: true}, {title: "Elo"}, {title: "95% interval"}, {title: "Played"},
		{title: "Won"}, {title: "Drawn"}, {title: "Lost"}, {title: "Points"}, {title: "Faults", text: true},
	}
	var rows [][]string
	for _, row := range standings.Rows {
		rows = append(rows, []string{
			number(row.Rank), row.Name, fmt.Sprintf("%.0f", row.Elo), interval(row), number(row.Played),
			number(row.Wins), number(row.Draws), number(row.Losses), decimal(math.Round(row.Points*10) / 10), faults(row),
		})
	}
	err := writeTable(w, format, columns, rows)
	if len(standings.Notes) > 0 && err == nil {
		_, err = fmt.Fprintf(w, "\n%s\n", escape(strings.Join(standings.Notes, "\n")))
	}
	return err
}

func headline(s *leaderboard.Standings) string {
	if s.Run == 0 {
		return fmt.Sprintf("%s between %d bots", Count(s.Matches-s.Void, "match", "matches"), len(s.Rows))
	}
	matches := Count(s.Matches, "match", "matches")
	if !s.Finished && !s.Endless {
		matches = fmt.Sprintf("%d of %s", s.Matches, Count(s.Planned, "match", "matches"))
	}
	if s.Void > 0 {
		matches += fmt.Sprintf(" (%d void)", s.Void)
	}
	return fmt.Sprintf("%s, run %d: %s, %s", s.Name, s.Run, matches, Count(s.Moves, "move", "moves"))
}

// interval leaves open the end that results cannot bound.
func interval(row leaderboard.Row) string {
	switch {
	case row.OpenAbove():
		return fmt.Sprintf("%.0f or more", row.EloLow)
	case row.OpenBelow():
		return fmt.Sprintf("%.0f or less", row.EloHigh)
	}
	return fmt.Sprintf("%.0f to %.0f", row.EloLow, row.EloHigh)
}

func faults(row leaderboard.Row) string {
	var parts []string
	add := func(count int64, one, many string) {
		if count > 0 {
			parts = append(parts, Count(count, one, many))
		}
	}
	add(row.Timeouts, "timeout", "timeouts")
	add(row.Crashes, "crash", "crashes")
	add(row.Invalid, "invalid", "invalid")
	add(row.NoShows, "no-show", "no-shows")
	if parts == nil {
		return "none"
	}
	return strings.Join(parts, ", ")
}

func decimal(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

func standingsCSV(w io.Writer, standings *leaderboard.Standings) error {
	var columns []column
	for title := range strings.FieldsSeq("rank name played wins draws losses points elo elo_low elo_high timeouts crashes invalid no_shows running_elo version") {
		columns = append(columns, column{title: title, text: title == "name"})
	}
	var rows [][]string
	for _, row := range standings.Rows {
		rows = append(rows, []string{
			number(row.Rank), row.Name, number(row.Played), number(row.Wins), number(row.Draws), number(row.Losses),
			decimal(row.Points), decimal(row.Elo), decimal(row.EloLow), decimal(row.EloHigh),
			number(row.Timeouts), number(row.Crashes), number(row.Invalid), number(row.NoShows), decimal(row.RunningElo), row.Version,
		})
	}
	return writeTable(w, CSV, columns, rows)
}

// Crosstable writes how each of the leading bots fared against each other one.
func Crosstable(w io.Writer, standings *leaderboard.Standings) error {
	shown := standings.Rows[:min(len(standings.Rows), maxCrosstable)]
	columns := []column{{}, {title: "Won-drawn-lost against", text: true}}
	var rows [][]string
	for i, row := range shown {
		columns = append(columns, column{title: number(i + 1)})
		cells := []string{number(i + 1), row.Name}
		for j := range shown {
			if record, met := standings.Cross[i][j]; !met {
				cells = append(cells, "·")
			} else {
				cells = append(cells, fmt.Sprintf("%d-%d-%d", record.Wins, record.Draws, record.Losses))
			}
		}
		rows = append(rows, cells)
	}
	return writeTable(w, Table, columns, rows)
}
