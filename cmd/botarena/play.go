package main

import (
	"fmt"
	"maps"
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
