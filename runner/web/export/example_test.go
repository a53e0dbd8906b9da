package export_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/rules/tron"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/web/export"
)

func ExampleSite() {
	ctx, dir := context.Background(), must(os.MkdirTemp("", "export"))
	defer os.RemoveAll(dir)
	database := filepath.Join(dir, "botarena.db")
	must(runner.Run(ctx, config.Tournament{
		Name: "duel", Game: config.Game{Rules: tron.Game, Players: 2}, Format: format.Config{Games: 2},
		Bots: []config.Bot{{Builtin: "greedy"}, {Builtin: "random"}},
	}, runner.Options{Database: database}))
	ledger := must(leaderboard.Open(ctx, database))
	defer ledger.Close()

	check(export.Site(ctx, filepath.Join(dir, "site"), export.Options{
		Ledger: ledger, Tournament: must(ledger.Tournament(ctx, "duel")), Games: builtin.Games(),
	}))
	fmt.Println(must(fs.Glob(os.DirFS(dir), "site/replays/*")))
	// Output: [site/replays/1.json site/replays/2.json]
}
