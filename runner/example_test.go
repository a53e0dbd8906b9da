package runner_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/botarena/botarena/rules/tron"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

// A tournament is played once. Running it again only reads its standings.
func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)

	tournament := config.Tournament{
		Name:   "cup",
		Seed:   new(int64(1)),
		Game:   config.Game{Rules: tron.Game},
		Format: format.Config{Games: 10},
		Bots:   []config.Bot{{Builtin: "random"}, {Builtin: "greedy"}},
	}
	options := runner.Options{
		Database: filepath.Join(dir, "cup.db"),
		Notify: func(event runner.Event) {
			if began, ok := event.(runner.Began); ok {
				fmt.Println(began.Tournament.Ref(), "has played", began.Tournament.Played)
			}
		},
	}
	for range 2 {
		standings, err := runner.Run(context.Background(), tournament, options)
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Println(standings.Rows[0].Name, "leads after", standings.Matches)
	}
	// Output:
	// cup@1 has played 0
	// greedy leads after 10
	// cup@1 has played 10
	// greedy leads after 10
}
