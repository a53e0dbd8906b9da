package config_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/runner/config"
)

func TestEachStatedLimitIsReachedAndNotPassed(t *testing.T) {
	inFolder(t)
	stage := "[[format.stage]]\nadvance = 2\n"
	for _, c := range []struct {
		// keys follow the game's name, with %d for the value on trial.
		game, keys string
		limit      int
		key        string
	}{
		{"tron", "width = %d", 200, "game.width"},
		{"tron", "max_ticks = %d", 1_000_000, "game.max_ticks"},
		{"tron", "max_players = %d", 8, "game.max_players"},
		{"snake", "height = %d", 100, "game.height"},
		{"snake", "max_ticks = %d", 1_000_000, "game.max_ticks"},
		{"snake", "food = %d", 100, "game.food"},
		{"brawl", "half_size = %d", 100, "game.half_size"},
		{"brawl", "max_ticks = %d", 1_000_000, "game.max_ticks"},
		{"brawl", "max_players = %d", 64, "game.max_players"},
		{"brawl", "max_players = 2\nfireball_cooldown = 1\nfireball_burnout = 1\nfireball_life = %d", 2048, "game.fireball_cooldown"},
		{"tron", "[limits]\nstart = '%dh'", 24, "limits.start"},
		{"tron", "[format]\ngames = %d", 1_000_000_000, "format.games"},
		{"tron", "[format]\nkind = 'swiss'\ngames = %d", 10_000, "format.games"},
		{"tron", "[format]\nkind = 'knockout'\nbest_of = %d", 10_000, "format.best_of"},
		{"tron", "[format]\nkind = 'knockout'\ntie_breaks = %d", 100, "format.tie_breaks"},
		{"tron", "[format]\nkind = 'adaptive'\nbudget = %d", 1_000_000_000, "format.budget"},
		{"tron", "[format]\nkind = 'sprt'\nelo1 = %d", 800, "format.elo1"},
		{"tron", "[format]\nkind = 'sprt'\nmodel = 'normalized'\nelo1 = %d", 200, "format.elo1"},
	} {
		wantLimit(t, c.key, c.limit, func(value int) string { return builtinCup(c.game, fmt.Sprintf(c.keys, value), 2) })
	}
	wantLimit(t, "format.stage", 16, func(stages int) string {
		return builtinCup("tron", strings.Repeat(stage, stages-1)+"[[format.stage]]", 2)
	})
	for _, kind := range []string{"adaptive", "ladder"} {
		wantLimit(t, "format.kind", 1000, func(bots int) string { return builtinCup("tron", "[format]\nkind = '"+kind+"'", bots) })
	}
}

func builtinCup(game, keys string, bots int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "[game]\nname = '%s'\n%s\n", game, keys)
	for bot := range bots {
		fmt.Fprintf(&text, "[[bot]]\nname = '%d'\nbuiltin = 'random'\n", bot)
	}
	return text.String()
}

// wantLimit wants a config to load at the limit, and to be refused at a key just past it.
func wantLimit(t *testing.T, key string, limit int, text func(value int) string) {
	t.Helper()
	for _, value := range []int{limit, limit + 1} {
		write(t, "cup.toml", text(value), 0o644)
		_, err := config.Load("cup.toml", builtin.Games())
		if (err != nil) != (value > limit) || err != nil && !strings.Contains(err.Error(), ": "+key+": ") {
			t.Errorf("%s at %d: got %v", key, value, err)
		}
	}
}
