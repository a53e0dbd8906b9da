// Package traits splits a bot's results by what its matches differed in, and finds the differences
// that chance does not explain. docs/weaknesses.md gives the method.
package traits

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/leaderboard/rating"
)

const (
	// falseAlarms is the most tournaments, as a share, in which any row of any bot stands out by chance.
	falseAlarms = 0.05
	// eloSlack is how far a score may be from what two ratings predict, since they are only a model.
	eloSlack = 0.05
	// A metric with more than maxValues values is split into so many ranges.
	maxValues, ranges = 8, 4
)

// The notes on a [Row].
const (
	Weaker    = "weaker"
	stronger  = "stronger"
	MoreOften = "more often"
	lessOften = "less often"
)

// Split is a bot's results by one trait.
type Split struct {
	Trait string
	Rows  []Row
}

// Row is the matches in which a trait had one value.
type Row struct {
	// Value goes after the trait in [leaderboard.Filter.Where].
	Value   string
	Matches int64
	leaderboard.Record
	// Share is that of the points, with its 95% interval. Expected is what the bot takes from the same
	// opponents in all its matches. For a cause they are shares of the matches not won, the bot's and its opponents'.
	Share, Low, High, Expected float64
	// Note is empty unless chance does not explain the difference.
	Note string

	z float64
}

// Sentence says what a row that has a note shows.
func (r Row) Sentence(trait string) string {
	switch trait {
	case leaderboard.TraitCause:
		return fmt.Sprintf("The cause is %s in %.0f%% of the matches that it does not win, against %.0f%% for its opponents.", r.Value, 100*r.Share, 100*r.Expected)
	case leaderboard.TraitOpponent:
		return fmt.Sprintf("It is %s against %s than their ratings predict: %.0f%% of the points, not %.0f%%.", r.Note, r.Value, 100*r.Share, 100*r.Expected)
	}
	return fmt.Sprintf("It is %s where %s is %s: %.0f%% of the points, where %.0f%% is usual against those opponents.", r.Note, trait, r.Value, 100*r.Share, 100*r.Expected)
}

// Splits returns an entrant's results by each trait that it has.
func (s *Sample) Splits(entrant int) []Split {
	if s.places[int32(entrant)] == nil {
		return nil
	}
	places := *s.places[int32(entrant)]
	results := s.results(places)
	var splits []Split
	for _, key := range s.tournament.Pool.Variants.Keys() {
		splits = append(splits, s.byOption(key, places, results))
	}
	splits = append(splits, s.bySeat(places, results), s.byOpponent(places), s.byCause(places))
	metrics := s.metrics[int32(entrant)]
	for _, name := range slices.Sorted(maps.Keys(metrics)) {
		if s.tournament.IsMetric(name) {
			splits = append(splits, byMetric(name, *metrics[name], results))
		}
	}
	for i := range splits {
		splits[i].Rows = slices.DeleteFunc(splits[i].Rows, func(r Row) bool { return r.Matches == 0 })
	}
	splits = slices.DeleteFunc(splits, func(split Split) bool { return len(split.Rows) == 0 })
	note(splits, max(len(s.elo), 1))
	return splits
}

// note marks the rows that stand out, sharing the false alarms among all rows of all bots.
func note(splits []Split, bots int) {
	tests := 0
	for _, split := range splits {
		tests += len(split.Rows) * bots
	}
	limit := math.Sqrt2 * math.Erfcinv(falseAlarms/float64(tests))
	for _, split := range splits {
		below, above := Weaker, stronger
		if split.Trait == leaderboard.TraitCause {
			below, above = lessOften, MoreOften
		}
		for i := range split.Rows {
			if row := &split.Rows[i]; row.z < -limit {
				row.Note = below
			} else if row.z > limit {
				row.Note = above
			}
		}
	}
}

// results measures each place against what the bot takes from the same opponents in all its places.
func (s *Sample) results(places []place) []observation {
	type opponent struct{ count, points, squares float64 }
	met := make([]opponent, len(s.tournament.Entrants))
	// each visits a place's opponents, and returns their number. A bot that meets itself is one.
	each := func(p place, visit func(o *opponent, points float64)) float64 {
		all, own := s.table(p)
		for i, other := range all {
			if int32(i) == p.seat {
				continue
			}
			// A ladder may have taken the entrant since the tournament was read.
			for int(other.entrant) >= len(met) {
				met = append(met, opponent{})
			}
			visit(&met[other.entrant], against(own, other))
		}
		return float64(max(len(all)-1, 1))
	}
	for _, p := range places {
		each(p, func(o *opponent, points float64) { o.count, o.points = o.count+1, o.points+points })
	}
	results := make([]observation, len(places))
	for i, p := range places {
		r := &results[i]
		opponents := each(p, func(o *opponent, points float64) {
			r.value, r.residual = r.value+points, r.residual+points-o.points/o.count
		})
		all, _ := s.table(p)
		r.value, r.residual, r.best = r.value/opponents, r.residual/opponents, float32(againstBest(all, p.seat))
		r.rotation, r.repeat = s.matches[p.match].rotation, s.matches[p.match].repeat
		each(p, func(o *opponent, _ float64) { o.squares += r.residual * r.residual })
	}
	for i, p := range places {
		variance := 0.0
		opponents := each(p, func(o *opponent, _ float64) { variance += o.squares / max(o.count-1, 1) })
		results[i].variance = variance / opponents
	}
	return results
}

func (c *contrast) split(trait string, values []string) Split {
	split := Split{Trait: trait}
	for group, value := range values {
		row := c.row(group)
		row.Value = value
		split.Rows = append(split.Rows, row)
	}
	return split
}

func (s *Sample) byOption(key string, places []place, results []observation) Split {
	variants := s.tournament.Pool.Variants
	items, groups := variants.Items(key), make([]int, len(variants))
	for i, variant := range variants {
		groups[i] = slices.Index(items, variant.Choices[key])
	}
	c := newContrast(len(items))
	for i, p := range places {
		c.add(groups[s.matches[p.match].variant], &results[i])
	}
	return c.split(key, items)
}

func (s *Sample) bySeat(places []place, results []observation) Split {
	seats := make([]string, s.tournament.Pool.Players)
	for i := range seats {
		seats[i] = strconv.Itoa(i)
	}
	c := newContrast(len(seats))
	for i, p := range places {
		c.add(int(p.seat), &results[i])
	}
	return c.split(leaderboard.TraitSeat, seats)
}

func byMetric(name string, readings []reading, results []observation) Split {
	values := make([]float64, len(readings))
	for i, r := range readings {
		values[i] = r.value
	}
	slices.Sort(values)
	// tops has the highest value of each group.
	var tops []float64
	for i := range ranges {
		tops = append(tops, values[max((i+1)*len(values)/ranges-1, 0)])
	}
	tops, values = slices.Compact(tops), slices.Compact(values)
	if len(values) <= maxValues {
		tops = values
	}
	var labels []string
	for first, group := 0, 0; group < len(tops); group++ {
		last, _ := slices.BinarySearch(values, tops[group])
		label := number(values[first])
		if last > first {
			label += ".." + number(values[last])
		}
		labels, first = append(labels, label), last+1
	}
	c := newContrast(len(tops))
	for _, r := range readings {
		group, _ := slices.BinarySearch(tops, r.value)
		c.add(group, &results[r.place])
	}
	return c.split(name, labels)
}

func number(value float64) string {
	if size := math.Abs(value); size >= 1e-4 && size < 1e15 {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}

// byOpponent measures the results against each opponent by what the two ratings predict.
func (s *Sample) byOpponent(places []place) Split {
	_, bot := s.table(places[0])
	elo, rated := s.elo[bot.entrant]
	met := make([]bool, len(s.tournament.Entrants))
	var opponents []int32
	for _, p := range places {
		all, _ := s.table(p)
		for _, other := range all {
			if int(other.entrant) >= len(met) || met[other.entrant] {
				continue
			}
			met[other.entrant] = true
			if _, alsoRated := s.elo[other.entrant]; rated && alsoRated && other.entrant != bot.entrant {
				opponents = append(opponents, other.entrant)
			}
		}
	}
	slices.SortFunc(opponents, func(a, b int32) int { return cmp.Or(cmp.Compare(s.elo[b], s.elo[a]), cmp.Compare(a, b)) })
	groups, expected := slices.Repeat([]int{-1}, len(s.tournament.Entrants)), make([]float64, len(opponents))
	for group, entrant := range opponents {
		groups[entrant], expected[group] = group, rating.Expected(elo-s.elo[entrant])
	}
	c := newContrast(len(opponents))
	for _, p := range places {
		all, own := s.table(p)
		for _, other := range all {
			if int(other.entrant) < len(groups) && groups[other.entrant] >= 0 {
				m, group, points := &s.matches[p.match], groups[other.entrant], against(own, other)
				c.add(group, &observation{m.rotation, points, points - expected[group], expected[group] * (1 - expected[group]), float32(points), m.repeat})
			}
		}
	}
	c.closeRotation()
	split := Split{Trait: leaderboard.TraitOpponent}
	for group, entrant := range opponents {
		g := &c.groups[group]
		row := g.row()
		row.Value = s.tournament.Entrants[entrant].Name
		row.z = math.Copysign(max(math.Abs(g.excess)-eloSlack*g.distinct, 0), g.excess) / math.Sqrt(max(g.squared, g.variance, 1e-9))
		split.Rows = append(split.Rows, row)
	}
	return split
}

// byCause compares how the bot ends where it does not win with how its opponents do in the same matches.
func (s *Sample) byCause(places []place) Split {
	const own, others = 0, 1
	type ending struct {
		match        int32
		cause, whose int16
	}
	var endings []ending
	counts, records := make([]float64, len(s.causes)), make([]sums, len(s.causes))
	for _, p := range places {
		all, bot := s.table(p)
		for i, seat := range all {
			switch {
			case seat.cause < 0:
				continue
			case int32(i) == p.seat:
				endings = append(endings, ending{p.match, seat.cause, own})
				records[seat.cause].add(&observation{best: float32(againstBest(all, p.seat))})
			case seat.entrant != bot.entrant:
				endings = append(endings, ending{p.match, seat.cause, others})
			default:
				continue
			}
			counts[seat.cause]++
		}
	}
	split := Split{Trait: leaderboard.TraitCause}
	for cause, name := range s.causes {
		c, mean := newContrast(2), counts[cause]/float64(len(endings))
		for i := 0; i < len(endings) && records[cause].count > 0; i++ {
			m := &s.matches[endings[i].match]
			o := observation{rotation: m.rotation, variance: mean * (1 - mean), repeat: m.repeat}
			if int(endings[i].cause) == cause {
				o.value = 1
			}
			o.residual = o.value - mean
			c.add(int(endings[i].whose), &o)
		}
		row := c.row(own)
		row.Value, row.Record, row.Matches, row.Expected = name, records[cause].Record, int64(records[cause].count), c.row(others).Share
		split.Rows = append(split.Rows, row)
	}
	slices.SortFunc(split.Rows, func(a, b Row) int { return cmp.Or(cmp.Compare(b.Matches, a.Matches), cmp.Compare(a.Value, b.Value)) })
	return split
}
