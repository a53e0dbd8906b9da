package leaderboard_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/botarena/botarena/leaderboard"
)

// Here must and check stop at any error.
func Example() {
	ctx, folder := context.Background(), must(os.MkdirTemp("", "example"))
	defer os.RemoveAll(folder)
	ledger := must(leaderboard.Open(ctx, filepath.Join(folder, "botarena.db")))
	defer ledger.Close()

	cup := &leaderboard.Tournament{
		Name: "cup", Pool: leaderboard.Pool{Game: "tron", Players: 2},
		Entrants: []leaderboard.Entrant{{Name: "ida"}, {Name: "max"}},
	}
	check(ledger.Create(ctx, cup))
	recorder := must(ledger.Recorder(ctx, cup))
	match := leaderboard.Match{Number: 1, Seats: []leaderboard.Seat{{Entrant: 0, Rank: 2}, {Entrant: 1, Rank: 1}}}
	// A match that is stored twice counts once.
	check(recorder.Commit(ctx, []leaderboard.Match{match, match}))

	for _, row := range must(ledger.Standings(ctx, cup)).Rows {
		fmt.Println(row.Rank, row.Name, "won", row.Wins, "of", row.Played)
	}
	// Output:
	// 1 max won 1 of 1
	// 2 ida won 0 of 1
}
