package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/internal/inspect"
	"github.com/botarena/botarena/internal/program/host"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/config"
)

func gameCheckCommand(games gameList) *cobra.Command {
	return &cobra.Command{
		Use:   "check [GAME]",
		Short: "Play a game that is a program with good and bad players, and say what is wrong",
		Long: `Check that a game ends and ranks its seats, repeats itself, survives bad actions and bad
players, and keeps its secrets. The exit status is 1 if a check fails.

GAME is a config that has [game] program, or program:COMMAND. Without one, it is the only config
in this folder. Each preset is played with its fewest and its most players, and so is the
config's own choice of options. For a game in Go, package rulestest does the same.`,
		Example:           "  botarena game check mygame.toml\n  botarena game check \"program:python3 mygame.py\"",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions([]string{"toml"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, args []string) error {
			tournament, err := games.loadProgram(optional(args))
			if err != nil {
				return err
			}
			game := tournament.Game.Rules.(*host.Game)
			defer game.Close()
			defer context.AfterFunc(cmd.Context(), game.Close)()
			variants, err := variantsToCheck(tournament.Game.WithoutPartners())
			if err != nil {
				return err
			}
			note(cmd, "Checking %s.", game.Name)
			findings := inspect.CheckGame(game, variants)
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			if printFindings(cmd.OutOrStdout(), findings, "") != nil {
				return errors.New("the game failed a check")
			}
			return nil
		},
	}
}

// loadProgram reads a config, or "program:COMMAND", whose game is a program.
func (games gameList) loadProgram(word string) (t config.Tournament, err error) {
	if word == "" {
		configs, _ := filepath.Glob("*.toml")
		if len(configs) != 1 {
			return t, usagef("this folder has %d configs; name the game's, or give program:COMMAND", len(configs))
		}
		word = configs[0]
	}
	t, _, err = games.openGame(word)
	if err == nil && t.Game.Program == nil {
		err = usagef("the game of %s is no program; give a config that has [game] program, or program:COMMAND", word)
	}
	return t, err
}

// variantsToCheck returns the chosen variant and each preset, with the fewest and the most players.
func variantsToCheck(chosen config.Game) (variants []*rules.Variant, err error) {
	all := []rules.Settings{{Preset: strings.ToLower(chosen.Preset), Options: chosen.Options}}
	for _, preset := range chosen.Rules.Info().Presets {
		all = append(all, rules.Settings{Preset: preset})
	}
	for _, settings := range all {
		variant, err := chosen.Rules.Configure(settings)
		if err != nil {
			return nil, fmt.Errorf("preset %s: %w", settings.Preset, err)
		}
		seatings := variant.Spec.Seatings()
		for _, players := range []int{seatings[0], seatings[len(seatings)-1]} {
			if slices.ContainsFunc(variants, func(v *rules.Variant) bool { return v.Players == players && slices.Equal(v.Config, variant.Config) }) {
				continue
			}
			seated, err := chosen.Rules.Load(variant.Config, players)
			if err != nil {
				return nil, err
			}
			variants = append(variants, seated)
		}
	}
	return variants, nil
}
