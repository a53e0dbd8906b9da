package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/botarena/botarena/leaderboard"
)

const configFile = "bench.toml"

// played is the result and the cost of one "botarena run".
type played struct {
	leaderboard.Standings
	spent
	databaseBytes int64
}

// play plays a config on a new database, and copies its progress to stderr if that is set.
func (b *bench) play(config string, stderr io.Writer, args ...string) (result played, err error) {
	dir, err := b.folder(configFile, config)
	if err != nil {
		return result, err
	}
	defer os.RemoveAll(dir)
	var stdout bytes.Buffer
	cmd := b.command(dir, b.botarena, append([]string{"run", configFile, "--json"}, args...)...)
	cmd.Stdout, cmd.Stderr = &stdout, stderr
	if result.spent, err = execute(cmd); err != nil {
		return result, err
	}
	database, err := os.Stat(filepath.Join(dir, "botarena.db"))
	if err != nil {
		return result, err
	}
	result.databaseBytes = database.Size()
	err = json.Unmarshal(stdout.Bytes(), &result.Standings)
	return result, err
}

// faultless makes an error of any fault, since one would bend the figures.
func faultless(result played, err error) (played, error) {
	for _, bot := range result.Rows {
		if bot.Timeouts+bot.Crashes+bot.Invalid+bot.NoShows > 0 {
			return result, fmt.Errorf("a bot had faults: %+v", bot)
		}
	}
	return result, err
}

func (b *bench) tournament(config string) (played, error) {
	return faultless(b.play(config, nil))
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
	peer, err := b.askLoop("games")
	if err != nil {
		return nil, err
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
