// Package newgame holds what "botarena game new" writes: tic-tac-toe and a bot, in each of three languages.
package newgame

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/botarena/botarena/internal/program"
)

//go:embed go python js game.toml.tmpl
var sources embed.FS

// placeholder is what the sources call their game.
const placeholder = "mygame"

// language says how to run a program. In run, build and file, NAME stands for the program's name.
type language struct{ name, extension, run, build, file string }

// languagesOn takes a system's name as in GOOS.
func languagesOn(system string) []language {
	binary := "NAME"
	if system == "windows" {
		binary += ".exe"
	}
	return []language{
		{"python", ".py", "python3 NAME.py", "", "NAME.py"},
		{"js", ".mjs", "node NAME.mjs", "", "NAME.mjs"},
		{"go", ".go", "./" + binary, "build = \"go build -trimpath -o " + binary + " NAME.go\"\n", binary},
	}
}

// Languages returns the names of the languages.
func Languages() (names []string) {
	for _, l := range languagesOn("") {
		names = append(names, l.name)
	}
	return names
}

// Files returns the files of a new game for a system by name, and the name of the one that has its rules.
func Files(name, languageName, system string) (files map[string][]byte, rulesFile string, err error) {
	index := slices.Index(Languages(), languageName)
	if index < 0 {
		return nil, "", fmt.Errorf("there is no game to start from in %q; use one of: %s", languageName, strings.Join(Languages(), ", "))
	}
	if err := program.CheckName(name); err != nil {
		return nil, "", err
	}
	l := languagesOn(system)[index]
	var fields []string
	// The bot is named after the game, so that two games can share a folder.
	for role, file := range map[string]string{"game": name, "bot": name + "-bot"} {
		fill := strings.NewReplacer("NAME", file).Replace
		fields = append(fields, "{"+role+"}", fill(l.run), "{"+role+" build}", fill(l.build), "{"+role+" file}", fill(l.file))
	}
	read := func(path string) []byte {
		text, _ := sources.ReadFile(path) // it is embedded
		// The build line stays in a Go file, since the folder has two main functions.
		return []byte(strings.NewReplacer(append(fields, placeholder, name)...).Replace(string(text)))
	}
	return map[string][]byte{
		name + l.extension:          read(l.name + "/game" + l.extension),
		name + "-bot" + l.extension: read(l.name + "/bot" + l.extension),
		name + ".toml":              read("game.toml.tmpl"),
	}, name + l.extension, nil
}
