package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/configs"
	"github.com/botarena/botarena/rules"
)

func initCommand(games gameList) *cobra.Command {
	names := configs.Names(games)
	var gameName string
	cmd := &cobra.Command{
		Use:   "init [EXAMPLE]",
		Short: "Write an example tournament into this folder",
		Long: "Write an example config, with the files that it needs, into this folder. Nothing is overwritten.\n\n" +
			"EXAMPLE is one of: " + strings.Join(names, ", ") + ". The default is {game}.",
		Example:   "  botarena init\n  botarena init knockout\n  botarena init contest --game {game}",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			name := strings.TrimSuffix(strings.ToLower(optional(args)), ".toml")
			candidates := games
			if name == "" || gameName != "" {
				game, err := games.find(cmp.Or(gameName, optional(games.names())))
				if err != nil {
					return usageError{err}
				}
				name, candidates = cmp.Or(name, game.Info().Name), []rules.Ruleset{game}
			}
			if offered := configs.Names(candidates); !slices.Contains(offered, name) {
				return usagef("there is no example %q; use one of: %s", name, strings.Join(offered, ", "))
			}
			files, err := configs.Files(name, candidates)
			if err == nil {
				err = writeNewFiles(cmd, files)
			}
			if err == nil {
				command := cmp.Or(map[string]string{"contest": "serve", "tune": "tune"}[name], "run")
				say(cmd, "Next: %s %s %s.toml", cmd.Root().Name(), command, name)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&gameName, "game", "", "the `name` of the game that a format's example plays")
	return cmd
}
