package runner

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
)

// A stored match does not say how long its opening was, and a run that resumes must draw the
// same ones. So these sums may change only with a game's version.
func TestOpeningsNeverChange(t *testing.T) {
	want := map[string]string{"tron 1": "44c23e0311e226eb", "snake 1": "d8ccb40b7a79db07", "brawl 1": "96aa7cba4b882e65"}
	for _, game := range builtin.Games() {
		info, sum := game.Info(), sha256.New()
		settings := []rules.Settings{{Players: 2}, {Players: 4}}
		switch info.Name {
		case "tron":
			settings = append(settings, rules.Settings{Players: 2, Options: map[string]any{"width": 7, "height": 7, "moves": "in-turn"}},
				rules.Settings{Players: 2, Options: map[string]any{"obstacles": 20}})
		case "snake":
			settings = append(settings, rules.Settings{Preset: "battlesnake", Players: 4}, rules.Settings{Players: 2, Options: map[string]any{"obstacles": 20}})
		}
		for _, setting := range settings {
			variant, err := game.Configure(setting)
			if err != nil {
				t.Fatal(err)
			}
			for seed := range uint64(30) {
				// The long ones are cut short.
				for _, moves := range []int{4, 30} {
					fmt.Fprintln(sum, drawOpening(variant, info, seed, moves))
				}
			}
		}
		if name, got := fmt.Sprint(info.Name, " ", info.Version), fmt.Sprintf("%.8x", sum.Sum(nil)); got != want[name] {
			t.Errorf("the openings of %s sum to %s, not %s: drawOpening or the random bot has changed", name, got, want[name])
		}
	}
}
