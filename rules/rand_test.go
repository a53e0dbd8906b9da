package rules_test

import (
	"testing"

	"github.com/botarena/botarena/rules"
)

// Every stored replay depends on these numbers.
func TestRandIsFrozen(t *testing.T) {
	r := rules.NewRand(2026)
	wantSlice(t, "Uint64", []uint64{r.Uint64(), r.Uint64()}, 2459165182688001436, 2740085053390983589)
	wantSlice(t, "IntN", []int{r.IntN(1), r.IntN(6), r.IntN(1000), r.IntN(1 << 30)}, 0, 0, 434, 377721138)
	items := []int{0, 1, 2, 3, 4, 5, 6, 7}
	rules.Shuffle(r, items)
	wantSlice(t, "Shuffle", items, 2, 0, 3, 5, 7, 4, 6, 1)
}

func TestACopyOfRandDrawsTheSame(t *testing.T) {
	r := rules.NewRand(1)
	r.Uint64()
	twin := *r
	for draw := range 500 {
		if r.Uint64() != twin.Uint64() {
			t.Fatalf("they part at draw %d", draw)
		}
	}
}

func TestShuffleIsEven(t *testing.T) {
	r, counts := rules.NewRand(1), map[[3]int]int{}
	for range 60_000 {
		items := [3]int{0, 1, 2}
		rules.Shuffle(r, items[:])
		counts[items]++
	}
	for order, count := range counts {
		if count < 9600 || count > 10_400 {
			t.Errorf("%v came %d times in 60,000", order, count)
		}
	}
}
