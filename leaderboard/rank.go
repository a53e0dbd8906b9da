package leaderboard

import (
	"cmp"
	"math"
	"slices"

	"github.com/botarena/botarena/leaderboard/rating"
)

// Rate completes standings whose Rows hold only counts. It fits their Elo around a mean,
// ranks them, and fills in Cross and Notes. The pairs number the bots as Rows does at first.
func (s *Standings) Rate(pairs []rating.Pair, options rating.Options, mean float64) {
	parts := 10.0
	if options.Plain {
		parts = 1000
	}
	shown := func(elo float64) float64 { return round(elo-rating.Mean+mean, parts) }
	fit := fitRows(s.Rows, pairs, options)
	s.Cross = make([]map[int]Record, len(s.Rows))
	for i, r := range fit.Bots {
		row := &s.Rows[i]
		row.Elo, row.EloLow, row.EloHigh = shown(r.Elo), shown(r.Low), shown(r.High)
		row.Unbeaten, row.Winless, row.Group = r.Unbeaten, r.Winless, r.Group
		row.Points = round(row.Points, 100)
	}
	place := s.sortRows(byElo)
	s.setRanks()
	for _, p := range pairs {
		s.addCross(place[p.A], place[p.B], Record{p.Wins, p.Draws, p.Losses})
		s.addCross(place[p.B], place[p.A], Record{p.Losses, p.Draws, p.Wins})
	}
	s.Notes = s.notes(fit, options.Seats, distinctShare(pairs))
}

// byElo orders the highest Elo first, and unrated lines last.
func byElo(a, b *Row) int {
	return cmp.Or(trueFirst(a.Rated(), b.Rated()), cmp.Compare(b.Elo, a.Elo), cmp.Compare(a.Name, b.Name))
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func (s *Standings) hasBots() bool {
	return slices.ContainsFunc(s.Rows, func(r Row) bool { return !r.Person })
}

// setRanks numbers the sorted rows. A person among bots takes no number, so as to move no bot's.
func (s *Standings) setRanks() {
	var previous *Row
	count, hasBots := 0, s.hasBots()
	for i := range s.Rows {
		row := &s.Rows[i]
		if !row.Rated() || row.Person && hasBots {
			continue
		}
		count++
		row.Rank = count
		if previous != nil && previous.Elo == row.Elo {
			row.Rank = previous.Rank
		}
		previous = row
	}
}

func (s *Standings) addCross(row, against int, record Record) {
	record.add(s.Cross[row][against])
	if record.played() > 0 {
		s.Cross[row][against] = record
	}
}

// sortRows sorts Rows, and Cross with them. It returns the new index of each row.
func (s *Standings) sortRows(compare func(a, b *Row) int) (place []int) {
	order, place := make([]int, len(s.Rows)), make([]int, len(s.Rows))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return compare(&s.Rows[a], &s.Rows[b]) })
	for to, from := range order {
		place[from] = to
	}
	rows, cross := make([]Row, len(order)), make([]map[int]Record, len(order))
	for to, from := range order {
		rows[to], cross[to] = s.Rows[from], make(map[int]Record, len(s.Cross[from]))
		for against, record := range s.Cross[from] {
			cross[to][place[against]] = record
		}
	}
	s.Rows, s.Cross = rows, cross
	return place
}

// distinctShare returns the share of all results that were not repeats.
func distinctShare(pairs []rating.Pair) float64 {
	// Whole numbers add up the same in any order.
	var played, repeats int64
	for _, p := range pairs {
		played += p.Wins + p.Draws + p.Losses
		repeats += int64(p.Repeats + 0.5)
	}
	return 1 - float64(repeats)/float64(max(played, 1))
}

// round rounds to so many parts of one. Adding zero turns a negative zero into a plain one.
func round(x, parts float64) float64 { return math.Round(x*parts)/parts + 0 }
