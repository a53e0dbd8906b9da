// Package export writes a finished tournament as a static site, which works from the disk
// and from any web server, and holds all that it takes to check the results.
package export

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/botarena/botarena/arena/referee"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/version"
	"github.com/botarena/botarena/runner/web/board"
	"github.com/botarena/botarena/runner/web/layout"
	"github.com/botarena/botarena/runner/web/viewer"
)

// MaxMatches is the most matches in an exported tournament. Each takes two files.
const MaxMatches = 10_000

// Options say what to export.
type Options struct {
	Ledger     *leaderboard.Ledger
	Tournament *leaderboard.Tournament
	// Games must hold the tournament's game.
	Games []rules.Ruleset
	// Drawing is the JavaScript module that draws a game which is not built in, or "".
	Drawing string
}

// Site writes the site into dir, which must not exist. If it fails, it leaves nothing behind.
func Site(ctx context.Context, dir string, options Options) error {
	t := options.Tournament
	if t.Played > MaxMatches {
		return fmt.Errorf("%s has %d matches, and a static site holds at most %d; serve the database instead", t.Ref(), t.Played, MaxMatches)
	}
	if err := os.Mkdir(dir, 0o777); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists; remove it or choose another name", dir)
	} else if err != nil {
		return err
	}
	if err := (exporter{options, dir}).write(ctx); err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	return nil
}

type exporter struct {
	Options
	dir string
}

func (e exporter) write(ctx context.Context) error {
	if err := os.WriteFile(filepath.Join(e.dir, version.OutputMark), nil, 0o666); err != nil {
		return err
	}
	site := layout.New()
	site.Nav = []layout.Link{{Text: layout.Leaderboards, Path: board.FrontPage}}
	pages := board.Export{ReplayPage: replayPage, ReplayFiles: "replays/*.json", Create: e.create}
	refereed := referee.Played(e.Tournament.Pool.Config)
	if refereed {
		pages.ReplayFiles = ""
	}
	if err := pages.Write(ctx, site, e.Ledger, e.Tournament.Ref()); err != nil {
		return err
	}
	if err := errors.Join(os.CopyFS(e.dir, layout.Files()), os.CopyFS(e.dir, board.Files())); err != nil || refereed {
		return err
	}
	return e.writeReplays(ctx)
}

func (e exporter) writeReplays(ctx context.Context) error {
	replays, err := runner.NewReplays(e.Tournament, e.Games)
	if err != nil {
		return err
	}
	private, err := e.Ledger.HidesLogs(ctx, e.Tournament)
	if err != nil {
		return err
	}
	shared := newPlayer(e, private)
	for match, err := range e.Ledger.Matches(ctx, e.Tournament, leaderboard.Filter{WithReplay: true}) {
		if err != nil {
			return err
		}
		if match.Void != "" {
			continue
		}
		played, err := replays.Of(match)
		if errors.Is(err, runner.ErrPruned) {
			return fmt.Errorf("%w; a static site needs every replay, so export a backup from before the pruning", err)
		} else if err != nil {
			return err
		}
		for seat := 0; private && seat < len(played.Records); seat++ {
			viewer.Withhold(&played.Records[seat])
		}
		if err := e.create(fmt.Sprintf("replays/%d.json", match.Number), played.Write); err != nil {
			return err
		}
		if err := shared.add(ctx, match.Number, played); err != nil {
			return err
		}
	}
	return nil
}

// create writes a file of the site. Its path holds none of the users' names.
func (e exporter) create(path string, write func(io.Writer) error) error {
	path = filepath.Join(e.dir, filepath.FromSlash(path))
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(file)
	return errors.Join(write(out), out.Flush(), file.Close())
}
