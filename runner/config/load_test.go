package config_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/botarena/botarena/runner/config"
)

// wantProblems wants exactly one line of error for each prefix.
func wantProblems(t *testing.T, err error, prefixes ...string) {
	t.Helper()
	if _, ok := errors.AsType[*config.Error](err); !ok {
		t.Fatalf("error is %v, want %q", err, prefixes)
	}
	lines := strings.Split(err.Error(), "\n")
	if len(lines) != len(prefixes) {
		t.Fatalf("error is\n%v\nwant\n%s", err, strings.Join(prefixes, "\n"))
	}
	for i, line := range lines {
		if !strings.HasPrefix(line, prefixes[i]) {
			t.Errorf("problem is\n%s\nwant\n%s", line, prefixes[i])
		}
	}
}

// wantMarkedProblems loads a config in which each line at fault ends in "#! " and the start of its problem.
func wantMarkedProblems(t *testing.T, text string) {
	t.Helper()
	var want []string
	for i, line := range strings.Split(text, "\n") {
		for _, problem := range strings.Split(line, "#! ")[1:] {
			want = append(want, fmt.Sprintf("cup.toml:%d: %s", i+1, problem))
		}
	}
	_, err := load(t, text)
	wantProblems(t, err, want...)
}

func TestOneMistakeMakesOneProblem(t *testing.T) {
	inFolder(t)
	const rest = "\n" + game + twoBots
	const inGame, inLimits, inFormat = twoBots + game, game + twoBots + "[limits]\n", game + twoBots + "[format]\n"
	const third = game + twoBots + "[[bot]]\nname = 'x'\n"
	for _, text := range []string{
		"namme = 'x' #! namme: unknown key; did you mean name?" + rest,
		"colour = 1 #! colour: unknown key; use one of: name, seed, game, format, limits, bot" + rest,
		`"a.b\u001b" = 1 #! "a.b\x1b": unknown key` + rest,
		"name = 'a@b' #! name: \"a@b\" has a / or an @" + rest,
		"name = '' #! name: it is empty" + rest,
		"seed = '1' #! seed: wrong type: the text \"1\"; write a whole number" + rest,
		"game = 'maze' #! game: wrong type: the text \"maze\"; write one table, with [game]\n" + twoBots,
		"#! game.name: no game is named; under [game], set name to one of: maze\n" + twoBots,
		"#! bot: there are no bots\n" + game,
		twoBots + "[Game] #! Game: wrong letter case; write game\nname = 'maze'",
		twoBots + "[game]\nName = 'maze' #! game.Name: wrong letter case; write name",
		twoBots + "[game]\nname = 'chess' #! game.name: unknown game \"chess\"; use one of: maze",
		game + "[[bots]] #! bots: unknown key; did you mean bot?\nbuiltin = 'random'",
		game + "[bot] #! bot: wrong type: a table; write [[bot]], with two brackets\nbuiltin = 'random'",
		"bot = ['random'] #! bot: wrong type: the list holds the text\n" + game,
		"[game] #! game.players: a match of 2 players needs 2 bots, not 1; add a bot\nname = 'maze'\n[[bot]]\nbuiltin = 'random'",

		inGame + "widht = 3 #! game.widht: unknown key; did you mean width?",
		inGame + "player = 2 #! game.player: unknown key; did you mean players?",
		inGame + "width = 1.5 #! game.width: must be a whole number",
		inGame + "width = nan #! game.width: must be a whole number",
		inGame + "width = 0 #! game.width: must be from 3 to 99",
		inGame + "preset = 'huge' #! game.preset: unknown preset \"huge\"; use one of: small, strict",
		inGame + "players = 0 #! game.players: 0 is too few",
		inGame + "players = 5 #! game.players: maze with these options seats 2 to 4 players",
		inGame + "players = 3 #! game.players: a match of 3 players needs 3 bots, not 2; add bots, or lower players",
		inGame + "map = 'absent.txt' #! game.map: cannot read ",
		inGame + "[game.extra] #! game.extra: unknown key; use one of: name, preset, players, food, height, map, width",

		inFormat + "kind = 'lottery' #! format.kind: must be one of round-robin",
		inFormat + "games = -1 #! format.games: -1 is too few",
		inFormat + "games = 2_000_000_000 #! format.games: must be from 1 to",
		inFormat + "games = 99_000_000_000 #! format.games: 99000000000 is too many",

		inLimits + `move = 50 #! limits.move: 50 has no unit; write "50ms" or "50s"`,
		inLimits + `move = "0.5" #! limits.move: 0.5 has no unit`,
		inLimits + `move = "fast" #! limits.move: the text "fast" is not a duration`,
		inLimits + `move = 0 #! limits.move: 0s is out of range; use from 1ms to 24h`,
		inLimits + `start = "-1s" #! limits.start: -1s is out of range`,
		inLimits + `move = "25h" #! limits.move: 25h0m0s is out of range`,
		inLimits + `first_move = "1ms" #! limits.first_move: 1ms is less than the 500ms`,
		inLimits + `first-move = "1s" #! limits.first-move: unknown key; did you mean first_move?`,
		inLimits + `strikes = -1 #! limits.strikes: -1 is too few`,
		inLimits + `strikes = "no" #! limits.strikes: wrong type: the text "no"; write a whole number, or "never"`,

		game + twoBots + "[[bot]] #! bot[3].command: nothing says how this bot plays\nname = 'x'",
		game + twoBots + "[[bot]] #! bot[3].name: this bot has no name\nconnect = true",
		game + twoBots + "[[bot]] #! bot[3].name: bot[1] is also named \"random\"\nbuiltin = 'random'",
		game + twoBots + "[[bot]]\nbiultin = 'random' #! bot[3].biultin: unknown key; did you mean builtin?",
		game + "[[bot]]\nconnect = true\nname = 'é'\n[[bot]]\nconnect = true\nname = 'E\u0301' #! bot[2].name: bot[1] is also named",
		third + "comand = './mybot' #! bot[3].comand: unknown key; did you mean command?",
		third + "connect = 'yes' #! bot[3].connect: wrong type",
		third + "builtin = 'best' #! bot[3].builtin: unknown built-in bot \"best\"; use one of: random, strong",
		third + "command = './mybot'\nconnect = true #! bot[3].connect: this bot has command and connect; keep one",
		third + "command = [] #! bot[3].command: nothing says",
		third + "command = [''] #! bot[3].command: the first word is empty",
		third + "command = ['./mybot', 3] #! bot[3].command: item 2 is the number 3",
		third + `command = ['./mybot', "\u0000"] #! bot[3].command: it has a NUL`,
		third + "command = ['python3 bot.py'] #! bot[3].command: cannot find the program \"python3 bot.py\" on PATH; install it, or give its path (in a list",
		third + "command = './absent' #! bot[3].command: cannot find the program \"./absent\"",
		third + "command = './bin' #! bot[3].command: \"./bin\" is a folder",
		third + "command = './bot.py' #! bot[3].command: \"./bot.py\" may not be run; use chmod +x",
		third + "command = 'mybot' #! bot[3].command: \"mybot\" is in the config's folder, not on PATH; write ./mybot",
		third + "command = 'twin' #! bot[3].command: \"twin\" is both in the config's folder and on PATH",
		third + "command = './mybot > log' #! bot[3].command: \">\" is shell syntax",
		third + "command = './mybot'\nfiles = [\n'bot.py',\n'*.rs', #! bot[3].files[2]: \"*.rs\" matches nothing\n]",
		third + "command = './mybot'\nfiles = ['**/*.py'] #! bot[3].files[1]: \"**/*.py\" has **",
		third + "command = './mybot'\nfiles = ['[a'] #! bot[3].files[1]: \"[a\" is not a valid glob",
		third + "connect = true\nfiles = ['bot.py'] #! bot[3].files: only a bot with a command has files",
	} {
		_, name, _ := strings.Cut(text, "#! ")
		t.Run(strings.Split(name, "\n")[0], func(t *testing.T) { wantMarkedProblems(t, text) })
	}
}

func TestEveryProblemIsToldAtOnce(t *testing.T) {
	inFolder(t)
	wantMarkedProblems(t, `notes = """ #! notes: unknown key
[[bot]]
name = "decoy" \""" ''' """""
limits . "move" = 5 #! limits.move: 5 has no unit
when = 1979-05-27 07:32:00 #! when: unknown key
bot = [ # [[bot]] "
  {builtin = "random"}, {builtin = "strong"},
  {name = "x", command = "absent"}, #! bot[3].command: cannot find
  {name = "X", connect = true}, #! bot[4].name: bot[3] is also named
]
[ 'game' ]
name = "maze"
food = [
  1, # ]
]
heihgt = 1 #! game.heihgt: unknown key
map = 3 #! game.map: must be text
width = 1000 #! game.width: must be from
players = 9 #! game.players: maze with these options
[format]
kind = "x" #! format.kind: must be one of`)
}

func TestLinesAreRightPastAnyValue(t *testing.T) {
	inFolder(t)
	scalars := rapid.SampledFrom([]string{
		`""`, `''`, `"a\"#]"`, `'\'`, `"\\"`, "'''\n[[bot]]\n'''''", "\"\"\"\n\"\"x = 1\\\n\"\"\"\"", `""""""`, "-1.5e3", "1979-05-27 07:32:00", "true",
	})
	gaps := rapid.SampledFrom([]string{"", " ", "\n", " # \"[{'\n\n"})
	var values *rapid.Generator[string]
	values = rapid.Custom(func(t *rapid.T) string {
		gap := gaps.Draw(t, "gap")
		switch rapid.IntRange(0, 5).Draw(t, "kind") {
		case 4:
			return "[" + gap + strings.Join(rapid.SliceOfN(values, 0, 3).Draw(t, "items"), ","+gap) + gap + "]"
		case 5:
			return "{" + gap + `a."=" = ` + values.Draw(t, "value") + gap + "}"
		}
		return scalars.Draw(t, "scalar")
	})
	rapid.Check(t, func(r *rapid.T) {
		text, want := game+twoBots, []config.Problem{}
		for i, value := range rapid.SliceOfN(values, 1, 4).Draw(r, "values") {
			text += fmt.Sprintf("[[bot]]\nname = '%d'\nconnect = true%s\n", i, gaps.Draw(r, "gap"))
			want = append(want, config.Problem{Line: 1 + strings.Count(text, "\n"), Key: fmt.Sprintf("bot[%d].x", i+3)})
			text += "x = " + value + "\n"
		}
		_, err := load(t, text)
		got, ok := errors.AsType[*config.Error](err)
		if !ok || len(got.Problems) != len(want) {
			r.Fatalf("%s\ngives %v", text, err)
		}
		for i, problem := range got.Problems {
			if problem.Line != want[i].Line || problem.Key != want[i].Key {
				r.Fatalf("%s\ngives %+v, want %+v", text, problem, want[i])
			}
		}
	})
}

func TestSyntaxErrorsHaveALineAndAFix(t *testing.T) {
	inFolder(t)
	for text, fix := range map[string]string{
		"move = 100ms": "straight quotes", "preset = “small”": "straight quotes", "preset = 'small": "straight quotes",
		"width =\u00a03": "no-break space", "width: 3": "key = value", "width": "key = value", "width =": "key = value",
		"name = 'maze'": "once", "[game]": "once", "[limits": "[[bot]]",
		`map = "C:\maps"`: "single quotes", `map = "C:\Users"`: "single quotes", "map = 'caf\xe9'": "save the file as UTF-8",
	} {
		t.Run(text, func(t *testing.T) {
			_, err := load(t, game+text+"\n"+twoBots)
			wantProblems(t, err, "cup.toml:3: ")
			if !strings.Contains(err.Error(), fix) {
				t.Errorf("%v does not say %q", err, fix)
			}
		})
	}
}

func TestEncodingsAndLineEndsDoNotMatter(t *testing.T) {
	inFolder(t)
	for name, as := range map[string]encoding.Encoding{
		"UTF-8":          unicode.UTF8,
		"UTF-8 with BOM": unicode.UTF8BOM,
		"UTF-16 LE":      unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16 BE":      unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		save := func(text, lineEnd string) string {
			saved, err := as.NewEncoder().String(strings.ReplaceAll(text, "\n", lineEnd))
			if err != nil {
				t.Fatal(err)
			}
			return saved
		}
		for lineEnd, word := range map[string]string{"\n": "café cup", "\r\n": "кубок весны", "\r": "春 の 大会"} {
			write(t, word+".txt", save("#é\n##\n", lineEnd), 0o644)
			plan := loadPlan(t, save("name = '"+word+"'\n"+game+"map = '"+word+".txt'\n"+twoBots, lineEnd))
			if plan.Name != word || !strings.Contains(string(plan.Variant.Config), `"map":"#é\n##\n"`) {
				t.Errorf("%s with %q gives %q and %s", name, lineEnd, plan.Name, plan.Variant.Config)
			}
			_, err := load(t, save(game+"oops = 1\n"+twoBots, lineEnd))
			wantProblems(t, err, "cup.toml:3: game.oops")
		}
	}
}

func manyBots(count int) string {
	var text strings.Builder
	text.WriteString(game)
	for i := range count {
		fmt.Fprintf(&text, "[[bot]]\nname = 'bot %d'\ncommand = 'python3 bot.py %[1]d'\n", i)
	}
	return text.String()
}

func TestSizeLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("reads megabytes of config")
	}
	inFolder(t)
	if plan := loadPlan(t, manyBots(2000)); len(plan.Bots) != 2000 {
		t.Errorf("read %d bots", len(plan.Bots))
	}
	for want, text := range map[string]string{
		"cup.toml:3: bot: 2001 bots are over the limit": manyBots(2001),
		"cup.toml: the file is over the limit of 1 MiB": strings.Repeat("\n", 1<<20+1),
		"cup.toml:1: a key is too long or nested":       "a = " + strings.Repeat("{a=", 300_000),
		"cup.toml:2: a key is too long or nested":       "\na = " + strings.Repeat("[", 900_000),
		"cup.toml:3: a key is too long or nested":       game + strings.Repeat("a.", 1000) + "a = 1",
	} {
		_, err := load(t, text)
		wantProblems(t, err, want)
	}
	_, err := load(t, strings.ReplaceAll(manyBots(150), "python3", "absent"))
	if err == nil || strings.Count(err.Error(), "\n") != 100 || !strings.HasSuffix(err.Error(), "and 50 more") {
		t.Errorf("150 problems are shown as\n%v", err)
	}
}

func TestAFileThatCannotBeUsed(t *testing.T) {
	inFolder(t)
	for _, path := range []string{"absent.toml", "bin"} {
		_, err := config.Load(path, nil)
		wantProblems(t, err, path+": ")
	}
	write(t, "a@b.toml", game+twoBots, 0o644)
	_, err := config.Load("a@b.toml", nil)
	wantProblems(t, err, "a@b.toml:1: name: the file's name cannot be", "a@b.toml:2: game.name: unknown game")
}

// FuzzLoad wants a config to be refused at lines that it has, or else to pass its check
// again and plan a match that seats different bots.
func FuzzLoad(f *testing.F) {
	f.Add(manyBots(2) + "files = ['*']\n[limits]\nmove = '1s'\n")
	f.Add(manyBots(1) + "version = '2'\ndir = '.'\nbuild = 'python3 bot.py'\n" +
		"params = { a = 1, b = 'x', c = { min = -1.5, max = 2, start = 0 }, d = { min = 0, max = 1 } }\n[format]\nkind = 'tune'\nbudget = 20\n")
	f.Add(strings.Replace(manyBots(3), game, game+"width = [5, 7]\nplayers = [2, 3]\n", 1) + "[[bot]]\nstored = 'mine@prev'\n[limits]\nbank = '2s'\n")
	f.Add(manyBots(1) + "[[bot]]\nglob = '*.py'\ncommand = 'python3 {file}'\n")
	f.Add("\r'")
	f.Add("bot = [{a.b = [[1], {}]}]\n[[bot.x]]\n'''")
	for _, keys := range []string{
		"kind = 'swiss'\nrounds = 2\ngames = 2\nseeding = ['bot 1']", "kind = 'knockout'\nbest_of = 3\ntie_breaks = 0\nelimination = 'double'",
		"kind = 'adaptive'\nmargin = 5.5\nbudget = 99", "kind = 'sprt'\ncandidate = 'bot 0'\nbaseline = 'bot 1'\nelo0 = -5",
		"[[format.stage]]\nkind = 'groups'\ngroups = 2\nadvance = 2\n[[format.stage]]\nkind = 'knockout'",
	} {
		f.Add(manyBots(4) + "[format]\n" + keys)
	}
	f.Fuzz(func(t *testing.T, text string) {
		inFolder(t)
		tournament, err := load(t, text)
		if err != nil {
			refusal, ok := errors.AsType[*config.Error](err)
			if !ok || strings.Contains(err.Error(), "\x1b") || refusal.Problems[len(refusal.Problems)-1].Line > 1+strings.Count(text, "\n")+strings.Count(text, "\r") {
				t.Fatalf("error is %q", err)
			}
			return
		}
		plan := check(t, tournament)
		first, planned := plan.Schedule.Next()
		seated := slices.Compact(slices.Sorted(slices.Values(first.Seats)))
		if !planned && plan.Format.Kind != "ladder" || planned && len(seated) != len(first.Seats) && !plan.IsTuning() {
			t.Fatalf("the first match is %+v", first)
		}
	})
}

func BenchmarkLoadTwoThousandBots(b *testing.B) {
	inFolder(b)
	text := manyBots(2000)
	for b.Loop() {
		if _, err := load(b, text); err != nil {
			b.Fatal(err)
		}
	}
}
