package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/botarena/botarena/arena/wasi"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/config"
)

// gameList holds the games that this program can play.
type gameList []rules.Ruleset

func (games gameList) names() (names []string) {
	for _, game := range games {
		names = append(names, game.Info().Name)
	}
	return names
}

func (games gameList) find(name string) (rules.Ruleset, error) {
	if i := slices.IndexFunc(games.names(), func(known string) bool { return strings.EqualFold(known, name) }); i >= 0 {
		return games[i], nil
	}
	return nil, fmt.Errorf("there is no game %q; use one of: %s", name, strings.Join(games.names(), ", "))
}

// help lists something of each game, such as its presets, under a title.
func (games gameList) help(title string, words func(rules.Info) []string) string {
	const wordsInALine = 5
	help := title + "\n"
	for _, game := range games {
		label := game.Info().Name
		for line := range slices.Chunk(words(game.Info()), wordsInALine) {
			help += fmt.Sprintf("\n  %-5s  %s", label, strings.Join(line, "  "))
			label = ""
		}
	}
	return help
}

func (games gameList) presetsHelp() string {
	return games.help("For --preset, with the default first:", func(game rules.Info) []string { return game.Presets })
}

func (games gameList) optionsHelp() string {
	return games.help("For --set:", func(game rules.Info) []string { return game.Options })
}

// loadConfig reads a tournament of one of the games, in which WASI modules can play.
func (games gameList) loadConfig(path string, edits ...func(*config.Tournament)) (config.Tournament, error) {
	return config.Load(path, games, append(edits, func(t *config.Tournament) { t.Engine = wasi.Main() })...)
}
