package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"time"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/tron"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
)

// A survey times some commands at one size. After a failure it does nothing.
type survey struct {
	*bench
	// scale is 1 at the usual size, and 10 at ten times that.
	scale int
	// dir holds the tournament played last.
	dir     string
	figures []figure
	err     error
}

// wide times each feature at its usual size and at ten times that. Times include start-up.
func (b *bench) wide() ([]figure, error) {
	usual, large := &survey{bench: b, scale: 1}, &survey{bench: b, scale: 10}
	for _, s := range []*survey{usual, large} {
		s.dir = b.dir
		s.time("start-up, which has no size", "version")
		s.manyMatches()
		s.longMatch()
		s.manyEntrants()
		s.rate()
		if s.err != nil {
			return nil, s.err
		}
	}
	var figures []figure
	for i, f := range usual.figures {
		figures = append(figures, figure{f.label + ", ms", f.value}, figure{"    growth at ten times the size", large.figures[i].value / f.value})
	}
	return figures, nil
}

// sized scales a usual size.
func (s *survey) sized(usual int) int { return s.scale * s.size(usual) }

func (s *survey) time(label string, args ...string) {
	if s.err == nil {
		var took spent
		took, s.err = execute(s.command(s.dir, s.botarena, args...))
		s.figures = append(s.figures, figure{label, 1000 * took.seconds})
	}
}

func (s *survey) write(name, text string) {
	if s.err == nil {
		s.dir, s.err = s.folder(name, text)
	}
}

func (s *survey) run(label, config string) {
	s.write(configFile, config)
	s.time(label, "run", configFile)
}

func randomTron(entrants int, format string) string {
	return "seed = 1\n[game]\nname = 'tron'\n[format]\n" + format + "\n" + bots(entrants, "builtin = 'random'")
}

func (s *survey) manyMatches() {
	const entrants, pairs = 5, 10
	matches := s.sized(2000)
	label := fmt.Sprint(matches, " matches: ")
	s.run(label+"run", randomTron(entrants, fmt.Sprint("games = ", matches/pairs)))
	s.time(label+"run when finished", "run", configFile)
	s.time(label+"standings", "standings")
	s.time(label+"matches, all as CSV", "matches", "--format", "csv")
	s.time(label+"matches, 20 losses", "matches", "--bot", "bot3", "--result", "loss", "--limit", "20")
	s.time(label+"matches, with a fault", "matches", "--fault", "any")
	s.time(label+"replay verify", "replay", "verify")

	s.write(configFile, randomTron(entrants, "games = 1000000"))
	s.playUntil(int64(matches))
	s.figures = append(s.figures, figure{label + "resuming, to a new result", 1000 * s.playUntil(0).Seconds()})
}

// playUntil plays the tournament in this process, and stops it once a number of matches are stored.
func (s *survey) playUntil(stored int64) (took time.Duration) {
	if s.err != nil {
		return 0
	}
	ctx, stop := context.WithCancel(s.ctx)
	defer stop()
	began := time.Now()
	tournament, err := config.Load(filepath.Join(s.dir, configFile), []rules.Ruleset{tron.Game})
	if err == nil {
		_, err = runner.Run(ctx, tournament, runner.Options{Database: filepath.Join(s.dir, runner.DefaultDatabase), Notify: func(event runner.Event) {
			if news, ok := event.(runner.Stored); ok && news.Played >= stored && took == 0 {
				took = time.Since(began)
				stop()
			}
		}})
	}
	if took == 0 {
		s.err = errors.Join(errors.New("the tournament did not get as far as wanted"), err)
	}
	return took
}

func (s *survey) longMatch() {
	ticks := s.sized(2000)
	label := fmt.Sprint(ticks, " ticks: ")
	s.run(label+"run", fmt.Sprintf("seed = 1\n[game]\nname = 'snake'\npreset = 'party'\nplayers = 4\nmax_ticks = %d\n[format]\ngames = 1\n%s", ticks, bots(4, "builtin = 'random'")))
	s.time(label+"seeking to the end", "replay", "show", "1", "--tick", fmt.Sprint(ticks-1))
	for _, format := range []string{"replay", "jsonl", "html"} {
		s.time(label+"export as "+format, "replay", "export", "1", "--format", format)
	}
}

func (s *survey) manyEntrants() {
	entrants := s.sized(50)
	label := fmt.Sprint(entrants, " bots: ")
	for _, format := range []struct{ kind, keys string }{
		{"gauntlet", "challengers = ['bot0']\ngames = 4"},
		{"groups", fmt.Sprint("games = 2\ngroups = ", max(entrants/4, 1))},
		{"swiss", fmt.Sprint("games = 2\nrounds = ", min(s.size(5), s.size(50)-1))},
		{"knockout", "best_of = 4"},
	} {
		s.run(label+format.kind, randomTron(entrants, fmt.Sprintf("kind = %q\n%s", format.kind, format.keys)))
	}
	s.time(label+"standings", "standings")

	// Its planning grows with the cube of the bots, so that 2,000 would take many minutes.
	few := s.sized(20)
	s.run(fmt.Sprint(few, " bots: adaptive"), randomTron(few, fmt.Sprint("kind = 'adaptive'\nconfidence = 1\nbudget = ", 10*few)))
}

func (s *survey) rate() {
	entrants, random := s.sized(50), rand.New(rand.NewPCG(1, 2))
	games := new(strings.Builder)
	games.WriteString("a,b,winner\n")
	for range 50 * entrants {
		first := random.IntN(entrants)
		pair := [2]int{first, (first + 1 + random.IntN(entrants-1)) % entrants}
		fmt.Fprintf(games, "bot%d,bot%d,bot%d\n", pair[0], pair[1], pair[random.IntN(2)])
	}
	s.write("games.csv", games.String())
	s.time(fmt.Sprint(entrants, " bots: rate, 100 games each"), "rate", "games.csv")
}
