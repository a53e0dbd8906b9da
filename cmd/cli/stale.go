package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/botarena/botarena/internal/display"
	"github.com/botarena/botarena/runner/config"
)

// warnOfStaleBuilds names each bot, such as ./bot, that is older than the bot.c beside it.
// Its author would otherwise take the old build's results for those of the edit.
func warnOfStaleBuilds(out io.Writer, tournament config.Tournament) {
	for _, bot := range tournament.Bots {
		if len(bot.Command) == 0 || filepath.Base(bot.Command[0]) == bot.Command[0] {
			continue
		}
		program := bot.Command[0]
		built, err := os.Stat(tournament.Path(program))
		if err != nil {
			continue
		}
		for _, extension := range []string{".c", ".cc", ".cpp", ".go", ".rs"} {
			if source, err := os.Stat(tournament.Path(program + extension)); err == nil && source.ModTime().After(built.ModTime()) {
				fmt.Fprintln(out, display.Printable(fmt.Sprintf("Warning: %s is older than %[1]s%s. Build it again to play your edits.", program, extension)))
			}
		}
	}
}
