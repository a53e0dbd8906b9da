package board

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/botarena/botarena/internal/scoreboard"
	"github.com/botarena/botarena/internal/table"
	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
)

// versionHistory is the Elo of each version of a bot in one pool.
type versionHistory struct {
	Pool *poolResults `json:"-"`
	Bot  string       `json:"bot"`
	// Versions is for programs, and Shown for people.
	Versions *table.Table `json:"versions"`
	Shown    *table.Table `json:"-"`
	Chart    *chart       `json:"-"`
}

// Versioned returns the names of the bots that have several rated versions in the pool.
func (p *poolResults) Versioned() (names []string) {
	versions := map[string]int{}
	for _, row := range p.standings.Rows {
		if row.Rated() {
			versions[row.Name]++
		}
		if row.Rated() && versions[row.Name] == 2 {
			names = append(names, row.Name)
		}
	}
	return names
}

func (b *board) versionHistory(r *http.Request, p *poolResults) (*versionHistory, error) {
	h := &versionHistory{
		Pool: p, Bot: layout.Name(r, "name"),
		Versions: scoreboard.NewVersionData(),
		Shown:    table.New("version", "hash", "date", "played", "elo", "95% interval", "group"),
	}
	lines, groups := map[string]int{}, map[int]int{}
	for i, row := range p.standings.Rows {
		if row.Name == h.Bot && row.Rated() {
			lines[row.Version] = i
			groups[row.Group]++
		}
	}
	versions, err := b.ledger.Versions(r.Context(), h.Bot)
	if len(lines) == 0 || errors.Is(err, leaderboard.ErrNotFound) {
		return nil, missing("Follow a link on the leaderboard.", "%s has no rated version of %.80q", p.Game, h.Bot)
	}
	var rows []*leaderboard.Row
	var points []point
	for _, version := range versions {
		if i, rated := lines[version.Version]; rated {
			row := &p.standings.Rows[i]
			rows, points = append(rows, row), append(points, point{float64(version.Number), row.Elo})
			matches := table.Link{Value: version.Ref(), Href: poolLinks{layout.Root(r), p}.row(i, "", "")}
			scoreboard.AddVersionData(h.Versions, version, row)
			h.Shown.Add(matches, row.Version, version.Created.Format("2006-01-02 15:04"), row.Played,
				table.Figure(fmt.Sprintf("%.0f", row.Elo)), table.Figure(scoreboard.Interval(row)), row.Group)
		}
	}
	if len(rows) > 0 {
		largest := slices.MaxFunc(rows, func(a, b *leaderboard.Row) int { return cmp.Compare(groups[a.Group], groups[b.Group]) })
		h.Chart = versionChart(rows, points, largest.Group)
	}
	return h, err
}

// versionChart draws the versions of one group, since no result links the others to them.
func versionChart(rows []*leaderboard.Row, points []point, group int) *chart {
	var linked, ends []point
	for i, row := range rows {
		if row.Group == group {
			linked, ends = append(linked, points[i]), append(ends, point{points[i].x, row.EloLow}, point{points[i].x, row.EloHigh})
		}
	}
	y := verticalScale(ends, nil)
	c := newChartWithin("Elo by version", y, linked)
	for i := 0; c != nil && i < len(linked); i++ {
		x := scale{0, linked[len(linked)-1].x}.position(linked[i].x)
		c.Spans = append(c.Spans, span{x, 100 - y.position(ends[2*i].y), 100 - y.position(ends[2*i+1].y)})
	}
	return c
}

func (b *board) historyPage(w http.ResponseWriter, r *http.Request, p *poolResults, _ *listing) error {
	h, err := b.versionHistory(r, p)
	if err == nil {
		b.render(w, r, newPage("history", h.Bot+" · "+p.Game, h), true)
	}
	return err
}

func (b *board) versionsData(w http.ResponseWriter, r *http.Request, p *poolResults, _ *listing) error {
	h, err := b.versionHistory(r, p)
	if err != nil {
		return err
	}
	return b.data(w, r, p.Game+"-versions", h, h.Versions)
}
