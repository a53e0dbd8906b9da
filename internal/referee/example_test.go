//go:build unix

package referee_test

import (
	"context"
	"fmt"
	"time"

	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/referee"
)

func Example() {
	pool := process.NewPool(0)
	defer pool.Close()
	result, err := referee.Play(context.Background(), pool, referee.Match{
		// A real referee would run the commands that it is given after -p1 and -p2.
		Referee: process.Program{Command: []string{"sh", "-c", "echo 3; echo 10"}},
		Bots:    []referee.Bot{{Name: "old", Command: []string{"./old"}}, {Name: "new", Command: []string{"./new"}}},
		Limit:   time.Minute,
	})
	if err != nil {
		panic(err)
	}
	fmt.Printf("%+v\n", result.Standings)
	// Output: [{Rank:2 Score:3} {Rank:1 Score:10}]
}
