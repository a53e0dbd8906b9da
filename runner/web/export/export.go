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

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/display"
	"github.com/botarena/botarena/internal/folder"
	"github.com/botarena/botarena/internal/web/board"
	"github.com/botarena/botarena/internal/web/layout"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner"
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
	// Drawing, if set, replaces the game's own.
	Drawing string
	// Warn, if set, is told in a sentence what the site lacks. Its front page says so too.
	Warn func(string)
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
	e := &exporter{Options: options, dir: dir}
	if err := e.write(ctx); err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	if e.pages.Pruned > 0 && options.Warn != nil {
		options.Warn(fmt.Sprintf("The site lacks %s that had been pruned.", display.Count(e.pages.Pruned, "replay", "replays")))
	}
	return nil
}

type exporter struct {
	Options
	dir   string
	pages board.Export
}

func (e *exporter) write(ctx context.Context) error {
	if err := os.WriteFile(filepath.Join(e.dir, folder.OutputMark), nil, 0o666); err != nil {
		return err
	}
	e.pages = board.Export{ReplayPages: map[int64]string{}, Create: e.create}
	if replay.RefereeOf(e.Tournament.Pool.Config) == "" {
		if err := e.writeReplays(ctx); err != nil {
			return err
		}
	}
	site := layout.New()
	site.Nav = []layout.Link{{Text: layout.Leaderboards, Path: board.FrontPage}}
	if err := e.pages.Write(ctx, site, e.Ledger, e.Tournament.Ref()); err != nil {
		return err
	}
	return errors.Join(os.CopyFS(e.dir, layout.Files()), os.CopyFS(e.dir, board.Files()))
}

func (e *exporter) writeReplays(ctx context.Context) error {
	replays, err := runner.NewReplays(e.Tournament, e.Games)
	if err != nil {
		return err
	}
	private, err := e.Ledger.HidesLogs(ctx, e.Tournament)
	if err != nil {
		return err
	}
	folder := viewer.ReplayFolder{Create: e.create}
	for match, err := range e.Ledger.Matches(ctx, e.Tournament, leaderboard.Filter{WithReplay: true}) {
		switch {
		case err != nil:
			return err
		case match.Void != "":
			continue
		case match.Pruned():
			e.pages.Pruned++
			continue
		}
		played, err := replays.Of(match)
		if err != nil {
			return err
		}
		for seat := 0; private && seat < len(played.Records); seat++ {
			viewer.Withhold(&played.Records[seat])
		}
		if err := e.create(fmt.Sprintf("replays/%d.json", match.Number), played.Write); err != nil {
			return err
		}
		e.pages.ReplayPages[match.Number], err = folder.Add(match.Number, played)
		if err != nil {
			return err
		}
	}
	if len(e.pages.ReplayPages) == 0 {
		return nil
	}
	e.pages.ReplayFiles = "replays/*.json"
	return folder.Finish(e.Drawing)
}

// create writes a file of the site. Its path holds none of the users' names.
func (e *exporter) create(path string, write func(io.Writer) error) error {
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
