package results

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// jsonMatch is a line of botarena's export, which has seats, or of psyleague's list of games.
type jsonMatch struct {
	Void  string `json:"void"`
	Seats []struct {
		Bot   string   `json:"bot"`
		Rank  *float64 `json:"rank"`
		Fault string   `json:"fault"`
	} `json:"seats"`
	Players []string   `json:"players"`
	Ranks   []*float64 `json:"ranks"`
}

func (r *Results) readJSONL(text *bufio.Reader) error {
	r.options.FirstSeatIsA = true
	return eachLine(text, func(number int, line []byte) error {
		if len(bytes.TrimSpace(line)) == 0 {
			return nil
		}
		return atLine(number, r.addJSON(line))
	})
}

func (r *Results) addJSON(line []byte) error {
	const advice = `write it as {"players": ["ida", "max"], "ranks": [1, 2]}, or as 'matches --format jsonl' does`
	var match jsonMatch
	if err := json.Unmarshal(line, &match); err != nil {
		return fmt.Errorf("it is not one match (%w); %s", err, advice)
	}
	if match.Void != "" {
		r.addVoid()
		return nil
	}
	var faults []string
	if match.Seats != nil {
		match.Players, match.Ranks = nil, nil
	}
	for _, seat := range match.Seats {
		match.Players, match.Ranks, faults = append(match.Players, seat.Bot), append(match.Ranks, seat.Rank), append(faults, seat.Fault)
	}
	if match.Players == nil || len(match.Players) != len(match.Ranks) || slices.Contains(match.Ranks, nil) {
		return errors.New("it needs players, and a rank for each; " + advice)
	}
	places := make([]float64, len(match.Ranks))
	for seat, rank := range match.Ranks {
		places[seat] = *rank
	}
	return r.addMatch(match.Players, ranksOf(places), faults)
}
