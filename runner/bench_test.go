package runner_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/botarena/botarena/rules/snake"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

// BenchmarkFourRandomSnakes is for profiling. "go run ./bench" has the comparisons.
func BenchmarkFourRandomSnakes(b *testing.B) {
	tournament := config.Tournament{
		Game:   config.Game{Rules: snake.Game, Preset: "battlesnake", Players: 4},
		Format: format.Config{Games: b.N},
	}
	for i := range 4 {
		tournament.Bots = append(tournament.Bots, builtin(fmt.Sprint("bot", i), "random"))
	}
	if _, err := runner.Run(b.Context(), tournament, runner.Options{Database: filepath.Join(b.TempDir(), "bench.db")}); err != nil {
		b.Fatal(err)
	}
}
