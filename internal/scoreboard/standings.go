// Package scoreboard builds the tables of results that the commands print and the site
// serves: standings, crosstables, a format's rounds and lists of matches.
package scoreboard

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/botarena/botarena/internal/display"
	"github.com/botarena/botarena/internal/table"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/format"
)

// maxCrosstable is the most bots whose crosstable fits a terminal.
const maxCrosstable = 12

// Write writes a tournament's standings and, in every format but CSV, its structure, which
// may be nil. A terminal also gets the crosstable.
func Write(w io.Writer, standings *leaderboard.Standings, structure *format.Structure, as table.Format) error {
	if structure != nil && !slices.ContainsFunc(structure.Stages, hasTables) {
		structure = nil
	}
	switch as {
	case table.JSON:
		return json.NewEncoder(w).Encode(struct {
			*leaderboard.Standings
			Structure *format.Structure `json:"structure,omitempty"`
		}{standings, structure})
	case table.CSV:
		return Data(standings).Write(w, as)
	}
	// The buffer keeps the first error for Flush.
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "%s\n\n", table.Escape(headline(standings), as))
	_ = ratings(standings).Write(out, as)
	if len(standings.Notes) > 0 {
		fmt.Fprintf(out, "\n%s\n", table.Escape(strings.Join(standings.Notes, "\n"), as))
	}
	if as == table.Text && display.IsTerminal(w) && len(standings.Cross) > 1 {
		fmt.Fprintln(out)
		_ = crosstable(standings).Write(out, as)
	}
	for _, s := range sections(structure) {
		fmt.Fprintf(out, "\n%s\n\n", table.Escape(s.heading, as))
		_ = s.Write(out, as)
	}
	return out.Flush()
}

func ratings(standings *leaderboard.Standings) *table.Table {
	t := table.New("Rank", "Bot", "Elo", "95% interval", "Played", "Won", "Drawn", "Lost", "Points", "Faults")
	for _, row := range standings.Rows {
		elo, interval := table.Figure("unrated"), table.Figure("")
		if row.Rated() {
			elo, interval = table.Figure(fmt.Sprintf("%.0f", row.Elo)), table.Figure(Interval(&row))
		}
		t.Add(rank(&row), row.Name, elo, interval, row.Played,
			row.Wins, row.Draws, row.Losses, math.Round(row.Points*10)/10, faults(row))
	}
	return t
}

// rank is empty for a line that has none.
func rank(row *leaderboard.Row) any {
	if row.Rank == 0 {
		return nil
	}
	return row.Rank
}

func headline(s *leaderboard.Standings) string {
	if s.Run == 0 {
		return fmt.Sprintf("%s between %d bots", display.Count(s.Matches-s.Void, "match", "matches"), len(s.Rows))
	}
	matches := display.Count(s.Matches, "match", "matches")
	if !s.Finished && !s.Endless {
		matches = fmt.Sprintf("%d of %s", s.Matches, display.Count(s.Planned, "match", "matches"))
	}
	if s.Void > 0 {
		matches += fmt.Sprintf(" (%d void)", s.Void)
	}
	return fmt.Sprintf("%s, run %d: %s, %s", s.Name, s.Run, matches, display.Count(s.Moves, "move", "moves"))
}

// Interval returns the bounds of a row's Elo. It leaves open an end that the results cannot bound.
func Interval(row *leaderboard.Row) string {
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
			parts = append(parts, display.Count(count, one, many))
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

// Data returns the standings for programs and spreadsheets.
func Data(standings *leaderboard.Standings) *table.Table {
	t := table.New("rank", "name", "played", "wins", "draws", "losses", "points", "elo", "elo_low", "elo_high",
		"timeouts", "crashes", "invalid", "no_shows", "running_elo", "version")
	for _, row := range standings.Rows {
		t.Add(rank(&row), row.Name, row.Played, row.Wins, row.Draws, row.Losses, row.Points, row.Elo, row.EloLow, row.EloHigh,
			row.Timeouts, row.Crashes, row.Invalid, row.NoShows, row.RunningElo, row.Version)
	}
	return t
}

// crosstable shows how each of the leading bots fared against each other one.
func crosstable(standings *leaderboard.Standings) *table.Table {
	shown := standings.Rows[:min(len(standings.Rows), maxCrosstable)]
	t := table.New("", "Won-drawn-lost against")
	for i, row := range shown {
		t.Titles = append(t.Titles, strconv.Itoa(i+1))
		cells := []any{i + 1, row.Name}
		for j := range shown {
			cell := "·"
			if record, met := standings.Cross[i][j]; met {
				cell = fmt.Sprintf("%d-%d-%d", record.Wins, record.Draws, record.Losses)
			}
			cells = append(cells, table.Figure(cell))
		}
		t.Add(cells...)
	}
	return t
}
