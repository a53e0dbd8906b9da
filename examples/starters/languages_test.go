package starters_test

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/botarena/botarena/examples/starters"
	"github.com/botarena/botarena/internal/testenv"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
)

func eachLanguage(t *testing.T, test func(t *testing.T, language string)) {
	if testing.Short() {
		t.Skip("compiles and runs other programs")
	}
	for _, language := range starters.Languages() {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			test(t, language)
		})
	}
}

// actions builds a starter, and returns its answers to some views.
func actions(t *testing.T, dir string, starter *starters.Starter, start string, views ...string) (answers []string) {
	t.Helper()
	words := strings.Fields(starter.Run)
	if !strings.HasPrefix(words[0], "./") {
		testenv.Program(t, words[0])
	}
	input := start + "\n"
	for _, view := range views {
		input += `{"type":"turn","tick":0,"view":` + view + "}\n"
	}
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, strings.NewReader(input), t.Output()
	output, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(output)) {
		var reply struct{ Action, Metrics any }
		if err := json.Unmarshal([]byte(line), &reply); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		action, _ := json.Marshal(reply.Action)
		if reply.Metrics != nil {
			metrics, _ := json.Marshal(reply.Metrics)
			action = append(action, metrics...)
		}
		answers = append(answers, string(action))
	}
	if len(answers) != 1+len(views) {
		t.Fatalf("got %s", output)
	}
	return answers[1:]
}

func TestAGameWithoutStartersGetsOneThatPlaysLegalMoves(t *testing.T) {
	eachLanguage(t, func(t *testing.T, language string) {
		dir, starter := write(t, testgame.Claim, language)
		if starter.Build != "" {
			run(t, dir, starter.Build+strictly[language])
		}
		got := actions(t, dir, starter, `{"type":"start","bot_seed":9007199254740991,"config":{}}`,
			`{"note":"*/ \"],\n\\u000a é\\","empty":[[],{}],"legal":[{"cell":41}]}`, `{"legal":[]}`, `{"legal":null}`, `{}`)
		if got[0] != `{"cell":41}` {
			t.Errorf("with one legal move it played %s", got[0])
		}
		for _, example := range got[1:] {
			if len(example) != len(`{"cell":1}`) || example < `{"cell":1}` || example > `{"cell":6}` {
				t.Errorf("with none listed it played %s", example)
			}
		}
	})
}

// depthPlayers are strategies that answer with their parameter, and report two metrics.
var depthPlayers = map[string]string{
	"bot.py":   `from arena import metric, play` + "\n" + `play(lambda view, match: metric("a", 1) or metric("b", 2.5) or {"cell": match["params"].get("depth", 0)})`,
	"bot.mjs":  `import { metric, play } from "./arena.mjs"; play((view, match) => (metric("a", 1), metric("b", 2.5), { cell: match.params.depth ?? 0 }));`,
	"bot.go":   `package main; func main() { play(func(_ *any, m *Match) any { metric("a", 1); metric("b", 2.5); d, _ := m.Params["depth"].(float64); return map[string]any{"cell": d} }) }`,
	"bot.c":    "#include \"arena.h\"\n" + `void f(Json v, Json m, char *a) { metric("a", 1); metric("b", 2.5); sprintf(a, "{\"cell\":%g}", number(field(m, "params"), "depth")); } int main() { return play(f); }`,
	"bot.cpp":  "#include \"arena.hpp\"\n" + `int main() { return play([](const Json &, const Json &m) { std::cout << "debug"; metric("a", 1); metric("b", 2.5); return "{\"cell\":" + std::to_string(m["params"]["depth"].integer()) + "}"; }); }`,
	"bot.rs":   `mod arena; fn main() { arena::play(|_, m| { arena::metric("a", 1.0); arena::metric("b", 2.5); format!("{{\"cell\":{}}}", m["params"]["depth"].integer()) }); }`,
	"Bot.java": `public class Bot { public static void main(String[] a) throws Exception { Arena.play((v, m) -> { Arena.metric("a", 1); Arena.metric("b", 2.5); return "{\"cell\":" + m.get("params").get("depth").integer() + "}"; }); } }`,
}

func TestLibrariesPassParamsAndMetricsAndBuildTheSameBytesAnywhere(t *testing.T) {
	game, own := *testgame.Claim, fstest.MapFS{}
	for name, source := range depthPlayers {
		own["starters/"+name] = &fstest.MapFile{Data: []byte(source)}
	}
	game.Assets = rules.Assets{Starters: own}
	eachLanguage(t, func(t *testing.T, language string) {
		dir, starter := write(t, &game, language)
		if starter.Build != "" {
			other, _ := write(t, &game, language)
			run(t, dir, starter.Build)
			run(t, other, starter.Build)
			if first := contents(t, dir); len(first) == len(starter.Files) || !maps.Equal(first, contents(t, other)) {
				t.Error("two builds differ, or made nothing")
			}
		}
		for start, want := range map[string]string{`{"type":"start","params":{"depth":3}}`: `{"cell":3}`, `{"type":"start"}`: `{"cell":0}`} {
			if got := actions(t, dir, starter, start, "{}", "{}")[1]; got != want+`{"a":1,"b":2.5}` {
				t.Errorf("after %s it played %s", start, got)
			}
		}
	})
}

func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestCommandsForWindowsNameWhatItHas(t *testing.T) {
	for _, language := range starters.Languages() {
		_, starter := write(t, testgame.Claim, language)
		config := string(starter.On("windows").Files[starters.Config])
		if strings.Contains(config, `"./bot"`) || strings.Contains(config, `\`) ||
			strings.Contains(config, "./bot.exe") != strings.Contains(config, "-o bot.exe") {
			t.Errorf("%s:\n%s", language, config)
		}
	}
}
