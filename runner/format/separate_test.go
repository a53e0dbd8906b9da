package format

import (
	"math/bits"
	"slices"
	"testing"
)

// meetings counts, for each round, the pairs of one group's bots that would meet in it.
// Bots are numbered as the seeds were before separation.
func meetings(seeds []int, groups int) []int {
	depth := bits.Len(uint(len(seeds) - 1))
	counts, slots := make([]int, depth), make([][]int, groups)
	for slot, seed := range seedOrder(depth) {
		if seed >= len(seeds) {
			continue
		}
		group := seeds[seed] % groups
		for _, other := range slots[group] {
			counts[bits.Len(uint(slot^other))-1]++
		}
		slots[group] = append(slots[group], slot)
	}
	return counts
}

// latestMeetings tries every order, from one seed on, of the bots that took each place.
func latestMeetings(seeds []int, groups, from int) []int {
	if from == len(seeds) {
		return meetings(seeds, groups)
	}
	var best []int
	for other := from; other < (from/groups+1)*groups; other++ {
		seeds[from], seeds[other] = seeds[other], seeds[from]
		if found := latestMeetings(seeds, groups, from+1); best == nil || slices.Compare(found, best) < 0 {
			best = found
		}
		seeds[from], seeds[other] = seeds[other], seeds[from]
	}
	return best
}

func TestAGroupsBotsMeetAsLateAsBruteForceFinds(t *testing.T) {
	for groups, most := range map[int]int{2: 11, 3: 6, 4: 4, 5: 3, 6: 2, 7: 2} {
		for places := 1; places <= most; places++ {
			seeds := without(groups * places)
			got := separateGroups(seeds, groups)
			for seed, bot := range got {
				if bot/groups != seed/groups || seed < groups && bot != seed || slices.Index(got, bot) != seed {
					t.Fatalf("%d groups are seeded %v", groups, got)
				}
			}
			if got, want := meetings(got, groups), latestMeetings(seeds, groups, groups); !slices.Equal(got, want) {
				t.Errorf("%d from each of %d groups meet %v times by round, want %v", places, groups, got, want)
			}
		}
	}
}

func TestAWinnerMeetsItsRunnerUpOnlyInTheFinalOfALargeBracket(t *testing.T) {
	const groups = 999
	if got := meetings(separateGroups(without(2*groups), groups), groups); got[len(got)-1] != groups {
		t.Errorf("meetings by round: %v", got)
	}
}
