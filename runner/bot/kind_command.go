package bot

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/choice"
	"github.com/botarena/botarena/internal/dialect"
	"github.com/botarena/botarena/internal/folder"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/words"
	"github.com/botarena/botarena/rules"
)

// KindCommand is a program that plays on stdin and stdout.
const KindCommand = "command"

func init() {
	register(kind{
		name:     KindCommand,
		is:       func(s *Spec) bool { return len(s.Command) > 0 && s.URL == "" },
		check:    checkCommand,
		source:   commandSource,
		open:     openCommand,
		whyLocal: folderIsLocal,
	})
}

// ownProtocol is the default of [Spec].Protocol.
const ownProtocol = "botarena"

// protocols returns the values that [Spec].Protocol may have.
func protocols() []string {
	names := []string{ownProtocol}
	for _, foreign := range dialect.All() {
		names = append(names, foreign.Name)
	}
	return names
}

func checkCommand(s *Spec, c *Checker) {
	commandSource(s, c.Dir).Check(c.Report)
	if s.Protocol == "" {
		return
	}
	name, err := choice.Choose("protocol", s.Protocol, protocols())
	c.Report("protocol", err)
	foreign, found := dialect.Find(name)
	s.Protocol = foreign.Name
	if found && c.Variant != nil {
		c.Report("protocol", c.inEachVariant(foreign.Check))
	}
}

func commandSource(s *Spec, dir string) *folder.Source {
	if len(s.Command) == 0 {
		return nil
	}
	return &folder.Source{
		Dir: folder.Resolve(dir, s.Dir), Build: s.Build, Command: fill(s.Command, s.Params.over(nil)), Files: s.Files,
		Chosen: s.Dir != "" || s.Files != nil, OnlyNamed: s.OnlyNamed && s.Dir == "",
	}
}

func folderIsLocal(f *Frozen) string {
	if f.Folder.Private != "" {
		return "its " + f.Folder.Private
	}
	return ""
}

func openCommand(ctx context.Context, r *Runtime, b *Bot) (err error) {
	if b.Program, err = r.Copies.Program(ctx, b.Name, b.Folder, b.Line(nil)); err != nil {
		return err
	}
	foreign, isForeign := dialect.Find(b.Protocol)
	if !isForeign {
		b.playAs(func(seat Seat) arena.Player { return r.Processes.Player(b.programFor(seat)) })
		return nil
	}
	b.playAs(func(seat Seat) arena.Player { return foreign.Player(r.Processes, *b.programFor(seat)) })
	b.trial = func(m *match) arena.Player { return foreign.Trial(r.Processes, *b.Program, m.Match) }
	return nil
}

// programFor returns the bot's own program, whose processes are reused, unless the seat's parameters change the command.
func (b *Bot) programFor(seat Seat) *process.Program {
	if seat.Params == nil || slices.Equal(b.Line(seat.Params), b.Program.Command) {
		return b.Program
	}
	program := *b.Program
	program.Command, program.Once = b.Line(seat.Params), true
	return &program
}

// parseCommand reads a command, which may follow "PROTOCOL:".
func parseCommand(word string, game rules.Info) (spec Spec, err error) {
	if prefix, rest, _ := strings.Cut(word, ":"); rest != "" && slices.Contains(protocols(), strings.ToLower(prefix)) {
		spec.Protocol, word = prefix, rest
	}
	if spec.Command, err = words.Split(word); err != nil {
		return Spec{}, err
	}
	spec.Name = commandName(spec.Command)
	if len(spec.Command) == 1 {
		err = checkLoneWord(spec.Command[0], game)
	}
	return spec, err
}

// commandName returns the base name of the program or, if that is an interpreter, of the first file that it is
// given. A build may not have run yet, so a word that begins with a folder counts whether it exists or not.
func commandName(command []string) string {
	for i, word := range command {
		info, err := os.Stat(word)
		isFile := err == nil && info.Mode().IsRegular()
		if i == 0 && filepath.IsAbs(word) {
			continue
		} else if isFile || err != nil && (i == 0 && filepath.Base(word) != word || strings.HasPrefix(word, "./")) {
			return filepath.Base(word)
		}
	}
	return filepath.Base(command[0])
}

// checkLoneWord catches a script without its interpreter, and a misspelt built-in bot.
func checkLoneWord(word string, game rules.Info) error {
	if _, err := process.LookPath(word); err == nil || filepath.Base(word) != word {
		return nil
	}
	if _, err := os.Stat(word); err == nil {
		return fmt.Errorf(`give the whole command in quotes, as in "python3 bot.py", or ./%s if it runs by itself`, word)
	}
	if len(game.Bots) > 0 {
		return fmt.Errorf("this is no program on PATH, and no built-in bot: those are %s", strings.Join(slices.Sorted(maps.Keys(game.Bots)), ", "))
	}
	return nil
}
