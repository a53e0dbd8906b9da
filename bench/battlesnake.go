package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// trivialSnakes are four HTTP bots that read each request whole and go round in a circle
// until they starve, after about 100 moves.
type trivialSnakes struct {
	servers [4]*httptest.Server
	moves   atomic.Int64
}

func (s *trivialSnakes) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	type point struct{ X, Y int }
	var request struct {
		Turn int
		You  struct{ Body []point }
	}
	switch {
	case r.Method == http.MethodGet:
		fmt.Fprint(w, `{"apiversion":"1"}`)
	case json.NewDecoder(r.Body).Decode(&request) != nil:
		http.Error(w, "bad request", http.StatusBadRequest)
	case r.URL.Path == "/move":
		s.moves.Add(1)
		fmt.Fprintf(w, `{"move":%q}`, circle[request.Turn%4])
	}
}

// measure returns what one engine spent on the moves that the bots counted, and the µs of
// their own CPU for each.
func (s *trivialSnakes) measure(play func() (cpu time.Duration, err error)) (engine cost, bots float64, err error) {
	s.moves.Store(0)
	began, before := time.Now(), cpuSoFar(os.Getpid())
	cpu, err := play()
	moves := s.moves.Load()
	return spent{seconds: time.Since(began).Seconds(), cpu: cpu}.on(moves), micros(cpuSoFar(os.Getpid())-before, moves), err
}

func (b *bench) httpBots() ([]figure, error) {
	snakes, games := new(trivialSnakes), b.size(100)
	for i := range snakes.servers {
		snakes.servers[i] = httptest.NewServer(snakes)
		defer snakes.servers[i].Close()
	}
	ours, bots, err := snakes.measure(func() (time.Duration, error) { return b.playSnakes(snakes, games) })
	peer := cost{missing, missing}
	if err == nil && b.peers.battlesnake != "" {
		peer, _, err = snakes.measure(func() (time.Duration, error) { return b.playOfficially(snakes, games) })
	}
	return append(ours.beside(peer, "four trivial HTTP bots", "battlesnake play"),
		figure{"the bots' own µs of CPU a move", bots},
		figure{"moves/s if the bots had every core", ratio(1e6*float64(runtime.GOMAXPROCS(0)), bots)}), err
}

func (b *bench) playSnakes(snakes *trivialSnakes, games int) (time.Duration, error) {
	var config strings.Builder
	fmt.Fprintf(&config, "[game]\nname = 'snake'\npreset = 'battlesnake'\nplayers = 4\n[format]\ngames = %d\n", games)
	for i, server := range snakes.servers {
		fmt.Fprintf(&config, "[[bot]]\nname = 'bot%d'\nurl = %q\n", i, server.URL)
	}
	ours, err := b.tournament(config.String())
	return ours.cpu, err
}

// playOfficially plays as many games at once as we do. The program plays one game a run.
func (b *bench) playOfficially(snakes *trivialSnakes, games int) (time.Duration, error) {
	args := []string{"play"}
	for i, server := range snakes.servers {
		args = append(args, "--name", fmt.Sprint("bot", i), "--url", server.URL)
	}
	var cpu atomic.Int64
	var playing errgroup.Group
	playing.SetLimit(runtime.GOMAXPROCS(0))
	for range games {
		playing.Go(func() error {
			game, err := execute(b.command(b.dir, b.peers.battlesnake, args...))
			cpu.Add(int64(game.cpu))
			return err
		})
	}
	err := playing.Wait()
	return time.Duration(cpu.Load()), err
}
