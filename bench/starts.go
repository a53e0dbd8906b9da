package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/botarena/botarena/leaderboard"
)

// slowStarter computes for a tenth of a second, as an interpreter that loads its libraries does,
// and then plays instantly. It counts its start in a file.
func slowStarter() error {
	starts, err := os.OpenFile(os.Getenv("BENCH_STARTS"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if _, err := starts.Write([]byte{'+'}); err != nil {
		return err
	}
	for began := time.Now(); time.Since(began) < 100*time.Millisecond; {
		runtime.Gosched()
	}
	return instantBot()
}

// slowStarts plays about as many matches between two slow starters as among twenty, in several formats.
func (b *bench) slowStarts() (figures []figure, err error) {
	counter := filepath.Join(b.dir, "starts")
	if err := os.Setenv("BENCH_STARTS", counter); err != nil {
		return nil, err
	}
	var two float64
	for _, c := range []struct {
		name, format string
		bots         int
	}{
		{"2 bots", fmt.Sprint("games = ", b.size(760)), 2},
		{"20 bots, round robin", "games = 4", 20},
		{"20 bots, Swiss", "kind = 'swiss'\nrounds = 19\ngames = 4", 20},
		{"20 bots, adaptive", "kind = 'adaptive'\nmargin = 1\nbudget = 760", 20},
	} {
		if b.quick && c.bots > 2 {
			break
		}
		_ = os.Remove(counter)
		keys := fmt.Sprintf("command = [%q, 'slow-starter']\nfiles = []", b.self)
		ours, err := b.tournament(fmt.Sprintf("[game]\nname = 'snake'\nmax_ticks = %d\n[format]\n%s\n%s", instantTicks, c.format, bots(c.bots, keys)))
		starts, readErr := os.ReadFile(counter)
		if err := errors.Join(err, readErr); err != nil {
			return nil, err
		}
		each := ours.seconds / float64(ours.Matches)
		figures = append(figures, figure{c.name + ", s", ours.seconds}, figure{c.name + ", starts", float64(len(starts))})
		if c.bots == 2 {
			two = each
		} else {
			figures = append(figures, figure{c.name + " / 2 bots, time a match", each / two})
		}
	}
	return figures, nil
}

// sandboxedLadder times a ladder of uploads in Python, each of whose matches has new sandboxes.
func (b *bench) sandboxedLadder() (figures []figure, err error) {
	const teams = 4
	matches := int64(b.size(100))
	s, err := b.serveContest("margin = 1\nbudget = 1000000\n")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.stop()) }()
	script := filepath.Join(s.cmd.Dir, "python")
	err = writeStarter(script, "python")
	for i := 0; i < teams && err == nil; i++ {
		err = s.upload(b.ctx, fmt.Sprint("team", i), script)
	}
	var first, last leaderboard.Tournament
	var began time.Time
	if err == nil {
		err = s.await(b.ctx, 20*time.Millisecond, func(t *leaderboard.Tournament) bool {
			last = *t
			if began.IsZero() {
				first, began = *t, time.Now()
			}
			return t.Played >= first.Played+matches
		})
	}
	played := float64(last.Played - first.Played)
	return []figure{{"matches/s", played / time.Since(began).Seconds()}, {"moves a match", float64(last.Moves-first.Moves) / played}}, err
}
