package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/botarena/botarena/internal/words"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/format"
)

// sparConfig is the config that comes with a starter. It is preferred where several would do.
const sparConfig = "spar.toml"

// findConfigs returns the configs in this folder that mention some text and are wanted, and the error of
// the first that cannot be read. If sparConfig is one of them, it is the only one.
func (games gameList) findConfigs(text string, wanted func(config.Tournament) bool) (found []config.Tournament, broken error) {
	paths, _ := filepath.Glob("*.toml") // the pattern is valid
	for _, path := range paths {
		// Loading a config may start its game's program, so most are passed over. A glob's bots are named after files.
		data, _ := os.ReadFile(path)
		content := strings.ReplaceAll(string(data), "\x00", "") // as in UTF-16
		if !strings.Contains(content, text) && !strings.Contains(content, "{file}") || !strings.Contains(content, "[") {
			continue
		}
		t, err := games.loadConfig(path, allowSelfPlay)
		if err != nil || !wanted(t) {
			broken = cmp.Or(broken, err)
			continue
		} else if path == sparConfig {
			return []config.Tournament{t}, nil
		}
		found = append(found, t)
	}
	return found, broken
}

// findConfig returns the only such config, or nil. Several or a broken one are an error only if
// one is needed, which the caller says of the text.
func (games gameList) findConfig(text string, needed bool, wanted func(config.Tournament) bool) (*config.Tournament, error) {
	found, broken := games.findConfigs(text, wanted)
	switch {
	case len(found) == 1:
		return &found[0], nil
	case !needed:
		return nil, nil
	case len(found) > 1:
		return nil, fmt.Errorf("%s is in %s; name one of them with --config", text, fileNames(found))
	}
	return nil, broken
}

func fileNames(configs []config.Tournament) string {
	var names []string
	for _, t := range configs {
		names = append(names, filepath.Base(t.File))
	}
	return strings.Join(names, " and ")
}

// allowSelfPlay lets a config be read for its bot if that has no opponent, as tune allows.
func allowSelfPlay(t *config.Tournament) {
	if len(t.Bots) == 1 && len(t.Bots[0].Params.Ranges()) > 0 {
		t.Format = format.Config{Kind: format.KindTune}
	}
}

// gameName returns what a config's game is called.
func gameName(t config.Tournament) string {
	if t.Game.Referee != nil {
		return cmp.Or(t.Game.Referee.Name, "referee")
	}
	return t.Info().Name
}

// configBot returns the bot of a config that has a name or, if commands count, that command.
func configBot(t *config.Tournament, word string, commands bool) (config.Bot, bool) {
	if t == nil {
		return config.Bot{}, false
	}
	command, _ := words.Split(word)
	i := slices.IndexFunc(t.Bots, func(spec config.Bot) bool { return spec.Name == word })
	if i < 0 && commands {
		i = slices.IndexFunc(t.Bots, func(spec config.Bot) bool {
			return spec.Kind() == bot.KindCommand && slices.Equal(spec.Command, command) && spec.Dir == "" && spec.Protocol == ""
		})
	}
	if i < 0 {
		return config.Bot{}, false
	}
	spec := t.Bots[i]
	spec.Neighbours, spec.OnlyNamed = t.Bots, t.Contest != nil
	return spec, true
}

// botFinder reads the BOTs of a command line, which may be those of a config.
type botFinder struct {
	games gameList
	// path is the value of --config, and config is the one that is used, if any.
	path   string
	config *config.Tournament
	// commands says that a command stands for the config's bot that has it.
	commands bool
}

// findConfig picks the config of the first word that is in one. A game, if one is named, must be the config's.
func (f *botFinder) findConfig(game string, bots []string) (err error) {
	if f.path != "" {
		t, err := f.games.loadConfig(f.path, allowSelfPlay)
		f.config = &t
		return err
	}
	known, _ := f.games.find(game)
	for _, word := range bots {
		if known != nil && slices.Contains(known.Info().BotNames(), strings.ToLower(word)) {
			continue
		}
		name := bot.StoredName(word)
		_, notBot := bot.Parse(word, config.Tournament{Game: config.Game{Rules: known}}.Info())
		f.config, err = f.games.findConfig(name, notBot != nil || known == nil && name == word && !strings.ContainsAny(word, `/\ `), func(t config.Tournament) bool {
			_, found := configBot(&t, name, f.commands)
			return found && (game == "" || strings.EqualFold(gameName(t), game))
		})
		if f.config != nil || err != nil {
			break
		}
	}
	return err
}

// setsGame says whether the config's options and limits apply too. They do if it or one of its bots is
// named, and when a lone command is compared with its previous version.
func (f *botFinder) setsGame(bots []string) bool {
	return f.config != nil && (f.path != "" || f.commands && len(bots) == 1 || slices.ContainsFunc(bots, func(word string) bool {
		spec, named := configBot(f.config, bot.StoredName(word), false)
		return named && spec.Builtin == ""
	}))
}

// add enters some BOTs in a tournament whose game is known.
func (f *botFinder) add(t *config.Tournament, bots ...string) error {
	if f.config != nil {
		t.Dir = f.config.Dir
	}
	for _, word := range bots {
		spec, found := configBot(f.config, word, f.commands)
		if !found {
			var err error
			if spec, err = bot.Parse(word, t.Info()); err != nil {
				return fmt.Errorf("%s: %w", word, err)
			}
			spec.Name = nameOr(spec.Name, spec.Kind())
			if here, _ := os.Getwd(); t.Dir != "" && t.Dir != here && (spec.Command != nil || spec.Wasm != "") {
				spec.Dir = here
			}
		}
		enter(t, spec)
	}
	return nil
}

// enter adds a bot, and numbers its name if that is taken.
func enter(t *config.Tournament, spec config.Bot) {
	name := spec.Name
	for n := 2; slices.ContainsFunc(t.Bots, func(other config.Bot) bool { return config.Fold(other.Name) == config.Fold(spec.Name) }); n++ {
		spec.Name = fmt.Sprintf("%s #%d", name, n)
	}
	t.Bots = append(t.Bots, spec)
}
