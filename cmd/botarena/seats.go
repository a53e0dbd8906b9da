package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/config"
)

// describeMatch fills in a tournament from the words of a command line.
func describeMatch(t *config.Tournament, game string, bots, settings []string) (err error) {
	if t.Game.Rules, err = findGame(game); err != nil {
		return err
	}
	t.Game.Options = map[string]any{}
	for _, setting := range settings {
		key, value, err := config.ParseOption(setting)
		if err != nil {
			return fmt.Errorf("--set: %w", err)
		}
		t.Game.Options[key] = value
	}
	uses := map[string]int{}
	for _, word := range bots {
		bot, err := describeBot(t.Game.Rules, word)
		if err != nil {
			return fmt.Errorf("%s: %w", word, err)
		}
		name := strings.ToLower(bot.Name)
		if uses[name]++; uses[name] > 1 {
			bot.Name = fmt.Sprintf("%s #%d", bot.Name, uses[name])
		}
		t.Bots = append(t.Bots, bot)
	}
	return nil
}

func describeBot(game rules.Ruleset, word string) (config.Bot, error) {
	name := strings.ToLower(word)
	if _, builtIn := game.Info().Bots[name]; builtIn {
		return config.Bot{Name: name, Builtin: name}, nil
	}
	if name == config.KindHuman {
		return config.Bot{Name: "you", Human: true}, nil
	}
	command, err := config.SplitCommand(word)
	if err != nil {
		return config.Bot{}, err
	}
	// The first word that looks like a file tells more than the interpreter before it.
	const longest = 40
	file := max(0, slices.IndexFunc(command, func(word string) bool { return strings.Contains(filepath.Base(word), ".") }))
	if name = filepath.Base(command[file]); len(name) > longest || config.CheckName(name) != nil {
		name = "program"
	}
	return config.Bot{Name: name, Command: command}, nil
}
