package cli

import (
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/examples/newgame"
	"github.com/botarena/botarena/internal/program/host"
	"github.com/botarena/botarena/runner/config"
)

func gameCommand(games gameList) *cobra.Command {
	return group("game", "Start a game of your own, in any language, and check it",
		"  botarena game new mygame --lang python\n  botarena game check mygame.toml", gameNewCommand(games), gameCheckCommand(games))
}

func gameNewCommand(games gameList) *cobra.Command {
	language := newgame.Languages()[0]
	cmd := &cobra.Command{
		Use:   "new NAME",
		Short: "Write a game to start from into this folder",
		Long: `Write a small game that works at once, a bot for it, and NAME.toml in which that bot plays.
The game is tic-tac-toe until you change it. Nothing is overwritten.`,
		Example: "  botarena game new mygame\n  botarena game new cards --lang js",
		Args:    namedArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			name := args[0]
			if slices.Contains(games.names(), name) {
				return usagef("there is a game called %s already; choose another name", name)
			}
			files, rulesFile, err := newgame.Files(name, language, runtime.GOOS)
			if err != nil {
				return usageError{err}
			}
			if err := writeNewFiles(cmd, files); err != nil {
				return err
			}
			say(cmd, "The rules are in %s. Now, and after each edit:", rulesFile)
			say(cmd, "  %[1]s game check %[2]s.toml\n  %[1]s run %[2]s.toml\n  %[1]s serve %[2]s.toml    # and play it in a browser", cmd.Root().Name(), name)
			return nil
		},
	}
	choiceFlag(cmd, &language, "lang", "the game's language", newgame.Languages()...)
	return cmd
}

// withPrograms adds the games of some tournaments that are programs, so that visitors can play them.
func (games gameList) withPrograms(tournaments []config.Tournament) (all gameList, stop func()) {
	all = slices.Clone(games)
	for _, t := range tournaments {
		if t.Game.Program != nil && !slices.Contains(all.names(), t.Info().Name) {
			all = slices.Insert(all, len(all)-len(games), t.Game.Rules)
		}
	}
	return all, func() {
		for _, game := range all[:len(all)-len(games)] {
			game.(*host.Game).Close()
		}
	}
}
