package results

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/botarena/botarena/leaderboard"
)

// layout is one way in which a CSV file can hold results.
type layout struct {
	// columns says where each value that add takes is found, or is -1 for an optional one left out.
	columns []int
	add     func(r *Results, values []string) error
	// seated says that the order of the bots is that of their seats. Other files may
	// well list the winner first.
	seated bool
}

// findLayout returns the layout that a header's plain titles fit.
func findLayout(titles []string) (layout, bool) {
	find := func(names ...string) int {
		for _, name := range names {
			if column := slices.Index(titles, name); column >= 0 {
				return column
			}
		}
		return -1
	}
	a, b := find("a", "playera", "player1", "bota", "white"), find("b", "playerb", "player2", "botb", "black")
	wins, draws, losses := find("wins", "won"), find("draws", "drawn", "ties"), find("losses", "lost")
	seated := find("white") >= 0
	for _, l := range []layout{
		{[]int{a, b, wins, losses, draws}, (*Results).addTotals, seated},
		{[]int{a, b, find("result")}, (*Results).addResult, seated},
		{[]int{a, b, find("winner")}, (*Results).addWinner, seated},
	} {
		if !slices.Contains(l.columns, -1) {
			return l, true
		}
	}
	exported := layout{[]int{find("void")}, (*Results).addExported, true}
	for seat := 0; ; seat++ {
		n := strconv.Itoa(seat)
		if find("bot"+n) < 0 || find("rank"+n) < 0 {
			return exported, seat >= 2
		}
		exported.columns = append(exported.columns, find("bot"+n), find("rank"+n), find("fault"+n))
	}
}

// count reads a number of games. A spreadsheet may add zeros, but "1,000" and "1.000"
// could each be one or a thousand.
func count(what, text string) (int64, error) {
	digits := text
	for _, zeros := range []string{".0", ",0", ".00", ",00"} {
		if whole, cut := strings.CutSuffix(text, zeros); cut {
			digits = whole
		}
	}
	value, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || value < 0 || value > maxCount {
		return 0, fmt.Errorf("%s is %.40q; write a whole number from 0 to %d, with no separators", what, text, maxCount)
	}
	return value, nil
}

func (r *Results) addTotals(values []string) error {
	var record leaderboard.Record
	var err error
	for i, cell := range []struct {
		what  string
		value *int64
	}{{"wins", &record.Wins}, {"losses", &record.Losses}, {"draws", &record.Draws}} {
		if *cell.value, err = count(cell.what, values[2+i]); err != nil {
			return err
		}
	}
	return r.addDuels(values[0], values[1], record)
}

func (r *Results) addResult(values []string) error {
	var record leaderboard.Record
	switch strings.NewReplacer(" ", "", "–", "-", ":", "-", ",", ".").Replace(strings.ToLower(values[2])) {
	case "1", "1.0", "1.00", "1-0", "w", "win":
		record.Wins = 1
	case "0", "0.0", "0.00", "0-1", "l", "loss":
		record.Losses = 1
	case "0.5", "0.50", ".5", "1/2", "½", "0.5-0.5", "1/2-1/2", "½-½", "d", "draw", "tie":
		record.Draws = 1
	case "*":
		r.addVoid()
		return nil
	default:
		return fmt.Errorf("the result is %.40q; write it from the first bot's side, as 1, 0.5 or 0, or as win, draw or loss", values[2])
	}
	return r.addDuels(values[0], values[1], record)
}

func (r *Results) addWinner(values []string) error {
	var record leaderboard.Record
	switch winner := cleanName(values[2]); {
	case winner == cleanName(values[0]):
		record.Wins = 1
	case winner == cleanName(values[1]):
		record.Losses = 1
	case strings.EqualFold(winner, "draw") || strings.EqualFold(winner, "tie"):
		record.Draws = 1
	default:
		return fmt.Errorf("the winner is %.40q; write the name of one of the row's bots, or draw", winner)
	}
	return r.addDuels(values[0], values[1], record)
}

// addExported takes the reason for a void match, and then each seat's bot, rank and fault.
func (r *Results) addExported(values []string) error {
	match := leaderboard.Match{Void: values[0]}
	var errs error
	for seat := range slices.Chunk(values[1:], 3) {
		rank, err := count("a rank", seat[1])
		errs = errors.Join(errs, err)
		match.Seats = append(match.Seats, leaderboard.Seat{Bot: seat[0], Rank: int(rank), Fault: seat[2]})
	}
	if errs != nil && match.Void == "" {
		return errs
	}
	return r.addStored(match)
}
