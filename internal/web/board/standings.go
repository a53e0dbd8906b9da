package board

import (
	"math"
	"slices"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/leaderboard/rating"
)

const (
	rowsPerPage = 100
	// maxCrosstable is how many of a page's first rows the crosstable holds.
	maxCrosstable = 16
)

// standingsLinks says where a table leads. Bots are indices in the standings.
type standingsLinks interface {
	// row leads to a bot, and to its matches with the result and fault unless those are "".
	row(i int, result, fault string) string
	pair(i, j int) string
	page(n int64) string
}

// standingsView is one page of standings, with its crosstable.
type standingsView struct {
	Rows  []standingsRow
	Cross []crossRow
	Notes []string
	// Mean is where on the bars the mean rating lies.
	Mean      percent
	Bots      int
	Pages     []pageLink
	Downloads []download
	// Pooled marks a table that can hold several versions of a bot.
	Pooled bool
}

type standingsRow struct {
	*leaderboard.Row
	Place                        rank
	Href, LossesHref, FaultsHref string
	// Low, At and High place the interval and the rating on the bar.
	Low, At, High percent
}

// rank is a place in a table. Its Number is 0 for a line that has none.
type rank struct {
	Number int
	Shared bool
	// Medal marks one of the first three places, held alone by a bot that has played.
	Medal bool
}

// rankOf returns the place of one of the rows.
func rankOf(rows []leaderboard.Row, i int) rank {
	n := rows[i].Rank
	same := func(row leaderboard.Row) bool { return row.Rank == n }
	shared := slices.ContainsFunc(rows[:i], same) || slices.ContainsFunc(rows[i+1:], same)
	return rank{n, shared, n <= 3 && !shared && rows[i].Rated()}
}

type crossRow struct {
	*leaderboard.Row
	// Number labels the row and its column.
	Number int
	Href   string
	Cells  []crossCell
}

type crossCell struct {
	score
	Opponent, Href string
	Self           bool
}

type pageLink struct {
	Text, Href string
	Current    bool
}

func pageCount(s *leaderboard.Standings) int64 { return int64(max(len(s.Rows)-1, 0)/rowsPerPage + 1) }

// pageOf returns the range of rows on a page of the standings. Page 0 is the first too.
func pageOf(s *leaderboard.Standings, page int64) (first, end int, err error) {
	if page > pageCount(s) {
		return 0, 0, missing("Go back to the first page.", "The standings have no page %d", page)
	}
	first = int(max(page, 1)-1) * rowsPerPage
	return first, min(first+rowsPerPage, len(s.Rows)), nil
}

func newStandingsView(s *leaderboard.Standings, page int64, to standingsLinks) (*standingsView, error) {
	first, end, err := pageOf(s, page)
	if err != nil {
		return nil, err
	}
	shown, pages := s.Rows[first:end], pageCount(s)
	scale := eloScale(shown)
	t := &standingsView{Notes: s.Notes, Bots: len(s.Rows), Mean: scale.position(rating.Mean)}
	for i := range shown {
		t.Rows = append(t.Rows, newStandingsRow(s.Rows, first+i, scale, to))
	}
	if s.Matches > s.Void && len(shown) > 1 && len(shown[0].Seats) > 1 {
		t.Cross = crosstable(s, first, first+min(len(shown), maxCrosstable), to)
	}
	for n := int64(1); n <= pages && pages > 1; n++ {
		t.Pages = append(t.Pages, pageLink{count((n-1)*rowsPerPage+1) + "–" + count(min(n*rowsPerPage, int64(t.Bots))), to.page(n), n == max(page, 1)})
	}
	return t, nil
}

// eloScale spans the mean and the intervals of the bots that have a rating.
func eloScale(rows []leaderboard.Row) scale {
	s := scale{rating.Mean - 10, rating.Mean + 10}
	for _, row := range rows {
		if row.Rated() {
			s = scale{min(s.low, row.EloLow), max(s.high, row.EloHigh)}
		}
	}
	return s
}

func newStandingsRow(rows []leaderboard.Row, i int, s scale, to standingsLinks) standingsRow {
	row := &rows[i]
	r := standingsRow{Row: row, Place: rankOf(rows, i), Href: to.row(i, "", ""), Low: s.position(row.EloLow), At: s.position(row.Elo), High: s.position(row.EloHigh)}
	if row.OpenAbove() {
		r.High = 100
	}
	if row.OpenBelow() {
		r.Low = 0
	}
	if row.Losses > 0 {
		r.LossesHref = to.row(i, "loss", "")
	}
	if faults(row) > 0 {
		r.FaultsHref = to.row(i, "", "any")
	}
	return r
}

func faults(row *leaderboard.Row) int64 {
	return row.Timeouts + row.Crashes + row.Invalid + row.NoShows
}

func crosstable(s *leaderboard.Standings, first, end int, to standingsLinks) (rows []crossRow) {
	for i := first; i < end; i++ {
		row := crossRow{Row: &s.Rows[i], Number: i + 1, Href: to.row(i, "", "")}
		for j := first; j < end; j++ {
			cell := crossCell{score: recordScore(s.Cross[i][j]), Opponent: s.Rows[j].Name, Self: i == j}
			if cell.Played() > 0 {
				cell.Href = to.pair(i, j)
			}
			row.Cells = append(row.Cells, cell)
		}
		rows = append(rows, row)
	}
	return rows
}

// score is a record with the points that it earned.
type score leaderboard.SeatRecord

// recordScore scores results against one opponent.
func recordScore(r leaderboard.Record) score {
	return score{Record: r, Points: float64(r.Wins) + float64(r.Draws)/2}
}

// Played returns the number of results.
func (s score) Played() int64 { return s.Wins + s.Draws + s.Losses }

func (s score) of(part float64) percent { return percent(100 * part / float64(max(s.Played(), 1))) }

// Share returns the share of the possible points.
func (s score) Share() percent { return s.of(s.Points) }

// Won returns the share of wins.
func (s score) Won() percent { return s.of(float64(s.Wins)) }

// NotLost returns the share of wins and draws.
func (s score) NotLost() percent { return s.of(float64(s.Wins + s.Draws)) }

// Heat grades the share from 0, for no points, to 6.
func (s score) Heat() int { return int(math.Round(float64(s.Share()) * 6 / 100)) }
