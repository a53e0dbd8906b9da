package scoreboard

import (
	"time"

	"github.com/botarena/botarena/internal/table"
	"github.com/botarena/botarena/leaderboard"
)

// NewVersionData returns an empty table of versions for programs and spreadsheets, with more columns at its end.
func NewVersionData(more ...string) *table.Table {
	return table.New(append([]string{"version", "hash", "created", "played", "elo", "elo_low", "elo_high", "group"}, more...)...)
}

// AddVersionData adds a version to such a table. The rating of one that has none is left empty.
func AddVersionData(t *table.Table, version leaderboard.Version, row *leaderboard.Row, more ...any) {
	cells := []any{version.Ref(), version.Version, version.Created.UTC().Format(time.RFC3339), row.Played}
	if row.Rated() {
		cells = append(cells, row.Elo, row.EloLow, row.EloHigh, row.Group)
	} else {
		cells = append(cells, nil, nil, nil, nil)
	}
	t.Add(append(cells, more...)...)
}
