package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/examples/starters"
)

func botNewCommand(games gameList) *cobra.Command {
	language := starters.Languages()[0]
	cmd := &cobra.Command{
		Use:   "new GAME",
		Short: "Write a bot to start from into this folder",
		Long: `Write a small bot that works at once, and a config in which it plays the built-in bots,
into this folder. Nothing is overwritten. GAME is {games}.`,
		Example:   "  botarena bot new {game}\n  botarena bot new {game} --lang js",
		Args:      namedArgs,
		ValidArgs: games.names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			game, err := games.find(args[0])
			if err != nil {
				return usageError{err}
			}
			starter, err := starters.New(game, language)
			if err != nil {
				return err
			}
			written, err := writeNewFiles(starter.Files)
			if err != nil {
				return err
			}
			out := cmd.OutOrStdout()
			if len(written) > 0 {
				fmt.Fprintln(out, "Wrote", strings.Join(written, ", "))
			}
			fmt.Fprintf(out, "The strategy is in %s. Now, and after each edit:\n", starter.Strategy)
			fmt.Fprintf(out, "  %s run %s\n", cmd.Root().Name(), starters.Config)
			return nil
		},
	}
	choiceFlag(cmd, &language, "lang", "the bot's language", starters.Languages()...)
	return cmd
}
