package format

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/botarena/botarena/rules"
)

// fewestRematches tries every way to seat the bots that are free. It counts the tables with a rematch.
func fewestRematches(d swissPairer, table, free []int) int {
	if len(table) == d.seats {
		return rematches(d, [][]int{table}) + fewestRematches(d, nil, free)
	}
	if len(free) == 0 {
		return 0
	}
	fewest := d.size
	for i, bot := range free {
		if i == 0 && len(table) == 0 || len(table) > 0 && bot > table[len(table)-1] {
			fewest = min(fewest, fewestRematches(d, append(slices.Clip(table), bot), slices.Concat(free[:i], free[i+1:])))
		}
	}
	return fewest
}

func rematches(d swissPairer, tables [][]int) (count int) {
	for _, table := range tables {
		if slices.ContainsFunc(table, func(bot int) bool { return d.meetings(bot, table) > 0 }) {
			count++
		}
	}
	return count
}

// anyPairer has a history that is harder to pair than a real tournament's.
func anyPairer(t *rapid.T, seats int) swissPairer {
	size, density := rapid.IntRange(seats, 11).Draw(t, "size"), rapid.IntRange(0, 180/seats).Draw(t, "density")
	random := rules.NewRand(rapid.Uint64().Draw(t, "seed"))
	met, byes := map[[2]int]int64{}, make([]int, size)
	for a := range size {
		byes[a] = random.IntN(2)
		for b := range a {
			if random.IntN(100) < density {
				met[[2]int{a, b}], met[[2]int{b, a}] = 1, 1
			}
		}
	}
	return swissPairer{
		size: size, seats: seats, points: func(bot int) int64 { return int64(-bot / 4) },
		byes: func(bot int) int { return byes[bot] }, met: func(a, b int) int64 { return met[[2]int{a, b}] },
	}
}

func without(size int, bots ...int) (others []int) {
	for bot := range size {
		if !slices.Contains(bots, bot) {
			others = append(others, bot)
		}
	}
	return others
}

func checkPairing(t *rapid.T, d swissPairer) (tables [][]int, byes []int) {
	tables, byes = d.pair()
	seated := slices.Concat(tables...)
	if !slices.Equal(slices.Sorted(slices.Values(seated)), without(d.size, byes...)) || len(tables) != d.size/d.seats || len(byes) != d.size%d.seats {
		t.Fatalf("tables %v and byes %v", tables, byes)
	}
	for _, bye := range byes {
		if slices.ContainsFunc(seated, func(bot int) bool { return d.byes(bot) < d.byes(bye) }) {
			t.Fatalf("%d has another bye out of turn", bye)
		}
	}
	return tables, byes
}

func TestDuelsHaveAsFewRematchesAsBruteForceFinds(t *testing.T) {
	for range 4 {
		rapid.Check(t, func(t *rapid.T) {
			d := anyPairer(t, 2)
			tables, byes := checkPairing(t, d)
			want := fewestRematches(d, nil, without(d.size, byes...))
			for bot := range d.size {
				if len(byes) > 0 && d.byes(bot) == d.byes(byes[0]) {
					want = min(want, fewestRematches(d, nil, without(d.size, bot)))
				}
			}
			if got := rematches(d, tables); got != want {
				t.Fatalf("%v has %d rematches, want %d", tables, got, want)
			}
		})
	}
}

func TestLargerTablesHaveNoRematchIfBruteForceFindsNone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := anyPairer(t, rapid.IntRange(3, 4).Draw(t, "seats"))
		tables, byes := checkPairing(t, d)
		if rematches(d, tables) > 0 && fewestRematches(d, nil, without(d.size, byes...)) == 0 {
			t.Fatalf("%v has a rematch", tables)
		}
	})
}
