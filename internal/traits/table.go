package traits

import (
	"fmt"
	"math"

	"github.com/botarena/botarena/internal/table"
	"github.com/botarena/botarena/leaderboard"
)

// Titles returns what a trait's Share and Expected are called.
func Titles(trait string) (share, expected string) {
	if trait == leaderboard.TraitCause {
		return "Share", "Opponents"
	}
	return "Points", "Expected"
}

// Percent writes a share for people.
func Percent(share float64) table.Figure { return table.Figure(fmt.Sprintf("%.0f%%", 100*share)) }

// Interval writes a row's interval for people.
func (r Row) Interval() table.Figure {
	return table.Figure(fmt.Sprintf("%.0f to %.0f", 100*r.Low, 100*r.High))
}

// NewData returns a table for [Split.AddData].
func NewData() *table.Table {
	return table.New("bot", "trait", "value", "matches", "wins", "draws", "losses", "share", "low", "high", "expected", "note")
}

// AddData adds a bot's rows to a table for programs.
func (s Split) AddData(t *table.Table, bot string) {
	round := func(share float64) float64 { return math.Round(1e4*share) / 1e4 }
	for _, r := range s.Rows {
		t.Add(bot, s.Trait, r.Value, r.Matches, r.Wins, r.Draws, r.Losses, round(r.Share), round(r.Low), round(r.High), round(r.Expected), r.Note)
	}
}
