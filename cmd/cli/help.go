package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

const stockName = "botarena"

// programName is what a user types to start this program. Ours is botarena, whatever its file is called.
func programName() string {
	if info, ok := debug.ReadBuildInfo(); !ok || strings.HasPrefix(info.Path, "github.com/botarena/botarena/cmd/") {
		return stockName
	}
	return strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
}

// commandLine matches our name where it begins a command.
var commandLine = regexp.MustCompile(`(?m)(^  |")` + stockName + ` `)

// inOwnName makes the commands that a text quotes or lists those of a program of this name.
func inOwnName(name, text string) string {
	if name == stockName {
		return text
	}
	return commandLine.ReplaceAllStringFunc(text, func(start string) string { return strings.Replace(start, stockName, name, 1) })
}

// fillHelp makes the help of a command, and of those under it, true of this program. In a help
// text, {games} stands for its games, {game} for the first, and {bots} and {bot} for that game's
// built-in bots and the last of them.
func fillHelp(cmd *cobra.Command, games gameList) {
	first, bots := "GAME", []string{"BOT"}
	if len(games) > 0 {
		first = games[0].Info().Name
		if names := games[0].Info().BotNames(); len(names) > 0 {
			bots = names
		}
	}
	words := strings.NewReplacer("{games}", either(games.names()), "{game}", first, "{bots}", strings.Join(bots, ", "), "{bot}", bots[len(bots)-1])
	fillWords(cmd, words)
}

func fillWords(cmd *cobra.Command, words *strings.Replacer) {
	for _, text := range []*string{&cmd.Short, &cmd.Long, &cmd.Example} {
		*text = inOwnName(cmd.Root().Name(), words.Replace(*text))
	}
	cmd.Long = strings.TrimSpace(cmd.Long)
	for _, child := range cmd.Commands() {
		fillWords(child, words)
	}
}

// either joins names as in "a, b or c".
func either(names []string) string {
	last := len(names) - 1
	if last < 1 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:last], ", ") + " or " + names[last]
}
