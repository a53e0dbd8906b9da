package snake

import (
	"errors"
	"strings"
	"testing"

	"github.com/botarena/botarena/rules"
)

func TestBadOptionsAreNamed(t *testing.T) {
	for _, c := range []struct {
		preset     string
		options    options
		key, words string
	}{
		{"classic", options{"width": 4}, "width", "from 5 to 100"},
		{"classic", options{"height": 101}, "height", "from 5 to 100"},
		{"classic", options{"food": -1}, "food", "from 0 to 100"},
		{"classic", options{"max_ticks": 0}, "max_ticks", "from 1 to"},
		{"classic", options{"tick_ms": 0}, "tick_ms", "from 10 to"},
		{"classic", options{"respawn_delay": 0}, "respawn_delay", "respawn = true"},
		{"classic", options{"map": "royale"}, "map", "no effect"},
		{"classic", options{"minimum_food": 1}, "minimum_food", "no effect"},
		{"party", options{"respawn_delay": -1}, "respawn_delay", "from 0 to"},
		{"battlesnake", options{"ruleset": "wrapped-constrictor"}, "ruleset", "wrapped_constrictor"},
		{"battlesnake", options{"map": "maze"}, "map", "standard, empty, royale"},
		{"battlesnake", options{"wrap": true}, "wrap", `"wrapped"`},
		{"battlesnake", options{"respawn": true}, "respawn", "no effect"},
		{"battlesnake", options{"food": 3}, "food", "no effect"},
		{"battlesnake", options{"hazard_damage": 14}, "hazard_damage", `"royale"`},
		{"battlesnake", options{"map": "empty", "food_spawn_chance": 15}, "food_spawn_chance", `"empty"`},
		{"battlesnake", options{"map": "royale", "shrink_every": 0}, "shrink_every", "from 1 to"},
	} {
		_, err := Game.Configure(rules.Settings{Preset: c.preset, Options: c.options})
		problem, ok := errors.AsType[*rules.OptionError](err)
		if !ok || problem.Key != c.key || !strings.Contains(problem.Problem, c.words) {
			t.Errorf("%s %v: got %v, want an error for %s with %q", c.preset, c.options, err, c.key, c.words)
		}
	}
}

func TestSeatsFollowFromTheConfig(t *testing.T) {
	for _, c := range []struct {
		preset      string
		options     options
		least, most int
		dropIn      bool
	}{
		{"classic", nil, 2, 10, false},
		{"classic", options{"height": 11}, 2, 5, false},
		{"party", nil, 1, 10, true},
		{"party", options{"respawn": false}, 2, 10, false},
		{"battlesnake", nil, 1, 16, false},
		{"battlesnake", options{"width": 5, "height": 5}, 1, 8, false},
		{"battlesnake", options{"width": 5, "height": 6}, 1, 14, false},
	} {
		spec := configure(t, c.preset, 0, c.options).Spec
		if spec.MinSeats != c.least || spec.MaxSeats != c.most || spec.DropIn != c.dropIn {
			t.Errorf("%s %v: got %+v", c.preset, c.options, spec)
		}
	}
}
