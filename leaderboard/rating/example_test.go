package rating_test

import (
	"fmt"

	"github.com/botarena/botarena/leaderboard/rating"
)

func ExampleFit() {
	fit := rating.Fit(3, []rating.Pair{
		{A: 0, B: 1, Wins: 120, Draws: 20, Losses: 60},
		{A: 1, B: 2, Wins: 150, Losses: 50},
	}, rating.Options{})
	for _, bot := range fit.Bots {
		fmt.Printf("%.0f, from %.0f to %.0f\n", bot.Elo, bot.Low, bot.High)
	}
	// Output:
	// 1634, from 1596 to 1671
	// 1528, from 1503 to 1552
	// 1339, from 1297 to 1380
}
