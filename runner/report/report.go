// Package report writes standings and replays for people and for spreadsheets.
// Names and logs are users' text, and stay text in each format.
package report

import (
	"io"

	"github.com/botarena/botarena/internal/scoreboard"
	"github.com/botarena/botarena/internal/table"
	"github.com/botarena/botarena/leaderboard"
)

// Format is a way to write standings.
type Format = table.Format

// The formats. Table is aligned text.
const (
	Table    = table.Text
	CSV      = table.CSV
	Markdown = table.Markdown
	JSON     = table.JSON
)

// Standings writes a tournament's standings.
func Standings(w io.Writer, standings *leaderboard.Standings, format Format) error {
	return scoreboard.Write(w, standings, nil, format)
}
