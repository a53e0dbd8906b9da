package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/botarena/botarena/arena/wasi"
	"github.com/botarena/botarena/internal/words"
	"github.com/botarena/botarena/runner/config"
)

// matchFlags hold the tournament that a command line describes, for play and compare.
type matchFlags struct {
	games      gameList
	tournament config.Tournament
	settings   []string
	bots       botFinder
	// ownGame says that the options and limits come from the bots' config.
	ownGame bool
}

func (l *matchFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&l.tournament.Game.Preset, "preset", "", "the `name` of one of the game's presets")
	setFlag(cmd, &l.settings)
	flags.DurationVar(&l.tournament.Limits.Move, "move", 0, "the time for each answer (default: the preset's, or 500ms)")
	flags.DurationVar(&l.tournament.Limits.Bank, "bank", 0, "spare time for a whole match, beyond --move")
	l.bots.games = l.games
	configFlag(cmd, &l.bots.path)
	cmd.ValidArgsFunction = l.games.completeGameAndBots
}

func setFlag(cmd *cobra.Command, settings *[]string) {
	cmd.Flags().StringArrayVar(settings, "set", nil, "an option of the game, as `key=value`; may be repeated")
}

func configFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "config", "", "the `file` whose bots may be named (default: the config in this folder that has one of them)")
}

// describeGame fills in the game. If it or one of the bots is a config's, the options and limits begin as that
// config's, so that its results and these are on one leaderboard.
func (l *matchFlags) describeGame(game string, bots []string) error {
	t, flags, name := &l.tournament, l.tournament, game
	if isConfig(game) {
		if l.bots.path != "" && l.bots.path != game {
			return fmt.Errorf("--config: the bots come from %s, since that is the GAME; leave it out", game)
		}
		l.bots.path = game
	} else if strings.Contains(game, ":") {
		name = ""
	}
	if err := l.bots.findConfig(name, bots); err != nil {
		return err
	}
	own := l.bots.config
	l.ownGame = isConfig(game) || l.bots.setsGame(bots) && strings.EqualFold(gameName(*own), name)
	if !l.ownGame && l.bots.path == "" {
		named, err := l.games.configOfGame(game)
		if err != nil {
			return err
		} else if named != nil {
			own, l.bots.config, l.ownGame = named, named, true
		}
	}
	if l.ownGame {
		t.Game, t.Limits, t.Engine = own.Game.WithoutPartners(), own.Limits, own.Engine
		if flags.Game.Players != 0 {
			t.Game = t.Game.WithPlayers(flags.Game.Players)
		}
		if flags.Game.Preset != "" {
			t.Game.Preset, t.Game.Options = flags.Game.Preset, nil
		}
	} else if err := l.games.describe(game, t); err != nil {
		return err
	}
	return cmp.Or(overrideClock(t, flags.Limits.Move, flags.Limits.Bank), setOptions(t, l.settings))
}

// overrideClock applies --move and --bank, where they are given.
func overrideClock(t *config.Tournament, move, bank time.Duration) error {
	if t.Game.Referee != nil && (move != 0 || bank != 0) {
		return usagef("--move and --bank: the referee keeps the bots' clocks; leave them out")
	}
	if move != 0 && (t.Limits.FirstMove == t.Limits.Move || t.Limits.FirstMove < move) {
		t.Limits.FirstMove = 0
	}
	t.Limits.Move, t.Limits.Bank = cmp.Or(move, t.Limits.Move), cmp.Or(bank, t.Limits.Bank)
	return nil
}

// setOptions applies --set.
func setOptions(t *config.Tournament, settings []string) error {
	options := map[string]any{}
	maps.Copy(options, t.Game.Options)
	for _, setting := range settings {
		key, value, err := config.ParseOption(setting)
		if err != nil {
			return usagef("--set: %w", err)
		}
		options[key] = value
	}
	t.Game.Options = options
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

func (games gameList) completeGameAndBots(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		if game, err := games.find(args[0]); err == nil {
			return slices.Sorted(maps.Keys(game.Info().Bots)), cobra.ShellCompDirectiveDefault
		}
	}
	return games.names(), cobra.ShellCompDirectiveNoFileComp
}
