package config_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/internal/words"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

type mazeConfig struct {
	Width  int        `json:"width"`
	Height int        `json:"height"`
	Map    rules.File `json:"map"`
	Food   []int      `json:"food"`
}

// maze is a game that can be configured, but not played.
func maze() rules.Ruleset {
	bot := rules.BotFunc(func(_, _ *struct{}) {})
	return &rules.Game[mazeConfig, struct{}, struct{}]{
		Name: "maze",
		Presets: []rules.Preset[mazeConfig]{
			{Name: "small", Config: mazeConfig{Width: 9, Height: 9}},
			{Name: "strict", Config: mazeConfig{Width: 9, Height: 9}, Limits: rules.Limits{Move: 100 * time.Millisecond, FirstMove: time.Second, Strikes: 1}},
		},
		Resolve: func(c *mazeConfig) (rules.Spec, error) {
			return rules.Spec{MinSeats: 2, MaxSeats: 4}, errors.Join(rules.InRange("width", c.Width, 3, 99), rules.InRange("height", c.Height, 3, 99))
		},
		Bots: map[string]rules.Bot{"random": bot, "strong": bot},
	}
}

func write(t testing.TB, path, text string, mode os.FileMode) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), mode)); err != nil {
		t.Fatal(err)
	}
}

// inFolder moves to a new folder that has a few programs and files, and its own PATH.
func inFolder(t testing.TB) string {
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("PATH", filepath.Join(dir, "bin"))
	for _, program := range []string{"mybot", "twin", "bin/twin", "bin/python3"} {
		write(t, program, "#!/bin/sh\n", 0o755)
	}
	write(t, "bot.py", "", 0o644)
	return dir
}

func load(t testing.TB, text string) (config.Tournament, error) {
	write(t, "cup.toml", text, 0o644)
	return config.Load("cup.toml", []rules.Ruleset{maze()})
}

func loadPlan(t *testing.T, text string) *config.Plan {
	t.Helper()
	tournament, err := load(t, text)
	if err != nil {
		t.Fatal(err)
	}
	return check(t, tournament)
}

func check(t *testing.T, tournament config.Tournament) *config.Plan {
	t.Helper()
	plan, err := tournament.Check()
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

const (
	game    = "[game]\nname = 'maze'\n"
	twoBots = "[[bot]]\nbuiltin = 'random'\n[[bot]]\nbuiltin = 'strong'\n"
)

func TestEveryKeyIsRead(t *testing.T) {
	dir := inFolder(t)
	got, err := load(t, `name = "Кубок 春"
seed = 0
game = {name = "maze", preset = "strict", players = 3, width = 20}
format = {kind = "round-robin", games = 6}
limits = {move = "1s", first_move = "2s", start = "3s", connect = "4m", reconnect = "5s", strikes = "never"}
bot = [
  {name = "a", command = "python3 'my bot.py'", files = ["*.py"]},
  {name = "b", command = ["./mybot", "a|b"], files = []},
  {name = "c", connect = true, version = "2"},
  {builtin = "strong"},
]`)
	if err != nil {
		t.Fatal(err)
	}
	want := config.Tournament{
		Name: "Кубок 春", Seed: new(int64), Dir: dir, File: filepath.Join(dir, "cup.toml"),
		Game:   config.Game{Rules: got.Game.Rules, Preset: "strict", Players: 3, Options: map[string]any{"width": int64(20)}},
		Format: format.Config{Kind: "round-robin", Games: 6},
		Limits: config.Limits{
			Move: time.Second, FirstMove: 2 * time.Second, Start: 3 * time.Second,
			Connect: 4 * time.Minute, Reconnect: 5 * time.Second, Strikes: rules.NeverForfeit,
		},
		Bots: []config.Bot{
			{Name: "a", Command: []string{"python3", "my bot.py"}, Files: []string{"*.py"}},
			{Name: "b", Command: []string{"./mybot", "a|b"}, Files: []string{}},
			{Name: "c", Connect: true, Version: "2"},
			{Builtin: "strong"},
		},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("read\n%+v, want\n%+v", got, want)
	}
	if plan := check(t, got); plan.Schedule.Matches() != 24 || !strings.Contains(string(plan.Variant.Config), `"width":20`) {
		t.Errorf("planned %d matches of %s", plan.Schedule.Matches(), plan.Variant.Config)
	}
}

func TestAPlanHasDefaultsAndOneSpelling(t *testing.T) {
	inFolder(t)
	plan := loadPlan(t, "game.name = 'MAZE'\nformat.kind = 'Round-Robin'\nbot = [{builtin = 'Strong'}, {builtin = 'RANDOM'}]")
	// Checking a plan's tournament again changes nothing.
	for _, p := range []*config.Plan{plan, check(t, plan.Tournament)} {
		got := []any{p.Name, p.Seed == nil, p.Game.Preset, p.Game.Players, p.Format, p.Bots[0].Name, p.Bots[1].Builtin, p.Bots[1].Kind(), p.Variant.Accepts(p.Bots[0].Go)}
		want := []any{"cup", true, "small", 2, format.Config{Kind: "round-robin", Games: 20}, "random", "strong", "builtin", true}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestLimitsComeFromThePresetAndThenTheDefaults(t *testing.T) {
	inFolder(t)
	const ms = time.Millisecond
	for text, want := range map[string]config.Limits{
		"":                       {Move: 500 * ms, FirstMove: 500 * ms, Strikes: 3},
		"[limits]\nmove = '5ms'": {Move: 5 * ms, FirstMove: 5 * ms, Strikes: 3},
		"preset = 'Strict'":      {Move: 100 * ms, FirstMove: 1000 * ms, Strikes: 1},
		"preset = 'strict'\n[limits]\nmove = '2s'\nstrikes = 5": {Move: 2000 * ms, FirstMove: 2000 * ms, Strikes: 5},
	} {
		want.Start, want.Connect, want.Reconnect = 10*time.Second, time.Minute, 10*time.Second
		if got := loadPlan(t, twoBots+game+text).Limits; got != want {
			t.Errorf("%q gives %+v, want %+v", text, got, want)
		}
	}
}

func TestPathsAreRelativeToTheConfig(t *testing.T) {
	dir := inFolder(t)
	write(t, "map.txt", "##", 0o644)
	write(t, "cup.toml", game+"map = 'map.txt'\n"+twoBots+"[[bot]]\nname = 'x'\ncommand = './mybot'\nfiles = ['*.py']", 0o644)
	t.Chdir(t.TempDir())
	if _, err := config.Load(filepath.Join(dir, "cup.toml"), []rules.Ruleset{maze()}); err != nil {
		t.Error(err)
	}
}

func TestATournamentInGo(t *testing.T) {
	dir := inFolder(t)
	tournament := config.Tournament{
		Game: config.Game{Rules: maze()},
		Bots: []config.Bot{{Builtin: "strong"}, {Name: "mine", Go: rules.BotFunc(func(_, _ *struct{}) {})}},
	}
	plan := check(t, tournament)
	if plan.Name != "maze" || plan.Dir != dir || plan.Bots[0].Kind() != "go" || tournament.Bots[0].Name != "" {
		t.Errorf("%+v gave %+v", tournament, plan)
	}

	tournament.Dir, tournament.Limits = "absent", config.Limits{Move: 50, Strikes: -2}
	tournament.Game.Options = map[string]any{"players": 3}
	tournament.Bots[1].Go = rules.BotFunc(func(_, _ *int) {})
	_, err := tournament.Check()
	wantProblems(t, err, `dir: "absent" is not a folder`, "game.players: it is not an option", "limits.move: 50ns is out of range",
		"limits.strikes: -2 is too few", "bot[2].go: this bot was written for another game")

	_, err = config.Tournament{}.Check()
	wantProblems(t, err, "game.name: no game is given; set Game.Rules", "bot: there are no bots")
}

func TestSplitCommand(t *testing.T) {
	for line, want := range map[string][]string{
		" python3\tbot.py --depth=3 ":    {"python3", "bot.py", "--depth=3"},
		`"my bot" a\ b '' 'C:\new' #1`:   {"my bot", "a b", "", `C:\new`, "#1"},
		`sh -c "X=$Y ./bot | tee \"a\""`: {"sh", "-c", `X=$Y ./bot | tee "a"`},
		`C:\\new\\bot.exe a~b`:           {`C:\new\bot.exe`, "a~b"},
	} {
		if got, err := words.Split(line); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v; want %q", line, got, err, want)
		}
	}
	for line, want := range map[string]string{
		"a | b": "sh -c", "a 2>x": "sh -c", "a; b": "sh -c", "a && b": "sh -c", "a <x": "sh -c", "X=1 a": "sh -c",
		"$HOME/a": "sh -c", "a `b`": "sh -c", "a $(b)": "sh -c", "~/a": "sh -c",
		`bots\new.exe`: "backslash", `"C:\my bot.exe"`: "backslash", `a "b`: "quote", " ": "empty",
	} {
		if got, err := words.Split(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %q, %v; want an error about %s", line, got, err, want)
		}
	}
}

func TestParseOption(t *testing.T) {
	for text, want := range map[string]any{
		"30": int64(30), " true": true, `"30"`: "30", "maps/a=b.txt": "maps/a=b.txt", "": "",
		"[1, 2]": []any{int64(1), int64(2)}, "2026-01-02": "2026-01-02", "1\nb = 2": "1\nb = 2",
	} {
		if key, got, err := config.ParseOption("k =" + text); key != "k" || err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %q, %#v, %v; want %#v", text, key, got, err, want)
		}
	}
	for _, text := range []string{"width", "=3", "k=" + strings.Repeat("{a=", 30_000)} {
		if _, _, err := config.ParseOption(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestCheckName(t *testing.T) {
	for name, valid := range map[string]bool{
		"my bot": true, "بوت": true, "👩\u200d🚀": true, "<b>=a/b@c": true, strings.Repeat("蛇", 64): true,
		strings.Repeat("a", 65): false, "": false, " a": false, "a\nb": false, "\x1b[2J": false,
		"a\u202eb": false, "a\u2028b": false, "\xff": false,
	} {
		if err := config.CheckName(name); (err == nil) != valid {
			t.Errorf("%q: %v", name, err)
		}
	}
}
