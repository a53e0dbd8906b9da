package rating

// Totals sums matches into the pairs that [Fit] takes, with A in the earlier seat. The
// zero value is empty.
type Totals struct {
	Pairs []Pair
	index map[uint64]int
}

// Pair returns the total of a against b, to add to. It is valid until the next call.
func (t *Totals) Pair(a, b int) *Pair {
	key := uint64(a)<<32 | uint64(b)
	i, known := t.index[key]
	if !known {
		if t.index == nil {
			t.index = map[uint64]int{}
		}
		i, t.index[key] = len(t.Pairs), len(t.Pairs)
		t.Pairs = append(t.Pairs, Pair{A: a, B: b})
	}
	return &t.Pairs[i]
}

// Add counts a match, given the bot and the rank of each seat. Equal ranks are draws.
// Repeat says that it was identical to an earlier one.
func (t *Totals) Add(bots, ranks []int, repeat bool) {
	for second := range bots {
		for first := range second {
			pair := t.Pair(bots[first], bots[second])
			switch {
			case ranks[first] < ranks[second]:
				pair.Wins++
			case ranks[first] > ranks[second]:
				pair.Losses++
			default:
				pair.Draws++
			}
			if repeat {
				pair.Repeats++
			}
		}
	}
}
