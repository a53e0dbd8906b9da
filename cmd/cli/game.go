package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/examples/newgame"
)

func gameCommand(games gameList) *cobra.Command {
	return group("game", "Start a game of your own, in any language, and check it",
		"  botarena game new mygame --lang python\n  botarena game check mygame.toml", gameNewCommand(games))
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
			files, rulesFile, err := newgame.Files(name, language)
			if err != nil {
				return usageError{err}
			}
			written, err := writeNewFiles(files)
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			if len(written) > 0 {
				fmt.Fprintln(out, "Wrote", strings.Join(written, ", "))
			}
			fmt.Fprintf(out, "The rules are in %s. Now, and after each edit:\n", rulesFile)
			fmt.Fprintf(out, "  botarena game check %[1]s.toml\n  botarena run %[1]s.toml\n  botarena serve %[1]s.toml    # and play it in a browser\n", name)
			return nil
		},
	}
	choiceFlag(cmd, &language, "lang", "the game's language", newgame.Languages()...)
	return cmd
}
