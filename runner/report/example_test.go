package report_test

import (
	"log"
	"os"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/leaderboard/rating"
	"github.com/botarena/botarena/runner/report"
)

func ExampleCrosstable() {
	standings := &leaderboard.Standings{Rows: []leaderboard.Row{{Name: "ida"}, {Name: "max"}}}
	standings.Rate([]rating.Pair{{A: 0, B: 1, Wins: 5, Draws: 2, Losses: 13}}, rating.Options{}, rating.Mean)
	if err := report.Crosstable(os.Stdout, standings); err != nil {
		log.Fatal(err)
	}
	// Output:
	// Won-drawn-lost against       1       2
	// 1  max                          ·  13-2-5
	// 2  ida                     5-2-13       ·
}
