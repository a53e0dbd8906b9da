package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/botarena/botarena/leaderboard"
)

// played is what one "botarena run" cost, from its start to its exit.
type played struct {
	leaderboard.Standings
	seconds, peakMB float64
	databaseBytes   int64
	cpu             time.Duration
}

// tournament plays a config on a new database. Any fault would bend the figures, so it is an error.
func (b *bench) tournament(config string, args ...string) (played, error) {
	dir, err := os.MkdirTemp(b.dir, "run")
	if err != nil {
		return played{}, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "bench.toml"), []byte(config), 0o600); err != nil {
		return played{}, err
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(b.ctx, b.botarena, append([]string{"run", "bench.toml", "--json"}, args...)...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	began := time.Now()
	output, err := cmd.Output()
	if err != nil {
		return played{}, fmt.Errorf("%w: %s", err, &stderr)
	}
	result := played{seconds: time.Since(began).Seconds(), peakMB: peakMB(cmd.ProcessState)}
	result.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	if err := json.Unmarshal(output, &result.Standings); err != nil {
		return played{}, err
	}
	for _, bot := range result.Rows {
		if bot.Timeouts+bot.Crashes+bot.Invalid+bot.NoShows > 0 {
			return played{}, fmt.Errorf("%s had faults: %s", bot.Name, &stderr)
		}
	}
	database, err := os.Stat(filepath.Join(dir, "botarena.db"))
	if err != nil {
		return played{}, err
	}
	result.databaseBytes = database.Size()
	return result, nil
}

// bots returns some [[bot]] tables that differ only in name.
func bots(count int, keys string) string {
	var tables strings.Builder
	for i := range count {
		fmt.Fprintf(&tables, "[[bot]]\nname = 'bot%d'\n%s\n", i, keys)
	}
	return tables.String()
}

func (b *bench) fourRandomSnakes(preset string, games int) (played, error) {
	return b.tournament(fmt.Sprintf("[game]\nname = 'snake'\npreset = %q\nwidth = 11\nheight = 11\nplayers = 4\n[format]\ngames = %d\n%s",
		preset, b.size(games), bots(4, "builtin = 'random'")))
}

func (b *bench) randomSnakes() ([]figure, error) {
	peer := float64(missing)
	if b.battlesnakeLoop != "" {
		output, err := exec.CommandContext(b.ctx, b.battlesnakeLoop).Output()
		if err == nil {
			peer, err = strconv.ParseFloat(string(bytes.TrimSpace(output)), 64)
		}
		if err != nil {
			return nil, fmt.Errorf("the Battlesnake loop: %w", err)
		}
	}
	figures := []figure{{"Battlesnake engine's seeded loop, nothing stored, games/s", peer}}
	for _, preset := range []string{"battlesnake", "classic"} {
		ours, err := b.fourRandomSnakes(preset, 50_000)
		if err != nil {
			return nil, err
		}
		games := float64(ours.Matches)
		figures = append(figures,
			figure{preset + " preset, all stored, games/s", games / ours.seconds},
			figure{preset + " preset / engine", ratio(games/ours.seconds, peer)},
			figure{preset + " preset, moves a game", float64(ours.Moves) / games},
			figure{preset + " preset, bytes a match on disk", float64(ours.databaseBytes) / games})
	}
	return figures, nil
}

func (b *bench) memory() ([]figure, error) {
	var figures []figure
	for _, games := range []int{100_000, 1_000_000} {
		ours, err := b.fourRandomSnakes("battlesnake", games)
		if err != nil {
			return nil, err
		}
		figures = append(figures,
			figure{fmt.Sprintf("%d matches, peak MB", ours.Matches), ours.peakMB},
			figure{fmt.Sprintf("%d matches, games/s", ours.Matches), float64(ours.Matches) / ours.seconds})
	}
	return figures, nil
}
