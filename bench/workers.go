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
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/botarena/botarena/arena/protocol"
)

// sleepTime is what the sleeping bot takes over each move.
const sleepTime = 50 * time.Millisecond

// sleepingBot goes straight ahead, slowly and at no cost.
func sleepingBot() error {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var turn protocol.Turn
		if err := json.Unmarshal(lines.Bytes(), &turn); err != nil {
			return err
		}
		switch turn.Type {
		case protocol.TypeStart:
			fmt.Println(`{"type":"ready"}`)
		case protocol.TypeTurn:
			time.Sleep(sleepTime)
			fmt.Printf("{\"tick\":%d,\"action\":{}}\n", turn.Tick)
		}
	}
	return nil
}

// farmed is what a coordinator's run cost, from when its workers were started to its exit.
type farmed struct {
	perSecond, perCPUSecond, peakMB float64
	// steady is the rate over the middle of the run, without the starting of processes and the last stragglers.
	steady float64
}

// middle finds a run's steady rate from its lines of progress.
type middle struct {
	first, last int
	from, until time.Time
}

func (m *middle) read(line string) {
	var played, planned int
	if _, err := fmt.Sscanf(line, "%d/%d matches", &played, &planned); err != nil || played < planned/5 || played > planned*9/10 {
		return
	}
	m.last, m.until = played, time.Now()
	if m.from.IsZero() {
		m.first, m.from = m.last, m.until
	}
}

func (m *middle) rate() float64 {
	if m.last == m.first {
		return missing
	}
	return float64(m.last-m.first) / m.until.Sub(m.from).Seconds()
}

var workerURL = regexp.MustCompile(`nats://\S+`)

// farm has worker processes play all of a tournament between some bots.
func (b *bench) farm(game, entrants string, matches, workers, slots int) (farmed, error) {
	dir, err := os.MkdirTemp(b.dir, "farm")
	if err != nil {
		return farmed{}, err
	}
	defer os.RemoveAll(dir)
	config := fmt.Sprintf("[game]\nname = 'snake'\n%s\n[limits]\nmove = '10s'\n[format]\ngames = %d\n%s", game, matches, entrants)
	if err := os.WriteFile(filepath.Join(dir, "bench.toml"), []byte(config), 0o600); err != nil {
		return farmed{}, err
	}
	ctx, cancel := context.WithCancel(b.ctx)
	defer cancel()
	coordinator := exec.CommandContext(ctx, b.botarena, "run", "bench.toml", "--workers", "127.0.0.1:0", "--concurrency", "0")
	coordinator.Dir = dir
	stderr, err := coordinator.StderrPipe()
	if err == nil {
		err = coordinator.Start()
	}
	if err != nil {
		return farmed{}, err
	}
	var log bytes.Buffer
	var began time.Time
	var progress middle
	for lines := bufio.NewScanner(io.TeeReader(stderr, &log)); lines.Scan(); {
		progress.read(lines.Text())
		if url := workerURL.FindString(lines.Text()); url != "" {
			began = time.Now()
			stop, err := b.startWorkers(dir, url, workers, slots)
			defer stop()
			if err != nil {
				return farmed{}, err
			}
		}
	}
	if err := coordinator.Wait(); err != nil || strings.Contains(log.String(), "replay show") {
		return farmed{}, errors.Join(err, fmt.Errorf("the run failed, or had faults: %s", &log))
	}
	state := coordinator.ProcessState
	return farmed{float64(matches) / time.Since(began).Seconds(), float64(matches) / (state.UserTime() + state.SystemTime()).Seconds(), peakMB(state), progress.rate()}, nil
}

func (b *bench) startWorkers(dir, url string, count, slots int) (stop func(), err error) {
	var started []*exec.Cmd
	for i := 0; i < count && err == nil; i++ {
		worker := exec.CommandContext(b.ctx, b.botarena, "worker", url, "--cache", filepath.Join(dir, "cache"), "--concurrency", strconv.Itoa(slots), "--cores", "4")
		if err = worker.Start(); err == nil {
			started = append(started, worker)
		}
	}
	return func() {
		for _, worker := range started {
			_ = worker.Process.Kill()
			_ = worker.Wait()
		}
	}, err
}

// workerScaling gives each worker the same number of half-second matches.
func (b *bench) workerScaling() ([]figure, error) {
	const game, many = "wrap = true\nmax_ticks = 10", 16
	sleepers := bots(2, fmt.Sprintf("command = [%q, 'sleeping-bot']\nfiles = []", b.self))
	each := max(b.size(60), 10)
	one, err := b.farm(game, sleepers, each, 1, 1)
	if err != nil {
		return nil, err
	}
	all, err := b.farm(game, sleepers, many*each, many, 1)
	return []figure{
		{"1 worker, steady matches/s", one.steady}, {"16 workers, steady matches/s", all.steady},
		{"16 workers / 16 times one", all.steady / (many * one.steady)},
		{"the same, with start-up and the end", all.perSecond / (many * one.perSecond)},
	}, err
}

// workerIntake shares the machine with the worker, so it also goes by the coordinator's processor time.
func (b *bench) workerIntake() (figures []figure, err error) {
	for _, full := range []int{20_000, 200_000} {
		matches := b.size(full)
		run, err := b.farm("preset = 'battlesnake'\nplayers = 4", bots(4, "builtin = 'random'"), matches, 1, 64)
		if err != nil {
			return nil, err
		}
		figures = append(figures,
			figure{fmt.Sprintf("%d matches, verified and stored a second", matches), run.perSecond},
			figure{fmt.Sprintf("%d matches, for each second of coordinator CPU", matches), run.perCPUSecond},
			figure{fmt.Sprintf("%d matches, the coordinator's peak MB", matches), run.peakMB})
	}
	return figures, nil
}
