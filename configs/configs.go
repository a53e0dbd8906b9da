// Package configs holds the example tournaments, and the maps and bots that they name. The
// examples of formats can be had for any game.
package configs

import (
	"bytes"
	"embed"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/botarena/botarena/rules"
)

//go:embed *.toml *.py maps
var files embed.FS

// gameTable matches an example's [game] table, with its game and preset.
var gameTable = regexp.MustCompile(`\[game\]\nname = "(.*)"\n(?:preset = "(.*)".*\n)?(?:.+\n)*`)

// example is one of our configs.
type example struct {
	text []byte
	game string
	// isFormat is false for an example that is named after its game or preset, or has a program that plays it.
	isFormat bool
}

func read(name string) (e example, ok bool) {
	text, _ := files.ReadFile(name + ".toml")
	found := gameTable.FindSubmatch(text)
	if found == nil {
		return example{}, false
	}
	game, preset := string(found[1]), string(found[2])
	return example{text, game, name != game && name != preset && !bytes.Contains(text, []byte("\ncommand = "))}, true
}

func find(games []rules.Ruleset, name string) int {
	return slices.IndexFunc(games, func(game rules.Ruleset) bool { return game.Info().Name == name })
}

// Names returns the names of the examples for some games: one for each game, those of their presets, and those of formats.
func Names(games []rules.Ruleset) (names []string) {
	paths, _ := fs.Glob(files, "*.toml")
	for _, path := range paths {
		name := strings.TrimSuffix(path, ".toml")
		if e, _ := read(name); e.isFormat && len(games) > 0 || find(games, e.game) >= 0 {
			names = append(names, name)
		}
	}
	for _, game := range games {
		names = append(names, game.Info().Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Files returns the config of one of [Names], and each file that it needs, by path. A format's
// example is for the first of the games, unless its own is among them.
func Files(name string, games []rules.Ruleset) (map[string][]byte, error) {
	e, ok := read(name)
	if i := find(games, name); i >= 0 && (!ok || e.game != name) {
		return adapt(name, roundRobin(games[i]), games[i])
	}
	contents, err := adapt(name, e, games[max(0, find(games, e.game))])
	if err != nil {
		return nil, err
	}
	return contents, fs.WalkDir(files, ".", func(path string, _ fs.DirEntry, _ error) error {
		if content, err := files.ReadFile(path); err == nil && bytes.Contains(e.text, []byte(path+`"`)) {
			contents[path] = content
		}
		return nil
	})
}
