// Embed runs a tournament of its own game, between its own bots.
package main

import (
	"context"
	"log"
	"os"
	"os/signal"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/report"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	standings, err := runner.Run(ctx, config.Tournament{
		Name:   "nim",
		Seed:   new(int64(1)),
		Game:   config.Game{Rules: Nim},
		Format: format.Config{Games: 200},
		Bots: []config.Bot{
			{Name: "timid", Go: rules.BotFunc(func(_ *View, a *Action) { a.Take = 1 })},
			{Name: "clever", Go: rules.BotFunc(func(v *View, a *Action) { a.Take = v.Pile % 4 })},
		},
	}, runner.Options{Database: "nim.db"})
	if err != nil {
		return err
	}
	return report.Standings(os.Stdout, standings, report.Table)
}
