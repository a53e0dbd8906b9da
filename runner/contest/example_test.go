package contest_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules/tron"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/contest"
	"github.com/botarena/botarena/runner/format"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A contest needs no site to run, but its entrants need one: see package web.
func ExampleStart() {
	dir := must(os.MkdirTemp("", "contest"))
	defer os.RemoveAll(dir)
	ctx, stop := context.WithCancel(context.Background())
	database := filepath.Join(dir, "botarena.db")
	ledger := must(leaderboard.Open(ctx, database))
	defer ledger.Close()

	cup := must(contest.Start(ctx, config.Tournament{
		Name: "cup", Game: config.Game{Rules: tron.Game, Players: 2}, Format: format.Config{Kind: "ladder"}, Contest: &config.Contest{},
	}, contest.Options{Options: runner.Options{Database: database}, Ledger: ledger, URL: "https://example.org/arena/"}))
	for _, team := range must(cup.ImportRoster(ctx, strings.NewReader("Team\nAda\nBea\n"))).Tokens {
		fmt.Println(team.Name, "has a token")
	}
	stop()
	fmt.Println(cup.Wait())
	// Output:
	// Ada has a token
	// Bea has a token
	// context canceled
}
