package results

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/botarena/botarena/leaderboard"
)

func (r *Results) readJSONL(text *bufio.Reader) error {
	r.options.FirstSeatIsA = true
	lines, line := bufio.NewScanner(text), 1
	lines.Buffer(nil, maxRowBytes)
	for ; lines.Scan(); line++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		var match leaderboard.Match
		if err := json.Unmarshal(lines.Bytes(), &match); err != nil {
			return atLine(line, fmt.Errorf("it is not one match, as 'matches --format jsonl' prints: %w", err))
		}
		if err := r.addStored(match); err != nil {
			return atLine(line, err)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return atLine(line, errLongRow)
	}
	return lines.Err()
}

// addStored counts a match in the form that botarena exports.
func (r *Results) addStored(match leaderboard.Match) error {
	if match.Void != "" {
		r.addVoid()
		return nil
	}
	names, ranks := make([]string, len(match.Seats)), make([]int, len(match.Seats))
	for i, seat := range match.Seats {
		if names[i], ranks[i] = seat.Bot, seat.Rank; seat.Rank < 1 {
			return fmt.Errorf("%.40q needs a rank of 1 or more", seat.Bot)
		}
	}
	bots, err := r.addMatch(names, ranks)
	for i, bot := range bots {
		switch row := &r.rows[bot]; match.Seats[i].Fault {
		case "timeout":
			row.Timeouts++
		case "crash":
			row.Crashes++
		case "invalid":
			row.Invalid++
		case "no-show":
			row.NoShows++
		}
	}
	return err
}
