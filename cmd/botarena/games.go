package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/botarena/botarena/arena/wasi"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/runner/config"
)

func gameNames() (names []string) {
	for _, game := range builtin.Games() {
		names = append(names, game.Info().Name)
	}
	return names
}

func findGame(name string) (rules.Ruleset, error) {
	if i := slices.Index(gameNames(), strings.ToLower(name)); i >= 0 {
		return builtin.Games()[i], nil
	}
	return nil, fmt.Errorf("there is no game %q; use one of: %s", name, strings.Join(gameNames(), ", "))
}

// gamesHelp lists something of each game, such as its presets, under a title.
func gamesHelp(title string, words func(rules.Info) []string) string {
	const wordsInALine = 5
	help := title + "\n"
	for _, game := range builtin.Games() {
		label := game.Info().Name
		for line := range slices.Chunk(words(game.Info()), wordsInALine) {
			help += fmt.Sprintf("\n  %-5s  %s", label, strings.Join(line, "  "))
			label = ""
		}
	}
	return help
}

func presetsHelp() string {
	return gamesHelp("For --preset, with the default first:", func(game rules.Info) []string { return game.Presets })
}

func optionsHelp() string {
	return gamesHelp("For --set:", func(game rules.Info) []string { return game.Options })
}

// loadConfig reads a tournament of a built-in game, in which WASI modules can play.
func loadConfig(path string) (config.Tournament, error) {
	tournament, err := config.Load(path, builtin.Games())
	tournament.Engine = wasi.Main()
	return tournament, err
}
