package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

var battlesnakeCLI = flag.String("battlesnake", "", "the official `battlesnake` program, to compare with")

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

// cost is what one engine spent on the moves that the bots counted.
type cost struct{ perSecond, micros float64 }

func (s *trivialSnakes) measure(play func() (cpu time.Duration, err error)) (cost, error) {
	s.moves.Store(0)
	began := time.Now()
	cpu, err := play()
	moves := float64(s.moves.Load())
	return cost{moves / time.Since(began).Seconds(), float64(cpu.Microseconds()) / moves}, err
}

func (b *bench) httpBots() ([]figure, error) {
	snakes, games := new(trivialSnakes), b.size(200)
	for i := range snakes.servers {
		snakes.servers[i] = httptest.NewServer(snakes)
		defer snakes.servers[i].Close()
	}
	ours, err := snakes.measure(func() (time.Duration, error) { return b.playSnakes(snakes, games) })
	peer := cost{missing, missing}
	if err == nil && *battlesnakeCLI != "" {
		peer, err = snakes.measure(func() (time.Duration, error) { return b.playOfficially(snakes, games) })
	}
	return []figure{
		{"battlesnake play, moves/s", peer.perSecond},
		{"four trivial HTTP bots, moves/s", ours.perSecond},
		{"ours / battlesnake play, moves/s", ratio(ours.perSecond, peer.perSecond)},
		{"battlesnake play, µs of its CPU a move", peer.micros},
		{"four trivial HTTP bots, µs of our CPU a move", ours.micros},
		{"ours / battlesnake play, CPU a move", ratio(ours.micros, peer.micros)},
	}, err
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
			cmd := exec.CommandContext(b.ctx, *battlesnakeCLI, args...)
			if err := cmd.Run(); err != nil {
				return fmt.Errorf("battlesnake play: %w", err)
			}
			cpu.Add(int64(cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()))
			return nil
		})
	}
	err := playing.Wait()
	return time.Duration(cpu.Load()), err
}
