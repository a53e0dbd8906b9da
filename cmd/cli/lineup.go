package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/arena/wasi"
	"github.com/botarena/botarena/internal/words"
	"github.com/botarena/botarena/runner/bot"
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
	if err := l.games.describe(game, t); err != nil {
		return err
	}
	if t.Game.Referee != nil && t.Limits.Move != 0 {
		return errors.New("--move: the referee keeps the bots' clocks; leave it out")
	}
	t.Game.Options = map[string]any{}
	for _, setting := range l.settings {
		key, value, err := config.ParseOption(setting)
		if err != nil {
			return fmt.Errorf("--set: %w", err)
		}
		t.Game.Options[key] = value
	}
	uses := map[string]int{}
	for _, word := range bots {
		spec, err := bot.Parse(word, t.Info())
		if err != nil {
			return fmt.Errorf("%s: %w", word, err)
		}
		spec.Name = nameOr(spec.Name, spec.Kind())
		name := strings.ToLower(spec.Name)
		uses[name]++
		if uses[name] > 1 {
			spec.Name = fmt.Sprintf("%s #%d", spec.Name, uses[name])
		}
		t.Bots = append(t.Bots, spec)
	}
	return nil
}

// describe sets a tournament's game from a game's name, "program:COMMAND" or "referee:COMMAND".
func (games gameList) describe(word string, t *config.Tournament) (err error) {
	t.Engine = wasi.Main()
	kind, line, _ := strings.Cut(word, ":")
	if kind != "program" && kind != "referee" {
		t.Game.Rules, err = games.find(word)
		return err
	}
	command, err := words.Split(line)
	if err != nil {
		return fmt.Errorf("%s: %w", word, err)
	}
	if kind == "referee" {
		t.Game.Referee = &config.Referee{Command: command}
		return nil
	}
	t.Game.Program = &config.Program{Command: command}
	return t.Describe()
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
