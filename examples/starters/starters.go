// Package starters writes a small bot for any game, in each of seven languages. A language has
// a library that speaks the protocol. The strategy is the game's own, or else one that plays at random.
package starters

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/botarena/botarena/rules"
)

//go:embed go python js c cpp rust java spar.toml.tmpl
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
	// GameTable holds the lines of the config's [game] table. After a change, call On.
	GameTable string

	language language
	game     rules.Info
	players  int
}

// New returns the starter for a game in a language, with commands for this system.
func New(game rules.Ruleset, languageName string) (*Starter, error) {
	index := slices.Index(Languages(), languageName)
	if index < 0 {
		return nil, fmt.Errorf("there is no starter in %q; use one of: %s", languageName, strings.Join(Languages(), ", "))
	}
	variant, err := game.Configure(rules.Settings{})
	if err != nil {
		return nil, err
	}
	l := languages[index]
	s := Starter{Strategy: l.strategy, Library: library(l), language: l, game: game.Info(), players: variant.Players}
	s.Files, s.GameTable = maps.Clone(s.Library), fmt.Sprintf("name = %q\n", s.game.Name)
	s.Files[l.strategy], err = strategy(l, s.game, variant)
	if err != nil {
		return nil, err
	}
	if l.name == "go" {
		// Go compiles every file in the folder, so an added one could clash with the bot's own names.
		s.Library = nil
		s.Files["go.mod"] = []byte("module bot\n\ngo 1.22\n")
	}
	return s.On(runtime.GOOS), nil
}

// On returns the starter with commands for a system, named as in GOOS.
func (s Starter) On(system string) *Starter {
	s.Build, s.Run = s.language.commands(system)
	s.Files = maps.Clone(s.Files)
	s.Files[Config] = s.config()
	return &s
}

// config has the bot play the built-in bots, and copies of itself where those are too few.
func (s *Starter) config() []byte {
	opponents, strongest := s.game.BotNames(), ""
	needed := max(2, s.players) - 1
	if last := len(opponents) - 1; last >= max(2, needed) {
		opponents, strongest = opponents[:last], opponents[last]
	}
	names := []string{"mine"}
	for len(names)-1+len(opponents) < needed {
		names = append(names, fmt.Sprint("copy-", len(names)))
	}
	return fill(Config+".tmpl", map[string]any{
		"Game": s.game.Name, "GameTable": s.GameTable, "Limits": s.language.limits, "Build": s.Build, "Run": s.Run,
		"Names": names, "Opponents": opponents, "Strongest": strongest,
	})
}

func library(l language) map[string][]byte {
	files := map[string][]byte{}
	names, _ := fs.Glob(sources, l.name+"/*")
	for _, name := range names {
		if path.Ext(name) != ".tmpl" {
			text, _ := sources.ReadFile(name)
			files[path.Base(name)] = withoutBuildLine(text)
		}
	}
	return files
}

// withoutBuildLine drops the line that keeps a Go starter out of its game's own build.
func withoutBuildLine(source []byte) []byte {
	return bytes.TrimPrefix(source, []byte("//go:build ignore\n\n"))
}
