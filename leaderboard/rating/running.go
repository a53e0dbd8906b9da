package rating

import "cmp"

// kFactor is the most that one match can move a running Elo.
const kFactor = 32

// Changes returns what one match does to each seat's running Elo. Equal ranks are draws.
// Each seat plays every other for an equal part of K = 32, and the changes sum to zero.
func Changes(elo []float64, ranks []int) []float64 {
	changes := make([]float64, len(elo))
	for a := range elo {
		for b := range a {
			score := float64(1+cmp.Compare(ranks[b], ranks[a])) / 2
			change := kFactor * (score - Expected(elo[a]-elo[b])) / float64(len(elo)-1)
			changes[a] += change
			changes[b] -= change
		}
	}
	return changes
}
