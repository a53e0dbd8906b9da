package scoreboard

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/botarena/botarena/internal/table"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
)

// WriteMatches writes a tournament's matches as they are read, as Text, CSV, Markdown or
// JSONL, and returns how many there were. It writes nothing before the first is read.
func WriteMatches(w io.Writer, tournament *leaderboard.Tournament, matches iter.Seq2[leaderboard.Match, error], as table.Format) (int, error) {
	sample, cells := matchColumns(tournament, as)
	var out *table.Writer
	var line []byte
	count := 0
	for match, err := range matches {
		if err == nil && out == nil && as != table.JSONL {
			out, err = table.NewWriter(w, as, sample)
		}
		if err != nil {
			return count, err
		}
		count++
		if as == table.JSONL {
			line = append(rules.JSON.Append(line[:0], &match), '\n')
			_, err = w.Write(line)
		} else {
			err = out.Row(cells(match)...)
		}
		if err != nil {
			return count, err
		}
	}
	if count == 0 && as == table.CSV {
		return 0, sample.Write(w, as)
	}
	return count, nil
}

func matchColumns(tournament *leaderboard.Tournament, as table.Format) (sample *table.Table, cells func(leaderboard.Match) []any) {
	keys := tournament.Pool.Variants.Keys()
	withChoices := func(choices map[string]string, row ...any) []any {
		for _, key := range keys {
			row = append(row, choices[key])
		}
		return row
	}
	if as != table.CSV {
		const widestSeed = int64(1) << 53
		sample = table.New(slices.Concat([]string{"Match", "Seed", "Ticks"}, keys, []string{"Result"})...)
		for i := range max(1, len(tournament.Pool.Variants)) {
			sample.Add(append(withChoices(tournament.Pool.Variant(i).Choices, tournament.Planned, widestSeed, 0), "")...)
		}
		return sample, func(m leaderboard.Match) []any {
			return append(withChoices(m.Choices, m.Number, m.Seed, m.Ticks), result(m))
		}
	}
	sample = table.New(append([]string{"id", "seed", "ticks", "void"}, keys...)...)
	for seat := range tournament.Pool.Players {
		for _, title := range []string{"bot_", "rank_", "score_", "fault_"} {
			sample.Titles = append(sample.Titles, fmt.Sprint(title, seat))
		}
	}
	return sample, func(m leaderboard.Match) []any {
		row := withChoices(m.Choices, m.Number, m.Seed, m.Ticks, m.Void)
		for _, seat := range m.Seats {
			row = append(row, seat.Bot, seat.Rank, seat.Score, seat.Fault)
		}
		return append(row, make([]any, len(sample.Titles)-len(row))...)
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
