// Package bot says what a bot is. A [Spec] describes one, a [Freezer] turns that into a [Frozen]
// version, and a [Runtime] opens that as a [Bot], which can take a seat in a match.
//
// Each kind of bot has one file, kind_NAME.go, that says how it is checked, frozen and opened.
package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/botarena/botarena/internal/folder"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/upload"
)

// Spec is one entrant: a [[bot]] table of a config, whose keys are the toml tags. It has one of
// Command, URL, Builtin, Wasm, Stored, Upload, Connect, Guest, Human, Go and Partners, but a URL may have a
// Command too.
type Spec struct {
	// Name defaults to Builtin or Stored.
	Name string `toml:"name" json:"name,omitempty"`
	// Command is a program and its arguments, in which {name} stands for one of Params.
	Command []string `toml:"command,words" json:"command,omitempty"`
	// Protocol is what Command speaks: "botarena", "codingame" or "google2010". Checking empties it for botarena's own.
	Protocol string `toml:"protocol" json:"protocol,omitempty"`
	// URL is that of a Battlesnake server. A Command beside it starts that server.
	URL string `toml:"url" json:"address,omitempty"`
	// Builtin names one of the game's own bots.
	Builtin string `toml:"builtin" json:"builtin,omitempty"`
	// Wasm is the path of a WASI module.
	Wasm string `toml:"wasm" json:"wasm,omitempty"`
	// Connect says that the bot joins over a WebSocket.
	Connect bool `toml:"connect" json:"connect,omitempty"`
	// Human says that a person plays, in real time, by a link.
	Human bool `toml:"human" json:"human,omitempty"`
	// Stored names a version in the database, as in "mine@3" or "mine@prev".
	Stored string `toml:"stored" json:"-"`

	// Dir is the folder that Command runs in a copy of. It defaults to the tournament's.
	Dir string `toml:"dir" json:"dir,omitempty"`
	// Build is a command that runs in Dir before it is copied.
	Build []string `toml:"build,words" json:"-"`
	// Files are files, folders and globs, relative to Dir, that narrow the copy or add to it.
	Files []string `toml:"files" json:"listed,omitzero"`
	// Params are numbers, text, truth values or a [Range].
	Params Params `toml:"params" json:"-"`
	// Version is a label that is mixed into the bot's version. Nothing else tells one version of
	// a connecting bot from the next. A Go bot without one changes version whenever its program does.
	Version string `toml:"version" json:"label,omitempty"`

	// Partners are a team's bots, one for each seat of its side. See [Team].
	Partners []Spec `json:"-"`
	// Go is a bot in this process.
	Go rules.Bot `json:"-"`
	// Upload is a bot in a sandbox.
	Upload *upload.Bot `json:"-"`
	// Guest is a bot that connects to a ladder, and plays only while it is present.
	Guest Guest `json:"-"`
	// PublicOnly keeps a URL that a stranger gave from reaching this machine or its network.
	PublicOnly bool `json:"public_only,omitempty"`
	// MayBeDown lets a URL enter without being tried first.
	MayBeDown bool `json:"may_be_down,omitempty"`
	// OnlyNamed keeps the copy to what Command and Files name, for a folder that holds secrets.
	OnlyNamed bool `json:"-"`
	// Neighbours is set for a bot that is taken from another config, to that config's bots. They, and
	// not its present rivals, decide which files are left out, so that it has the same version in both.
	Neighbours []Spec `json:"-"`
}

// kind is one way for a bot to play. Only is and open are required.
type kind struct {
	// name is stored with each version. It is also the config's key, if there is one.
	name string
	// is says whether a spec asks for this kind.
	is func(*Spec) bool
	// parse reads a word of a command line that names such a bot.
	parse func(word string, game rules.Info) (spec Spec, ok bool, err error)
	// check reports what is wrong with a spec, and tidies it.
	check func(*Spec, *Checker)
	// source says which files to freeze. Dir is the tournament's folder.
	source func(spec *Spec, dir string) *folder.Source
	// freeze adds whatever else tells one version from the next.
	freeze func(context.Context, *Freezer, *Frozen) error
	// open makes a version ready to play on this machine.
	open func(context.Context, *Runtime, *Bot) error
	// whyLocal says why a version cannot play on a worker, or returns "".
	whyLocal func(*Frozen) string
}

// kinds is in the order of its files' names. It does not change once the program has started.
var kinds []*kind

// register is called by the init function of each kind's file.
func register(k kind) { kinds = append(kinds, &k) }

func kindNamed(name string) *kind {
	if i := slices.IndexFunc(kinds, func(k *kind) bool { return k.name == name }); i >= 0 {
		return kinds[i]
	}
	return &kind{}
}

func (s *Spec) kinds() (names []string) {
	for _, k := range kinds {
		if k.is(s) {
			names = append(names, k.name)
		}
	}
	return names
}

// Kind says how the bot plays. It is empty for a bot that does not say.
func (s Spec) Kind() string {
	if names := s.kinds(); len(names) > 0 {
		return names[0]
	}
	return ""
}

// Invited says that the bot, or a partner in a team, is sent a link by which it joins a run.
func (s Spec) Invited() bool {
	return s.Connect || s.Human || slices.ContainsFunc(s.Partners, Spec.Invited)
}

// Checker checks the bots of one tournament.
type Checker struct {
	Dir  string
	Game rules.Info
	// Variant is nil if the game has problems of its own.
	Variant *rules.Variant
	// Variants is set if the tournament is spread over several.
	Variants []*rules.Variant
	// Report is given each finding, under a key of the bot's table. It ignores a nil error.
	Report func(key string, err error)
	// Valid says that nothing is known to be wrong with a key.
	Valid func(key string) bool
}

func (c *Checker) reportf(key, format string, args ...any) {
	c.Report(key, fmt.Errorf(format, args...))
}

// Check reports what is wrong with a spec, and tidies it.
func (c *Checker) Check(s *Spec) {
	names := s.kinds()
	if len(names) == 0 && !slices.ContainsFunc(kinds, func(k *kind) bool { return !c.Valid(k.name) }) {
		c.Report(KindCommand, errors.New(`nothing says how this bot plays; give it command = "...", builtin = "..." or connect = true`))
	} else if len(names) > 1 {
		c.reportf(names[1], "this bot has %s; keep one", strings.Join(names, " and "))
	}
	if len(names) > 0 && len(s.Command) == 0 && c.Valid(KindCommand) {
		for key, given := range map[string]bool{"dir": s.Dir != "", "build": s.Build != nil, "files": s.Files != nil} {
			if given && (key == "files" || s.Wasm == "") {
				c.reportf(key, "only a bot with a command has %s; remove it, and use version to tell versions apart", key)
			}
		}
	}
	if s.Protocol != "" && len(names) > 0 && names[0] != KindCommand {
		c.reportf("protocol", "only a bot on stdin and stdout has a choice of protocol, and this one has %s; remove it", names[0])
	}
	s.Params.check(s, c)
	for _, name := range names {
		if check := kindNamed(name).check; check != nil {
			check(s, c)
		}
	}
}

// Parse reads a bot as a command line gives it. What no other kind takes is a command.
func Parse(word string, game rules.Info) (Spec, error) {
	for _, k := range kinds {
		if k.parse == nil {
			continue
		}
		if spec, ok, err := k.parse(word, game); ok || err != nil {
			return spec, err
		}
	}
	return parseCommand(word, game)
}

// inEachVariant returns the first error that a check finds in a variant.
func (c *Checker) inEachVariant(check func(*rules.Variant) error) error {
	err := check(c.Variant)
	for i := 0; err == nil && i < len(c.Variants); i++ {
		err = check(c.Variants[i])
	}
	return err
}
