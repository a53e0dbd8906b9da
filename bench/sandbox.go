package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/wasi"
	"github.com/botarena/botarena/examples/starters"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/sandbox"
	"github.com/botarena/botarena/internal/sandbox/monitor"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/snake"
	"github.com/botarena/botarena/runner/upload"
)

// sandboxedMoves plays instant bots bare and in the sandbox, in turn. They do nothing,
// so this is the most that the sandbox can add to a move.
func (b *bench) sandboxedMoves() ([]figure, error) {
	pool := process.NewPool(0)
	defer pool.Close()
	box, err := sandbox.New(b.ctx, pool)
	if err != nil {
		return nil, err
	}
	program := &process.Program{Command: []string{b.self, "instant-bot"}}
	spec := sandbox.Spec{
		Command: []string{"/bot", "instant-bot"}, Mounts: []sandbox.Mount{{From: b.self, To: "/bot"}},
		Limits: monitor.Resources{Memory: 256 << 20, Disk: 32 << 20, Output: 32 << 20, Processes: 64},
	}
	var bare, boxed timing
	for range b.size(100) {
		err := errors.Join(
			bare.add(b.ctx, func() arena.Local { return pool.Player(program) }),
			boxed.add(b.ctx, func() arena.Local { return box.Player(spec) }))
		if err != nil {
			return nil, err
		}
	}
	return []figure{
		{"bare move, µs", bare.moveMicros()}, {"sandboxed move, µs", boxed.moveMicros()},
		{"sandboxed / bare", boxed.moveMicros() / bare.moveMicros()},
		{"starting two bare bots, ms", bare.startMillis()}, {"starting two sandboxed bots, ms", boxed.startMillis()},
	}, nil
}

// timing sums the two parts of some duels.
type timing struct {
	starting, playing time.Duration
	matches, moves    int
}

func (t *timing) moveMicros() float64  { return t.playing.Seconds() * 1e6 / float64(t.moves) }
func (t *timing) startMillis() float64 { return t.starting.Seconds() * 1e3 / float64(t.matches) }

func (t *timing) add(ctx context.Context, player func() arena.Local) error {
	variant, err := snake.Game.Configure(rules.Settings{})
	if err != nil {
		return err
	}
	began := time.Now()
	var ready, last time.Time
	result, err := arena.Run(ctx, arena.Match{
		Variant: variant, Seed: uint64(t.matches), Players: []arena.Player{player(), player()}, BotSeeds: []uint64{1, 2},
		Limits: arena.Limits{Start: time.Minute, Move: time.Minute},
		Watch: func(sim rules.Sim, _ []rules.Event) {
			last = time.Now()
			if sim.Tick() == 0 {
				ready = last
			}
		},
	})
	for _, record := range result.Records {
		t.moves += record.Moves
		if record.Verdict() != nil {
			return record.Verdict()
		}
	}
	t.starting, t.playing, t.matches = t.starting+ready.Sub(began), t.playing+last.Sub(ready), t.matches+1
	return err
}

// engine is set before main runs, since a child that runs a module must get no further.
var engine = wasi.Main()

// uploadToReady times starters from their upload until two copies are ready to play, on
// a store that has not yet probed anything.
func (b *bench) uploadToReady() ([]figure, error) {
	dir, err := os.MkdirTemp(b.dir, "upload")
	if err != nil {
		return nil, err
	}
	script, source := filepath.Join(dir, "python"), filepath.Join(dir, "go")
	if err := errors.Join(writeStarter(script, "python"), writeStarter(source, "go")); err != nil {
		return nil, err
	}
	store, err := upload.Open(filepath.Join(dir, "store"), upload.Config{}, engine)
	if err != nil {
		return nil, err
	}
	defer store.Close()
	seconds, err := b.timeUpload(store, script)
	figures := []figure{{"Python script, s", seconds}}
	if err != nil || b.quick {
		return figures, err
	}
	module := filepath.Join(dir, "bot.wasm")
	build := exec.CommandContext(b.ctx, "go", "build", "-o", module)
	build.Dir, build.Env, build.Stderr = source, append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm"), os.Stderr
	if err := build.Run(); err != nil {
		return nil, err
	}
	fresh, freshErr := b.timeUpload(store, module)
	cached, cachedErr := b.timeUpload(store, module)
	return append(figures, figure{"new Go module, s", fresh}, figure{"cached Go module, s", cached}), errors.Join(freshErr, cachedErr)
}

func writeStarter(folder, language string) error {
	starter, err := starters.New(snake.Game, language)
	if err != nil {
		return err
	}
	err = os.Mkdir(folder, 0o755)
	for name, text := range starter.Files {
		err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), text, 0o644))
	}
	return err
}

func (b *bench) timeUpload(store *upload.Store, name string) (seconds float64, err error) {
	u, err := upload.Pack(name)
	if err != nil {
		return 0, err
	}
	began := time.Now()
	verdict, err := store.Add(b.ctx, u)
	if err != nil {
		return 0, err
	}
	if verdict.Refusal != "" {
		return 0, fmt.Errorf("%s\n%s", verdict.Refusal, verdict.Log)
	}
	bot, err := store.Load(b.ctx, verdict.Hash)
	if err != nil {
		return 0, err
	}
	duel := timing{starting: time.Since(began)}
	err = duel.add(b.ctx, bot.Player)
	return duel.starting.Seconds(), err
}
