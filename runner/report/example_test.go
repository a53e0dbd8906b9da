package report_test

import (
	"log"
	"os"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/report"
)

func ExampleStandings() {
	standings := &leaderboard.Standings{Name: "cup", Run: 1, Matches: 20, Moves: 900, Finished: true, Rows: []leaderboard.Row{
		{Rank: 1, Name: "max", Group: 1, Elo: 1570, EloLow: 1495, EloHigh: 1650, Played: 20, Wins: 13, Draws: 2, Losses: 5, Points: 14},
		{Rank: 2, Name: "ida", Group: 1, Elo: 1430, EloLow: 1350, EloHigh: 1505, Played: 20, Wins: 5, Draws: 2, Losses: 13, Points: 6},
	}}
	if err := report.Standings(os.Stdout, standings, report.Table); err != nil {
		log.Fatal(err)
	}
	// Output:
	// cup, run 1: 20 matches, 900 moves
	//
	// Rank  Bot   Elo  95% interval  Played  Won  Drawn  Lost  Points  Faults
	//    1  max  1570  1495 to 1650      20   13      2     5      14  none
	//    2  ida  1430  1350 to 1505      20    5      2    13       6  none
}
