package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/botarena/botarena/arena/wasi"
	"github.com/botarena/botarena/internal/program/host"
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
	help := ""
	for _, game := range games {
		label := game.Info().Name
		for line := range slices.Chunk(words(game.Info()), wordsInALine) {
			help += fmt.Sprintf("\n  %-5s  %s", label, strings.Join(line, "  "))
			label = ""
		}
	}
	if help == "" {
		return ""
	}
	return title + "\n" + help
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

// gameHelp says what openGame reads.
const gameHelp = `GAME is {games}, or program:COMMAND for a game that is a program. It can also be
a config, or the name of the game in one of this folder's configs.`

func isConfig(word string) bool {
	return strings.EqualFold(filepath.Ext(word), ".toml") && !strings.HasPrefix(word, "program:") && !strings.HasPrefix(word, "referee:")
}

// configOfGame returns the config in this folder whose own game has a name. It is nil for one of
// this program's games, and for a command.
func (games gameList) configOfGame(name string) (*config.Tournament, error) {
	_, unknown := games.find(name)
	if unknown == nil || strings.Contains(name, ":") {
		return nil, nil
	}
	found, broken := games.findConfigs("[game]", func(t config.Tournament) bool { return strings.EqualFold(gameName(t), name) })
	switch {
	case len(found) == 1:
		return &found[0], nil
	case len(found) > 1:
		return nil, fmt.Errorf("the game %s is in %s; give one of them as GAME", name, fileNames(found))
	case broken != nil:
		return nil, fmt.Errorf("%q is none of %s, and a config that may have it cannot be read:\n%w", name, strings.Join(games.names(), ", "), broken)
	}
	return nil, fmt.Errorf("%w; for a game of your own, give its config or program:COMMAND", unknown)
}

// openGame reads a game for a bot to be written for. Call done when it has been played.
func (games gameList) openGame(word string) (t config.Tournament, done func(), err error) {
	t, err = games.readGame(word)
	if err != nil {
		return t, nil, usageError{err}
	}
	if t.Game.Rules == nil {
		return t, nil, usagef("%s is played by a referee, which speaks to its bots in its own way", word)
	}
	if program, ok := t.Game.Rules.(*host.Game); ok {
		return t, program.Close, nil
	}
	return t, func() {}, nil
}

func (games gameList) readGame(word string) (t config.Tournament, err error) {
	if isConfig(word) {
		return games.loadConfig(word)
	}
	own, err := games.configOfGame(word)
	if own != nil {
		return *own, nil
	} else if err == nil {
		err = games.describe(word, &t)
	}
	return t, err
}
