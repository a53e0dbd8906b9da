package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/report"
)

func playCommand() *cobra.Command {
	var (
		tournament = config.Tournament{Name: "play"}
		settings   []string
		seed       int64
		saveTo     string
	)
	cmd := &cobra.Command{
		Use:   "play GAME BOT...",
		Short: "Play one match, with no config",
		Long: `Play one match and print its result. Nothing is stored or rated.

GAME is tron, snake or brawl. Each BOT takes a seat, and is the name of a built-in bot
(random, greedy, strong) or a command in quotes.`,
		Example: `  botarena play tron "python3 bot.py" strong
  botarena play snake random greedy strong --set width=11 --set height=11 --save match.json`,
		Args:              cobra.MinimumNArgs(2),
		ValidArgsFunction: completePlay,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := describeMatch(&tournament, args[0], args[1:], settings); err != nil {
				return usageError{err}
			}
			if cmd.Flags().Changed("seed") {
				tournament.Seed = &seed
			}
			match, err := runner.Play(cmd.Context(), tournament, runner.Options{})
			if err != nil {
				return err
			}
			if err := report.Replay(cmd.OutOrStdout(), match); err != nil || saveTo == "" {
				return err
			}
			return writeNewFile(saveTo, match.Write)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&tournament.Game.Preset, "preset", "", "the game's preset")
	flags.StringArrayVar(&settings, "set", nil, "an option of the game, as `key=value`; may be repeated")
	flags.Int64Var(&seed, "seed", 0, "the match's seed (default: drawn)")
	flags.DurationVar(&tournament.Limits.Move, "move", 0, "the time for each answer (default: the preset's, or 500ms)")
	flags.StringVar(&saveTo, "save", "", "save the replay to this new `file`")
	return cmd
}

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

func completePlay(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		if game, err := findGame(args[0]); err == nil {
			return slices.Sorted(maps.Keys(game.Info().Bots)), cobra.ShellCompDirectiveDefault
		}
	}
	return gameNames(), cobra.ShellCompDirectiveNoFileComp
}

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
