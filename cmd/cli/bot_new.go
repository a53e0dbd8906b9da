package cli

import (
	"path/filepath"
	"runtime"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/cobra"

	"github.com/botarena/botarena/examples/starters"
	"github.com/botarena/botarena/runner/config"
)

func botNewCommand(games gameList) *cobra.Command {
	language := starters.Languages()[0]
	cmd := &cobra.Command{
		Use:   "new GAME",
		Short: "Write a bot to start from into this folder",
		Long: `Write a small bot that works at once, and a config in which it plays the built-in bots,
into this folder. That config has the game's default options. Nothing is overwritten.

` + gameHelp,
		Example:   "  botarena bot new {game}\n  botarena bot new {game} --lang js",
		Args:      namedArgs,
		ValidArgs: games.names(),
		RunE: func(cmd *cobra.Command, args []string) error {
			tournament, done, err := games.openGame(args[0])
			if err != nil {
				return err
			}
			defer done()
			starter, err := starters.New(tournament.Game.Rules, language)
			if err != nil {
				return err
			}
			if tournament.Game.Program != nil {
				starter.GameTable = programTable(tournament)
				starter = starter.On(runtime.GOOS)
			}
			if err := writeNewFiles(cmd, starter.Files); err != nil {
				return err
			}
			say(cmd, "The strategy is in %s. Now, and after each edit:\n  %s run %s", starter.Strategy, cmd.Root().Name(), starters.Config)
			return nil
		},
	}
	choiceFlag(cmd, &language, "lang", "the bot's language", starters.Languages()...)
	return cmd
}

// programTable returns the lines of a [game] table in this folder that name a tournament's program.
func programTable(t config.Tournament) string {
	program := *t.Game.Program
	here, _ := filepath.Abs(".")
	if dir, _ := filepath.Abs(t.Path(program.Dir)); dir != here {
		program.Dir = dir
		if relative, err := filepath.Rel(here, dir); err == nil {
			program.Dir = filepath.ToSlash(relative)
		}
	}
	// Strings and lists of them cannot fail to be written.
	table, _ := toml.Marshal(struct {
		Command []string `toml:"program"`
		Dir     string   `toml:"dir,omitempty"`
		Build   []string `toml:"build,omitempty"`
		Files   []string `toml:"files,omitempty"`
	}(program))
	return string(table)
}
