// Package starters holds a small bot for each game in each of four languages. A language
// has one file that speaks the protocol, and a strategy for each game.
package starters

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

//go:embed go python js c spar.toml.tmpl
var sources embed.FS

// Config is the name of the tournament that comes with a starter.
const Config = "spar.toml"

// Starter is a bot that is ready to be written into a folder.
type Starter struct {
	// Files holds the contents by name.
	Files map[string][]byte
	// Strategy names the file to edit.
	Strategy string
	// Library holds those of Files that the strategy imports by name, so that a server can
	// add them to a strategy that is sent alone.
	Library map[string][]byte
	// Build, if not empty, is the command that the config builds it with.
	Build string
	// Run is the command that starts the bot.
	Run string
}

type language struct{ name, extension, build, run, startLimit string }

func languages() []language {
	return []language{
		{"python", ".py", "", "python3 bot.py", "5s"},
		{"go", ".go", "go build -o bot .", "./bot", "5s"},
		{"js", ".mjs", "", "node bot.mjs", "5s"},
		{"c", ".c", "cc -O2 -o bot bot.c -lm", "./bot", "5s"},
	}
}

// Languages returns the names of the languages.
func Languages() (names []string) {
	for _, l := range languages() {
		names = append(names, l.name)
	}
	return names
}

// New returns the starter for a game in a language.
func New(game, languageName string) (*Starter, error) {
	index := slices.Index(Languages(), languageName)
	if index < 0 {
		return nil, fmt.Errorf("there is no starter in %q; use one of: %s", languageName, strings.Join(Languages(), ", "))
	}
	l := languages()[index]
	strategy := source(l.name + "/" + game + l.extension)
	if strategy == nil || game == "arena" {
		return nil, fmt.Errorf("there is no starter for %q; use tron, snake or brawl", game)
	}
	s := &Starter{Strategy: "bot" + l.extension, Build: l.build, Run: l.run}
	build := ""
	if l.build != "" {
		build = fmt.Sprintf("build = %q\n", l.build)
	}
	s.Files = map[string][]byte{
		s.Strategy: strategy,
		Config:     fmt.Appendf(nil, string(source(Config+".tmpl")), game, l.startLimit, l.run, build),
	}
	loops, _ := fs.Glob(sources, l.name+"/arena.*")
	s.Library = map[string][]byte{}
	for _, loop := range loops {
		s.Library[path.Base(loop)] = source(loop)
	}
	maps.Copy(s.Files, s.Library)
	if l.name == "go" {
		// Go compiles every file in the folder, so an added one could clash with the bot's own names.
		s.Library = nil
		s.Files["go.mod"] = []byte("module bot\n\ngo 1.22\n")
	}
	return s, nil
}

// Strategies returns the file to edit of each starter in a language, by game.
func Strategies(languageName string) map[string]string {
	strategies := map[string]string{}
	files, _ := sources.ReadDir(languageName)
	for _, file := range files {
		game := strings.TrimSuffix(file.Name(), path.Ext(file.Name()))
		if starter, err := New(game, languageName); err == nil {
			strategies[game] = string(starter.Files[starter.Strategy])
		}
	}
	return strategies
}

// source returns a file, or nil. It drops the line that keeps a Go starter out of our own build.
func source(name string) []byte {
	text, _ := sources.ReadFile(name)
	return bytes.TrimPrefix(text, []byte("//go:build ignore\n\n"))
}
