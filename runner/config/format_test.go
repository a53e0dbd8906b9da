package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/runner/config"
)

func TestAFormatThatCannotWorkIsRefusedAtItsLine(t *testing.T) {
	const head = "game.name = 'tron'\nbot = [{builtin = 'random'}, {builtin = 'greedy'}]\n"
	for keys, want := range map[string]string{
		"[format]\nkind = 'swiss'\nrounds = 2":                                 ":5: format.rounds: 2 bots have enough opponents",
		"[format]\nkind = 'sprt'\nelo0 = 5\nelo1 = 2.5":                        ":6: format.elo1: it must be above elo0",
		"[format]\nkind = 'sprt'\nalpha = 0":                                   ":5: format.alpha: 0 would pass for the default",
		"[format]\nkind = 'adaptive'\nmargin = nan":                            ":5: format.margin: NaN is not a finite number",
		"[format]\nbest_of = 3":                                                ":4: format.best_of: it has no meaning",
		"[format.stage]\nkind = 'swiss'":                                       ":3: format.stage: write [[format.stage]]",
		"[[format.stage]]\nadvance = 2\n[[format.stage]]\nkind = 'ladder'":     ":6: format.stage[2].kind: must be one of",
		"[format]\nkind = 'knockout'\ntie_breaks = 0\nseeding = ['strongest']": ":6: format.seeding: no bot is named",
	} {
		path := filepath.Join(t.TempDir(), "cup.toml")
		if err := os.WriteFile(path, []byte(head+keys), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := config.Load(path, builtin.Games()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q in: %v", want, err)
		}
	}
}
