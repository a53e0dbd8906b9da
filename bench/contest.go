package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/botarena/botarena/internal/contest"
	"github.com/botarena/botarena/internal/web/contest/client"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner/upload"
)

// servedContest is "botarena serve" with a contest of snake.
type servedContest struct {
	contest.Admin
	cmd *exec.Cmd
	url string
}

func (b *bench) serveContest(tables string) (*servedContest, error) {
	dir, err := os.MkdirTemp(b.dir, "contest")
	if err != nil {
		return nil, err
	}
	config := "[game]\nname = 'snake'\nplayers = 2\n[contest]\n[format]\nkind = 'ladder'\n" + tables
	if err := os.WriteFile(filepath.Join(dir, "bench.toml"), []byte(config), 0o600); err != nil {
		return nil, err
	}
	s := &servedContest{cmd: exec.CommandContext(b.ctx, b.botarena, "serve", "bench.toml", "--listen", "127.0.0.1:0")}
	s.cmd.Dir = dir
	log, err := s.cmd.StderrPipe()
	if err = errors.Join(err, s.cmd.Start()); err != nil {
		return nil, err
	}
	var said bytes.Buffer
	for lines := bufio.NewScanner(io.TeeReader(log, &said)); lines.Scan(); {
		if page, ok := strings.CutPrefix(lines.Text(), "The contest is at "); ok {
			go io.Copy(io.Discard, log) //nolint:errcheck // it ends with the server
			s.url = strings.TrimSuffix(page, "contest")
			s.Ledger, err = leaderboard.OpenExisting(b.ctx, filepath.Join(dir, "botarena.db"))
			return s, err
		}
	}
	return nil, errors.Join(s.cmd.Wait(), fmt.Errorf("the contest did not start: %s", &said))
}

func (s *servedContest) stop() error {
	return errors.Join(s.Ledger.Close(), s.cmd.Process.Signal(os.Interrupt), s.cmd.Wait())
}

// await returns once the ladder is as wanted.
func (s *servedContest) await(ctx context.Context, every time.Duration, wanted func(*leaderboard.Tournament) bool) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute)
	defer cancel()
	for ; ; time.Sleep(every) {
		if t, err := s.Ledger.Tournament(ctx, "bench"); err != nil || wanted(t) {
			return err
		}
	}
}

// uploadToRated times starters from the start of their upload until a rated match of theirs
// is stored. The script goes to a server that has not yet probed its sandbox.
func (b *bench) uploadToRated() (figures []figure, err error) {
	s, err := b.serveContest("budget = 2\n" + bots(1, "builtin = 'random'"))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.stop()) }()
	script, source, module := filepath.Join(s.cmd.Dir, "python"), filepath.Join(s.cmd.Dir, "go"), filepath.Join(s.cmd.Dir, "bot.wasm")
	uploads := [][2]string{{"Python script", script}}
	if err = errors.Join(writeStarter(script, "python"), writeStarter(source, "go")); err == nil && !b.quick {
		err, uploads = b.buildModule(source, module), append(uploads, [2]string{"new Go module", module}, [2]string{"cached Go module", module})
	}
	for i := 0; err == nil && i < len(uploads); i++ {
		var seconds float64
		seconds, err = s.timeUpload(b.ctx, uploads[i][0], uploads[i][1])
		figures = append(figures, figure{uploads[i][0] + ", s", seconds})
	}
	return figures, err
}

func (b *bench) buildModule(source, module string) error {
	build := exec.CommandContext(b.ctx, "go", "build", "-o", module)
	build.Dir, build.Env, build.Stderr = source, append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm"), os.Stderr
	return build.Run()
}

// upload enters a new team, and waits for its verdict.
func (s *servedContest) upload(ctx context.Context, team, path string) error {
	tokens, err := s.ImportRoster(ctx, strings.NewReader("team\n"+team))
	if err != nil {
		return err
	}
	site, siteErr := client.New(s.url, tokens.Tokens[0].Secret)
	file, fileErr := upload.Pack(path)
	if err := errors.Join(siteErr, fileErr); err != nil {
		return err
	}
	receipt, err := site.Submit(ctx, contest.Entry{Upload: file})
	if err != nil {
		return err
	}
	if v, err := site.Verdict(ctx, receipt.Submission); err != nil || v.Status != leaderboard.StatusPlaying {
		return errors.Join(err, fmt.Errorf("%s: %s", team, v.Verdict))
	}
	return nil
}

// timeUpload leaves the ladder at rest.
func (s *servedContest) timeUpload(ctx context.Context, team, path string) (seconds float64, err error) {
	began := time.Now()
	if err := s.upload(ctx, team, path); err != nil {
		return 0, err
	}
	err = s.await(ctx, 10*time.Millisecond, func(t *leaderboard.Tournament) bool {
		for _, err := range s.Ledger.Matches(ctx, t, leaderboard.Filter{Bot: team, Limit: 1}) {
			if err == nil && seconds == 0 {
				seconds = time.Since(began).Seconds()
			}
		}
		return seconds > 0 && t.Played == t.Planned
	})
	return seconds, err
}

// ladderOf500 plays a ladder that never settles for a short and a long while. Its bots are
// built in, so that all the time spent is the server's own, and any wait shows.
func (b *bench) ladderOf500() (figures []figure, err error) {
	for _, matches := range []int{b.size(1500), b.size(6000)} {
		s, err := b.serveContest("margin = 1\nbudget = 1000000\n" + bots(500, "builtin = 'greedy'"))
		if err != nil {
			return nil, err
		}
		began, played := time.Now(), int64(0)
		err = s.await(b.ctx, 250*time.Millisecond, func(t *leaderboard.Tournament) bool {
			played = t.Played
			return played >= int64(matches)
		})
		if err = errors.Join(err, s.stop()); err != nil {
			return nil, err
		}
		seconds, state := time.Since(began).Seconds(), s.cmd.ProcessState
		figures = append(figures,
			figure{fmt.Sprintf("%d matches, games/s", matches), float64(played) / seconds},
			figure{fmt.Sprintf("%d matches, cores busy of %d", matches, runtime.GOMAXPROCS(0)), (state.UserTime() + state.SystemTime()).Seconds() / seconds},
			figure{fmt.Sprintf("%d matches, peak MB", matches), peakMB(state)})
	}
	return figures, nil
}
