package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/arena"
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
		debug      bool
	)
	cmd := &cobra.Command{
		Use:   "play GAME BOT...",
		Short: "Play one match, with no config",
		Long: `Play one match and print its result. Nothing is stored or rated.

GAME is tron, snake or brawl, or referee:COMMAND for a game that a program of yours runs.
Each BOT takes a seat, and is one of:

  random, greedy, strong  a built-in bot
  "python3 bot.py"        a command
  bot.wasm                a WASI module
  http://localhost:8000   a Battlesnake server
  codingame:COMMAND       a program written for CodinGame's Tron
  google2010:COMMAND      a program written for the 2010 Google AI Challenge
  human                   you, in a browser or a terminal`,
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
			if debug {
				if err := stopClock(cmd, &tournament); err != nil {
					return err
				}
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
	flags.BoolVar(&debug, "debug", false, "stop the clock, for a debugger, and print what bots log as it comes")
	site.register(cmd)
	return cmd
}

// stopClock gives bots a day for everything, while they are told the usual time.
func stopClock(cmd *cobra.Command, tournament *config.Tournament) error {
	if tournament.Game.Referee != nil {
		return usagef("--debug: the referee keeps the bots' clocks; leave it out")
	}
	if slices.ContainsFunc(tournament.Bots, func(bot config.Bot) bool { return bot.Human }) {
		return usagef("--debug: a match with a person runs in real time; put a bot in that seat")
	}
	tournament.Game.Players = len(tournament.Bots)
	usual, err := tournament.Check()
	if err != nil {
		return err
	}
	const day = 24 * time.Hour
	tournament.Limits.Start, tournament.Limits.FirstMove, tournament.Limits.Move = day, day, day
	cmd.SetContext(arena.WithDebug(cmd.Context(), arena.Debug{Move: usual.Limits.Move, Log: cmd.ErrOrStderr()}))
	return nil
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
