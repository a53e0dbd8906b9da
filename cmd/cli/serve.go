package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/internal/display"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/progress"
)

func serveCommand(games gameList) *cobra.Command {
	var site siteFlags
	var database string
	cmd := &cobra.Command{
		Use:   "serve [CONFIG...]",
		Short: "Open the site: play, watch and see the leaderboards",
		Long: `Open the site, on which people play in rooms and look at results and replays.

Each CONFIG is a tournament to play, or resume, and show live. The site stays open after
they have finished, until it is interrupted. One that has a [contest] table takes bots from
people with accounts; "botarena init contest" writes such a config.`,
		Example: `  botarena serve
  botarena serve {game}.toml --listen :7070    # for others on the network too`,
		ValidArgsFunction: cobra.FixedCompletions([]string{"toml"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, args []string) error {
			tournaments, err := games.loadAll(args)
			if err != nil {
				return err
			}
			offered, stop := games.withPrograms(tournaments)
			defer stop()
			site.Games = offered
			site.WithContest = slices.ContainsFunc(tournaments, isContest)
			served, err := site.open(cmd.Context(), database)
			if err != nil {
				return err
			}
			defer served.close()
			note(cmd, "The site is open at %s", served.url)
			return served.host(cmd.Context(), tournaments, database, cmd.ErrOrStderr())
		},
	}
	cmd.Flags().SortFlags = false
	databaseFlag(cmd, &database)
	cmd.Flags().IntVar(&site.MaxRooms, "max-rooms", 0, "the most rooms, of which one address may make half (default 1000)")
	cmd.Flags().IntVar(&site.MaxConnections, "max-connections", 0, "the most connections, of which one address may have half (default 10000)")
	site.register(cmd)
	return cmd
}

func (games gameList) loadAll(paths []string) (tournaments []config.Tournament, err error) {
	for _, path := range paths {
		tournament, err := games.loadConfig(path)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(tournaments, func(t config.Tournament) bool { return t.Name == tournament.Name }); i >= 0 {
			return nil, usagef("%s and %s both describe a tournament called %s; give each its own name", paths[i], path, tournament.Name)
		}
		if isContest(tournament) && slices.ContainsFunc(tournaments, isContest) {
			return nil, usagef("%s is a second contest; serve each with a database of its own", path)
		}
		tournaments = append(tournaments, tournament)
	}
	return tournaments, nil
}

// host plays the tournaments and serves until ctx ends. One that fails leaves the site open,
// unless it is the contest, and fails the command at the end.
func (s *servedSite) host(ctx context.Context, tournaments []config.Tournament, database string, log io.Writer) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	log = &lockedWriter{w: log}
	failures := make([]error, len(tournaments))
	cores := arena.NewCores(runtime.GOMAXPROCS(0))
	var running sync.WaitGroup
	for i, tournament := range tournaments {
		running.Go(func() {
			printer := progress.New(log, database)
			printer.Program = programName()
			// The site shows how far each has got.
			printer.HideCount = true
			finished, err := s.play(ctx, tournament, log, s.hosting(runner.Options{
				Database: database, SharedCores: cores,
				Notify: printer.Notify, Resume: true,
			}))
			printer.Close(finished)
			if err == nil {
				fmt.Fprintln(log, display.Printable(tournament.Name), "is finished.")
			} else if ctx.Err() == nil {
				failures[i] = fmt.Errorf("%s: %w", tournament.Name, err)
				if isContest(tournament) {
					cancel()
				} else {
					fmt.Fprintln(log, display.Printable(failures[i].Error()))
				}
			}
		})
	}
	select {
	case <-ctx.Done():
	case err = <-s.failed:
		cancel()
	}
	running.Wait()
	return errors.Join(append(failures, err)...)
}

func isContest(tournament config.Tournament) bool { return tournament.Contest != nil }

// play plays a tournament to its end, or serves a contest until ctx ends.
func (s *servedSite) play(ctx context.Context, tournament config.Tournament, log io.Writer, options runner.Options) (finished bool, err error) {
	if !isContest(tournament) {
		standings, err := runner.Run(ctx, tournament, options)
		return standings != nil, err
	}
	started, err := contest.Start(ctx, tournament, contest.Options{Options: options, Ledger: s.ledger, URL: s.url, Engine: tournament.Engine})
	if changed, ok := errors.AsType[*runner.ChangedError](err); ok {
		return false, usagef("the config has changed since its matches were played: %s. Undo that, or start a new contest with another --db", strings.Join(changed.Changes, "; "))
	} else if err != nil {
		return false, err
	}
	s.Contest.Open(started)
	fmt.Fprintln(log, "The contest is at", started.URL()+"contest")
	if started.AdminLink != "" {
		fmt.Fprintf(log, "Sign in as its admin with this link, which works once and is not shown again:\n  %s\n"+
			"\"%s admin link admin\" makes another.\n", started.AdminLink, programName())
	}
	err = started.Wait()
	status, _ := started.Status(context.WithoutCancel(ctx))
	return status.Phase == contest.Final, err
}

// lockedWriter lets several tournaments share a log.
type lockedWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (l *lockedWriter) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.w.Write(p)
}
