package format

import (
	"math/bits"
	"slices"
)

// separateGroups reseeds a knockout, so that bots of one group meet as late as they can.
// The seeds are every group's winner, then every runner-up and so on, each in the order of
// the groups. A bot changes seeds only with one that took the same place, and winners keep theirs.
//
// In the result, each half, quarter and smaller part of the bracket has as many bots of one
// group as of any other, give or take one.
func separateGroups(seeds []int, groups int) []int {
	order := seedOrder(bits.Len(uint(len(seeds) - 1)))
	s := separation{slots: make([][]int, groups), groupAt: slices.Repeat([]int{nobody}, len(order))}
	for group := range s.slots {
		s.slots[group] = make([]int, len(seeds)/groups)
	}
	for slot, seed := range order {
		if seed < len(seeds) {
			s.put(seed%groups, seed/groups, slot)
		}
	}
	for size := len(order) / 2; size > 1; size /= 2 {
		for part := range slices.Chunk(s.groupAt, size) {
			s.balance(part)
		}
	}
	reseeded := make([]int, len(seeds))
	for group, slots := range s.slots {
		for place, slot := range slots {
			reseeded[order[slot]] = seeds[place*groups+group]
		}
	}
	return reseeded
}

// separation assigns the slots of a bracket's first round, counted from the top, to groups.
type separation struct {
	// slots is by group and then by place in the group. groupAt is its inverse.
	slots   [][]int
	groupAt []int
}

func (s *separation) put(group, place, slot int) {
	s.slots[group][place], s.groupAt[slot] = slot, group
}

// balance evens out the groups in one part of groupAt. Parts that were even stay so.
func (s *separation) balance(part []int) {
	for counts := make([]int, len(s.slots)); ; clear(counts) {
		for _, group := range part {
			if group != nobody {
				counts[group]++
			}
		}
		most, fewest := slices.Max(counts), slices.Min(counts)
		if most-fewest < 2 {
			return
		}
		s.share(slices.Index(counts, most), slices.Index(counts, fewest))
	}
}

// share deals two groups' slots out again, so that every part of the bracket gives both as
// many, give or take one. Each slot must differ in group from its neighbour in the bracket,
// and from the other slot of its place. These links form even cycles, so alternating works.
func (s *separation) share(a, b int) {
	both := slices.Concat(s.slots[a], s.slots[b])
	places, neighbour, placeOf := len(s.slots[a]), pairNearest(both), map[int]int{}
	for i, slot := range both {
		placeOf[slot] = i % places
	}
	dealt := make([]bool, places)
	for start := range places {
		for slot := s.slots[a][start]; !dealt[placeOf[slot]]; {
			place := placeOf[slot]
			other := both[place] + both[places+place] - slot
			s.put(a, place, slot)
			s.put(b, place, other)
			dealt[place], slot = true, neighbour[other]
		}
	}
}

// pairNearest pairs an even number of slots, so that in any part of the bracket at most one
// has its partner outside.
func pairNearest(slots []int) map[int]int {
	partner := map[int]int{}
	for round := 1; len(partner) < len(slots); round++ {
		waiting := map[int]int{}
		for _, slot := range slots {
			if _, paired := partner[slot]; paired {
				continue
			}
			if other, found := waiting[slot>>round]; found {
				partner[slot], partner[other] = other, slot
			}
			waiting[slot>>round] = slot
		}
	}
	return partner
}
