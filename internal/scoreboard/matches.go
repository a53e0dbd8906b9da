package report

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
)

// Matches writes a tournament's matches as they are read, as a Table, CSV, Markdown or
// JSONL, and returns how many there were. It writes nothing before the first is read.
func Matches(w io.Writer, tournament *leaderboard.Tournament, matches iter.Seq2[leaderboard.Match, error], format Format) (int, error) {
	columns, cells := matchLayout(tournament, format)
	var t *table
	var line []byte
	count := 0
	for match, err := range matches {
		if err == nil && t == nil && format != JSONL {
			t, err = startTable(w, format, columns, nil)
		}
		if err != nil {
			return count, err
		}
		if format == JSONL {
			line = append(rules.JSON.Append(line[:0], &match), '\n')
			_, err = w.Write(line)
		} else {
			err = t.row(cells(match))
		}
		if count++; err != nil {
			return count, err
		}
	}
	if count == 0 && format == CSV {
		return 0, writeTable(w, format, columns, nil)
	}
	return count, nil
}

func matchLayout(tournament *leaderboard.Tournament, format Format) ([]column, func(leaderboard.Match) []string) {
	if format != CSV {
		return []column{
				{title: "Match", width: len(number(tournament.Planned))}, {title: "Seed", width: 16},
				{title: "Ticks"}, {title: "Result", text: true},
			}, func(m leaderboard.Match) []string {
				return []string{number(m.Number), number(m.Seed), number(m.Ticks), result(m)}
			}
	}
	columns := []column{{title: "id"}, {title: "seed"}, {title: "ticks"}, {title: "void", text: true}}
	for seat := range tournament.Pool.Players {
		for _, title := range []string{"bot", "rank", "score", "fault"} {
			columns = append(columns, column{title: title + "_" + number(seat), text: title == "bot"})
		}
	}
	return columns, func(m leaderboard.Match) []string {
		cells := []string{number(m.Number), number(m.Seed), number(m.Ticks), m.Void}
		for _, seat := range m.Seats {
			cells = append(cells, seat.Bot, number(seat.Rank), number(seat.Score), seat.Fault)
		}
		return cells
	}
}

// result lists the bots from best to worst, as in "a > b = c (timeout)".
func result(match leaderboard.Match) string {
	if match.Void != "" {
		return "void: " + match.Void
	}
	seats := slices.Clone(match.Seats)
	slices.SortStableFunc(seats, func(a, b leaderboard.Seat) int { return cmp.Compare(a.Rank, b.Rank) })
	var text strings.Builder
	for i, seat := range seats {
		if i > 0 && seat.Rank == seats[i-1].Rank {
			text.WriteString(" = ")
		} else if i > 0 {
			text.WriteString(" > ")
		}
		text.WriteString(seat.Bot)
		if seat.Fault != "" {
			fmt.Fprintf(&text, " (%s)", seat.Fault)
		}
	}
	return text.String()
}
