package sprt_test

import (
	"fmt"

	"github.com/botarena/botarena/leaderboard/sprt"
)

func Example() {
	test := sprt.New(sprt.Bounds{Model: sprt.Logistic, Elo0: 0, Elo1: 20, Alpha: 0.05, Beta: 0.05}, 10_000)
	halfPoints, pairs := []int{4, 2, 0, 2, 4}, 0
	for ; test.Verdict() == ""; pairs++ {
		test.Add(halfPoints[pairs%len(halfPoints)], 0)
	}
	fmt.Println(test.Verdict(), "after", pairs, "pairs")
	// Output:
	// accepted after 181 pairs
}
