package cli

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/arena/wasi"
	"github.com/botarena/botarena/internal/referee"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/config"
)

// lineup is a tournament that the command line describes, for play and compare.
type lineup struct {
	games      gameList
	tournament config.Tournament
	settings   []string
}

func (l *lineup) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&l.tournament.Game.Preset, "preset", "", "the `name` of one of the game's presets")
	flags.StringArrayVar(&l.settings, "set", nil, "an option of the game, as `key=value`; may be repeated")
	flags.DurationVar(&l.tournament.Limits.Move, "move", 0, "the time for each answer (default: the preset's, or 500ms)")
	seedFlag(cmd, &l.tournament.Seed, "the `number` from which all chance follows (default: drawn)")
	cmd.ValidArgsFunction = l.games.completeLineup
}

// describe fills in the game and the bots.
func (l *lineup) describe(game string, bots []string) (err error) {
	t := &l.tournament
	if t.Game.Rules, t.Game.Referee, err = l.games.describe(game); err != nil {
		return err
	}
	if t.Game.Referee != nil && t.Limits.Move != 0 {
		return errors.New("--move: the referee keeps the bots' clocks; leave it out")
	}
	t.Engine, t.Game.Options = wasi.Main(), map[string]any{}
	for _, setting := range l.settings {
		key, value, err := config.ParseOption(setting)
		if err != nil {
			return fmt.Errorf("--set: %w", err)
		}
		t.Game.Options[key] = value
	}
	uses := map[string]int{}
	for _, word := range bots {
		bot, err := describeBot(t.Game.Rules, word)
		if err != nil {
			return fmt.Errorf("%s: %w", word, err)
		}
		name := strings.ToLower(bot.Name)
		if uses[name]++; uses[name] > 1 {
			bot.Name = fmt.Sprintf("%s #%d", bot.Name, uses[name])
		}
		t.Bots = append(t.Bots, bot)
	}
	return nil
}

// describe reads a game's name, or "referee:COMMAND".
func (games gameList) describe(word string) (rules.Ruleset, *config.Referee, error) {
	line, refereed := strings.CutPrefix(word, "referee:")
	if !refereed {
		game, err := games.find(word)
		return game, nil, err
	}
	command, err := config.SplitCommand(line)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", word, err)
	}
	return referee.Game("referee", ""), &config.Referee{Command: command}, nil
}

// describeBot reads a built-in bot's name, "human", a URL, a .wasm file, or a command that may follow "PROTOCOL:".
func describeBot(game rules.Ruleset, word string) (config.Bot, error) {
	name := strings.ToLower(word)
	if _, builtIn := game.Info().Bots[name]; builtIn {
		return config.Bot{Name: name, Builtin: name}, nil
	}
	if name == config.KindHuman {
		return config.Bot{Name: "you", Human: true}, nil
	}
	var protocol string
	switch prefix, rest, _ := strings.Cut(word, ":"); {
	case isURL(word):
		bot := config.Bot{Name: "server", URL: word}
		if address, err := url.Parse(word); err == nil {
			bot.Name = nameOr(address.Host, bot.Name)
		}
		return bot, nil
	case isModule(word):
		return config.Bot{Name: nameOr(filepath.Base(word), "module"), Wasm: word}, nil
	case rest != "" && slices.Contains(config.Protocols(), strings.ToLower(prefix)):
		protocol, word = prefix, rest
	}
	command, err := config.SplitCommand(word)
	if err != nil {
		return config.Bot{}, err
	}
	if len(command) == 1 {
		if err := checkLoneWord(game, command[0]); err != nil {
			return config.Bot{}, err
		}
	}
	// The first word that looks like a file tells more than the interpreter before it.
	file := max(0, slices.IndexFunc(command, func(word string) bool { return strings.Contains(filepath.Base(word), ".") }))
	return config.Bot{Name: nameOr(filepath.Base(command[file]), "program"), Command: command, Protocol: protocol}, nil
}

// checkLoneWord catches a script without its interpreter, and a misspelt built-in bot.
func checkLoneWord(game rules.Ruleset, word string) error {
	if _, err := exec.LookPath(word); err == nil || filepath.Base(word) != word {
		return nil
	}
	if _, err := os.Stat(word); err == nil {
		return fmt.Errorf(`give the whole command in quotes, as in "python3 bot.py", or ./%s if it runs by itself`, word)
	}
	if bots := game.Info().Bots; len(bots) > 0 {
		return fmt.Errorf("this is no program on PATH, and no built-in bot: those are %s", strings.Join(slices.Sorted(maps.Keys(bots)), ", "))
	}
	return nil
}

func isURL(word string) bool {
	word = strings.ToLower(word)
	return strings.HasPrefix(word, "http://") || strings.HasPrefix(word, "https://")
}

// isModule tells "my bot.wasm" from the command "wasmtime bot.wasm".
func isModule(word string) bool {
	_, err := os.Stat(word)
	return strings.EqualFold(filepath.Ext(word), ".wasm") && (err == nil || !strings.Contains(word, " "))
}

func nameOr(name, fallback string) string {
	const longest = 40
	if len(name) > longest || config.CheckName(name) != nil {
		return fallback
	}
	return name
}

func (games gameList) completeLineup(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		if game, err := games.find(args[0]); err == nil {
			return slices.Sorted(maps.Keys(game.Info().Bots)), cobra.ShellCompDirectiveDefault
		}
	}
	return games.names(), cobra.ShellCompDirectiveNoFileComp
}
