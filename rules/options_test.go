package rules_test

import (
	"errors"
	"io/fs"
	"math"
	"testing"
	"testing/fstest"
	"time"

	"github.com/botarena/botarena/rules"
)

type options = map[string]any

const plainConfig = `{"ticks":10,"mode":"sum","loud":false,"bonus":[1,2],"size":{"width":5}}`

func TestInfo(t *testing.T) {
	info := tallyGame.Info()
	wantSlice(t, "presets", info.Presets, "plain", "quick")
	wantSlice(t, "options", info.Options, "bonus", "loud", "map", "mode", "size", "ticks")
}

func TestDefaults(t *testing.T) {
	v := configure(t, tallyGame, rules.Settings{})
	if string(v.Config) != plainConfig || v.Game != "tally" || v.Version != 3 || v.Players != 2 || !v.Proto {
		t.Errorf("got %+v with the config %s", v, v.Config)
	}
	if v.Spec.MaxSeats != rules.MaxSeats {
		t.Errorf("%d seats are on offer", v.Spec.MaxSeats)
	}
	if limits := configure(t, tallyGame, rules.Settings{Preset: "quick"}).Limits; limits.Move != time.Second {
		t.Errorf("the preset's limits became %+v", limits)
	}
	if configure(t, nimGame, rules.Settings{}).Proto {
		t.Error("a game without protobuf tags offers protobuf")
	}
}

func TestOptionsReplaceThePresetsValues(t *testing.T) {
	v := configure(t, tallyGame, rules.Settings{Options: options{
		"ticks": 20.0, "mode": "total", "loud": true, "bonus": []any{int64(9)}, "size": options{},
	}})
	if want := `{"ticks":20,"mode":"total","loud":true,"bonus":[9],"size":{"width":0}}`; string(v.Config) != want {
		t.Errorf("got %s, want %s", v.Config, want)
	}
	if after := configure(t, tallyGame, rules.Settings{}).Config; string(after) != plainConfig {
		t.Errorf("the preset became %s", after)
	}
}

func TestBadSettingsNameTheKeyAndTheFix(t *testing.T) {
	option := func(key string, value any) rules.Settings { return rules.Settings{Options: options{key: value}} }
	for want, settings := range map[string]rules.Settings{
		`preset: tally has no preset "slow"; use one of: plain, quick`:          {Preset: "slow"},
		"players: tally with these options seats 1 to 64 players, not 65":       {Players: 65},
		"players: tally with these options seats 1 to 64 players, not -1":       {Players: -1},
		"tick: no such option; use one of: bonus, loud, map, mode, size, ticks": option("tick", 1),

		"ticks: must be from 1 to 99, not 100":                option("ticks", 100),
		"ticks: must be a whole number, not 1.5":              option("ticks", 1.5),
		`ticks: must be a whole number, not "5"`:              option("ticks", "5"),
		"ticks: must be a whole number, not NaN":              option("ticks", math.NaN()),
		"ticks: 5000000000 is out of range":                   option("ticks", int64(5e9)),
		`mode: must be one of sum, total, not "max"`:          option("mode", "max"),
		"mode: must be text in quotes, not 1":                 option("mode", 1),
		`loud: must be true or false, not "yes"`:              option("loud", "yes"),
		"loud: must be true or false, not <nil>":              option("loud", nil),
		"bonus: must be a list, not 1":                        option("bonus", 1),
		"size: must be a table, not 1":                        option("size", 1),
		`size: width must be a whole number, in {"width":""}`: option("size", options{"width": ""}),
		`size: unknown field "depth"`:                         option("size", options{"depth": 1}),
	} {
		_, err := tallyGame.Configure(settings)
		if problem, ok := errors.AsType[*rules.OptionError](err); !ok || problem.Error() != want {
			t.Errorf("got %v, want the option error %s", err, want)
		}
	}
}

func TestEveryBadOptionIsReported(t *testing.T) {
	_, err := tallyGame.Configure(rules.Settings{Options: options{"mode": 1, "loud": 1}})
	wantError(t, err, "loud: must be true or false, not 1\nmode: must be text")
}

func TestFileOptions(t *testing.T) {
	files := fstest.MapFS{"maze.txt": {Data: []byte("#.#\n")}, "latin.txt": {Data: []byte("caf\xe9")}}
	withMap := func(name string) rules.Settings {
		return rules.Settings{Options: options{"map": name}, ReadFile: func(name string) (string, error) {
			text, err := fs.ReadFile(files, name)
			return string(text), err
		}}
	}
	want := plainConfig[:len(plainConfig)-1] + `,"map":"#.#\n"}`
	for name, settings := range map[string]rules.Settings{"file": withMap("maze.txt"), "text": {Options: options{"map": "#.#\n"}}} {
		if got := configure(t, tallyGame, settings).Config; string(got) != want {
			t.Errorf("from %s: got %s, want %s", name, got, want)
		}
	}
	if got := configure(t, tallyGame, withMap("")).Config; string(got) != plainConfig {
		t.Errorf("with no file: got %s", got)
	}
	_, err := tallyGame.Configure(withMap("lost.txt"))
	wantError(t, err, "map: open lost.txt")
	_, err = tallyGame.Configure(withMap("latin.txt"))
	wantError(t, err, "map: latin.txt is not UTF-8 text")
}

func TestLoadRefusesWhatItCannotPlay(t *testing.T) {
	for config, want := range map[string]string{
		`{"ticks":5,"mode":"sum","newer":1}`: `unknown field "newer"`,
		`{"ticks":0,"mode":"sum"}`:           "ticks: must be from 1 to 99",
		`{"ticks":5,`:                        "reading a config of tally",
	} {
		_, err := tallyGame.Load([]byte(config), 2)
		wantError(t, err, want)
	}
}
