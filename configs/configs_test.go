package configs_test

import (
	"testing"

	"github.com/botarena/botarena/configs"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/runner/config"
)

func TestEveryFormatHasAnExampleThatLoads(t *testing.T) {
	shown := map[string]bool{}
	for _, name := range configs.Names(builtin.Games()) {
		tournament, err := config.Load(name+".toml", builtin.Games())
		if err != nil {
			t.Fatal(err)
		}
		shown[tournament.Format.WithDefaults(2, 2).Kind] = true
	}
	for _, kind := range []string{"round-robin", "gauntlet", "swiss", "knockout", "stages", "sprt", "adaptive", "ladder", "tune"} {
		if !shown[kind] {
			t.Errorf("no example of %s", kind)
		}
	}
}
