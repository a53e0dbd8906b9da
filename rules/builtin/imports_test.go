package builtin_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/botarena/botarena/rules/builtin"
)

const module = "github.com/botarena/botarena/"

func list(t *testing.T, env []string, args ...string) string {
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), t.Output()
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(out), module, "")
}

func TestOnlyTheForeignProtocolsKnowABuiltInGame(t *testing.T) {
	// Package position reads Battlesnake's requests.
	allowed := regexp.MustCompile(`^(rules/builtin|internal/(dialect|battlesnake|position)) `)
	for line := range strings.Lines(list(t, nil, "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}} `, module+"cmd/botarena")) {
		_, imports, _ := strings.Cut(line, " ")
		for _, game := range builtin.Games() {
			if name := game.Info().Name; strings.Contains(" "+imports, " rules/"+name+" ") && !allowed.MatchString(line) {
				t.Errorf("%s imports %s", strings.Fields(line)[0], name)
			}
		}
	}
}

func TestTheBrowsersRulesEmbedNoFiles(t *testing.T) {
	if files := list(t, []string{"GOOS=js", "GOARCH=wasm"}, "-deps", "-f", `{{join .EmbedFiles " "}}`, module+"cmd/wasm"); strings.TrimSpace(files) != "" {
		t.Errorf("it embeds %s", files)
	}
}
