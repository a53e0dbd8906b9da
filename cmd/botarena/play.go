package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/arena/replay"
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
		site       siteFlags
	)
	cmd := &cobra.Command{
		Use:   "play GAME BOT...",
		Short: "Play one match, with no config",
		Long: `Play one match and print its result. Nothing is stored or rated.

GAME is tron, snake or brawl. Each BOT takes a seat, and is the name of a built-in bot
(random, greedy, strong), a command in quotes, or human: you, in a browser or a terminal.`,
		Example: `  botarena play tron "python3 bot.py" strong
  botarena play brawl human greedy greedy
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
			match, err := playMatch(cmd, tournament, &site)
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
	flags.BoolVar(&site.Paced, "watch", false, "show the match in a browser: wait for a viewer, and play at the game's own speed")
	site.register(cmd)
	return cmd
}

// playMatch opens the site if somebody is to watch or play.
func playMatch(cmd *cobra.Command, tournament config.Tournament, site *siteFlags) (*replay.Replay, error) {
	// Naming an address is asking to watch.
	site.Paced = site.Paced || site.listen != "" && !hasGuests(tournament)
	if !site.Paced && !hasGuests(tournament) {
		return runner.Play(cmd.Context(), tournament, runner.Options{})
	}
	served, err := site.open(cmd.Context(), "")
	if err != nil {
		return nil, err
	}
	defer served.close()
	if site.Paced {
		fmt.Fprintln(cmd.ErrOrStderr(), "Watch at", served.live(tournament))
	}
	return runner.Play(cmd.Context(), tournament, runner.Options{Host: served, Notify: newProgress(cmd.ErrOrStderr(), "").notify})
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
