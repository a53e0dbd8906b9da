package pairing_test

import (
	"fmt"

	"github.com/botarena/botarena/leaderboard/pairing"
	"github.com/botarena/botarena/leaderboard/rating"
)

func Example() {
	// Bot 0 is clearly the best, but little separates the other two.
	fit := rating.Fit(3, []rating.Pair{
		{A: 0, B: 1, Wins: 80, Losses: 20},
		{A: 1, B: 2, Wins: 51, Losses: 49},
	}, rating.Options{})
	outlook := pairing.New(fit, pairing.Ranking)
	fmt.Println("leader:", outlook.Leader())
	fmt.Println("next:", outlook.Tables(pairing.Request{Tables: 1, Seats: 2, Matches: 2}))
	// Output:
	// leader: 0
	// next: [[1 2]]
}
