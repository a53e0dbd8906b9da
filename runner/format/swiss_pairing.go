package format

import (
	"cmp"
	"slices"
)

// searchSteps bounds the search for tables of more than two without a rematch, which can
// take exponential time.
const searchSteps = 1_000_000

// swissPairer pairs one Swiss round. Bots are given by their index in the ranking.
type swissPairer struct {
	size, seats int
	points      func(bot int) int64
	byes        func(bot int) int
	met         func(a, b int) int64
}

func (d swissPairer) pair() (tables [][]int, byes []int) {
	bots := make([]int, d.size)
	for i := range bots {
		bots[i] = d.size - 1 - i
	}
	// Byes go to those who have had fewest, from the bottom up.
	slices.SortStableFunc(bots, func(a, b int) int { return cmp.Compare(d.byes(a), d.byes(b)) })
	byes, playing := bots[:d.size%d.seats], bots[d.size%d.seats:]
	slices.Sort(playing)
	if d.seats == 2 {
		return d.duels(playing, byes)
	}
	steps := searchSteps
	if tables, ok := d.search(nil, nil, playing, 0, &steps); ok {
		return tables, byes
	}
	return d.leastMet(playing), byes
}

// duels pairs from the top down, and then repairs that into a maximum matching of the bots
// that have not met, which leaves as few rematches as there can be. A bye is a pairing with
// one more vertex, which only those with the fewest byes have not met.
func (d swissPairer) duels(playing, byes []int) (tables [][]int, finalByes []int) {
	m := newMatching(d.size+len(byes), func(a, b int) bool {
		if max(a, b) == d.size {
			return d.byes(min(a, b)) == d.byes(byes[0])
		}
		return d.met(a, b) == 0
	})
	for _, bot := range byes {
		m.join(bot, d.size)
	}
	for len(playing) > 1 {
		if i := d.opponent(playing); i > 0 {
			m.join(playing[0], playing[i])
			playing = slices.Delete(playing, i, i+1)
		}
		playing = playing[1:]
	}
	m.maximise()
	var left []int
	for bot, mate := range m.mate[:d.size] {
		switch {
		case mate == unmatched:
			left = append(left, bot)
		case mate == d.size:
			finalByes = []int{bot}
		case mate > bot:
			tables = append(tables, []int{bot, mate})
		}
	}
	return append(tables, d.leastMet(left)...), finalByes
}

// opponent returns the index of a new opponent for the first bot, or 0. Among bots on the
// same points, the top half meets the bottom half.
func (d swissPairer) opponent(bots []int) int {
	level := 1
	for level < len(bots) && d.points(bots[level]) == d.points(bots[0]) {
		level++
	}
	for step := 1; step < len(bots); step++ {
		i := step
		if step < level {
			i = 1 + (level/2+step-2)%(level-1)
		}
		if d.met(bots[0], bots[i]) == 0 {
			return i
		}
	}
	return 0
}

func (d swissPairer) meetings(bot int, table []int) (count int64) {
	for _, other := range table {
		count += d.met(bot, other)
	}
	return count
}

// search completes a table from free[from:], and then seats all others, with no rematch.
// It tries the nearest in rank first.
func (d swissPairer) search(tables [][]int, table, free []int, from int, steps *int) ([][]int, bool) {
	if len(table) == d.seats {
		tables, table, from = append(tables, table), nil, 0
	}
	if len(free) == 0 {
		return tables, true
	}
	for i := from; i < len(free) && *steps > 0 && (i == 0 || len(table) > 0); i++ {
		*steps--
		if d.meetings(free[i], table) > 0 {
			continue
		}
		*steps -= len(free) / 64
		if found, ok := d.search(tables, append(slices.Clip(table), free[i]), slices.Concat(free[:i], free[i+1:]), i, steps); ok {
			return found, true
		}
	}
	return nil, false
}

// leastMet fills each table in turn with the highest bots that have met it least.
func (d swissPairer) leastMet(free []int) (tables [][]int) {
	for len(free) > 0 {
		var table []int
		for range d.seats {
			best, least := 0, d.meetings(free[0], table)
			for i := 1; i < len(free) && least > 0; i++ {
				if count := d.meetings(free[i], table); count < least {
					best, least = i, count
				}
			}
			table = append(table, free[best])
			free = slices.Delete(free, best, best+1)
		}
		tables = append(tables, table)
	}
	return tables
}
