// Embed is a program built on botarena. It plays a tournament of its own game between its
// own bots, and mounts the site under /arena/, where people can watch and play that game.
package main

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/report"
	"github.com/botarena/botarena/runner/room"
	"github.com/botarena/botarena/runner/web"
)

const database = "nim.db"

//go:embed nim.js
var drawing string

func main() {
	address := flag.String("listen", runner.DefaultListen, "the `address` of the server")
	flag.Parse()
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err = serve(ctx, listener, os.Stdout)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

// serve plays the tournament, and keeps the site open until ctx ends.
func serve(ctx context.Context, listener net.Listener, out io.Writer) error {
	ledger, err := leaderboard.Open(ctx, database)
	if err != nil {
		return err
	}
	defer ledger.Close()

	url := "http://" + listener.Addr().String() + "/arena/"
	site, err := web.New(web.Options{
		Options:  room.Options{Games: []rules.Ruleset{Nim}, URL: url},
		Ledger:   ledger,
		Drawings: map[string]string{Nim.Name: drawing},
	})
	if err != nil {
		return err
	}
	defer site.Stop()

	routes := http.NewServeMux()
	routes.Handle("/arena/", http.StripPrefix("/arena", site))
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	fmt.Fprintln(out, "The site is open at", url)

	if err := play(ctx, site, out); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return nil
	case err := <-failed:
		return err
	}
}

// play plays the tournament, or resumes it, and shows its matches on the site.
func play(ctx context.Context, site *web.Site, out io.Writer) error {
	standings, err := runner.Run(ctx, config.Tournament{
		Name:   "nim",
		Seed:   new(int64(1)),
		Game:   config.Game{Rules: Nim},
		Format: format.Config{Games: 200},
		Bots: []config.Bot{
			{Builtin: "timid"},
			{Name: "clever", Go: rules.BotFunc(func(v *View, a *Action) { a.Take = v.Pile % 4 })},
		},
	}, runner.Options{Database: database, Host: site})
	if err != nil {
		return err
	}
	fmt.Fprintln(out, "nim is finished.")
	return report.Standings(out, standings, report.Table)
}
