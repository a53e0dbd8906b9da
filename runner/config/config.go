// Package config describes a tournament, reads one from a TOML file, and checks it
// whole before anything is played or written.
package config

import (
	"context"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/format"
	"github.com/botarena/botarena/runner/upload"
)

// Tournament is what a TOML file says, or what a Go program fills in. Zero fields
// take their defaults.
type Tournament struct {
	// Name defaults to the file's base name, or else to the game's name.
	Name string
	// Seed is drawn by the runner if it is nil.
	Seed *int64
	// Dir is where bots run, and what files are relative to. It defaults to the working folder.
	Dir string
	// File is the absolute path of the file that [Load] read.
	File   string
	Game   Game
	Format format.Config
	Limits Limits
	Bots   []Bot
	// Contest, if set, opens a ladder to submissions.
	Contest *Contest
	// Engine runs the bots that are WASI modules. It is what wasi.Main returns, so only
	// programs that want modules link a runtime for them.
	Engine upload.Engine
}

// Game is the [game] table.
type Game struct {
	Rules   rules.Ruleset
	Preset  string
	Players int
	// Options change the preset, by key.
	Options map[string]any
	// Referee, if set, plays the matches in place of Rules.
	Referee *Referee
}

// Referee is a program that starts the bots, plays a match and prints its result.
type Referee struct {
	Command []string
	// Name is its game's, and defaults to "referee".
	Name string
	// Files make up its version, as a bot's do.
	Files []string
}

// Limits is the [limits] table. A zero field takes the preset's value, or else botarena's.
type Limits struct {
	// Move is the time for an answer, and FirstMove for the first of a match.
	Move, FirstMove time.Duration
	// Start is the time to get ready for a match.
	Start time.Duration
	// Connect is the wait for a connecting bot before it is a no-show.
	Connect time.Duration
	// Reconnect is the total wait in one match for a dropped connection.
	Reconnect time.Duration
	// Match is the time that a referee has for one match.
	Match time.Duration
	// Strikes is how many misses in a row forfeit a match, or [rules.NeverForfeit].
	Strikes int
}

// Bot is one entrant. It has one of Command, URL, Builtin, Wasm, Upload, Connect, Guest,
// Human and Go, but a URL may have a Command too.
type Bot struct {
	// Name defaults to Builtin.
	Name string
	// Command is a program and its arguments. It runs in the tournament's Dir.
	Command []string
	// Protocol is what Command speaks: one of [Protocols]. Checking empties it for botarena's own.
	Protocol string
	// URL is that of a Battlesnake server. A Command beside it starts that server.
	URL string
	// PublicOnly keeps a URL that a stranger gave from reaching this machine or its network.
	PublicOnly bool
	// MayBeDown lets a URL enter without being tried first.
	MayBeDown bool
	// Wasm is the path of a WASI module.
	Wasm string
	// Upload is a bot in a sandbox. The runner sets it to the module that Wasm names.
	Upload *Upload
	// Guest is a bot that connects to a ladder, and plays only while it is present.
	Guest Guest
	// Builtin names one of the game's own bots.
	Builtin string
	// Connect says that the bot joins over a WebSocket.
	Connect bool
	// Human says that a person plays, in real time, by a link.
	Human bool
	// Go is a bot in this process. Checking sets it to the bot that Builtin names.
	Go rules.Bot
	// Version is a label that is mixed into the bot's version. Nothing else tells
	// one version of a connecting bot from the next. A Go bot without one changes
	// version whenever its program does.
	Version string
	// Files are the files, folders and globs that make up a command's version. If it
	// is nil, they are worked out from the command.
	Files []string
}

// Upload is an artifact of an [upload.Store], ready to play.
type Upload struct {
	Hash   string
	Player func() arena.Local
}

// Guest is a bot that comes and goes.
type Guest interface {
	Present() bool
	// Reserve waits until the guest is in no match, and returns its player for one.
	Reserve(ctx context.Context) (player arena.Player, release func(), err error)
}

// The kinds of bot. Each but KindGo and KindUpload is also the key that asks for it.
const (
	KindBuiltin = "builtin"
	KindCommand = "command"
	KindURL     = "url"
	KindConnect = "connect"
	KindHuman   = "human"
	KindWasm    = "wasm"
	KindUpload  = "upload"
	KindGo      = "go"
)

// Kind says how the bot is run. It is empty for a bot that does not say.
func (b Bot) Kind() string {
	if kinds := b.kinds(); len(kinds) > 0 {
		return kinds[0]
	}
	return ""
}

func (b Bot) kinds() []string {
	var kinds []string
	if b.Builtin != "" {
		kinds = append(kinds, KindBuiltin)
	} else if b.Go != (rules.Bot{}) {
		kinds = append(kinds, KindGo)
	}
	if b.URL != "" {
		kinds = append(kinds, KindURL)
	} else if len(b.Command) > 0 {
		kinds = append(kinds, KindCommand)
	}
	if b.Wasm != "" {
		kinds = append(kinds, KindWasm)
	} else if b.Upload != nil {
		kinds = append(kinds, KindUpload)
	}
	if b.Human {
		kinds = append(kinds, KindHuman)
	}
	if b.Connect || b.Guest != nil {
		kinds = append(kinds, KindConnect)
	}
	return kinds
}

// Plan is a tournament that has passed every check.
type Plan struct {
	// Tournament has its defaults filled in and an absolute Dir. Its Bots are sorted
	// by name, so that their order in the file never matters.
	Tournament
	Variant *rules.Variant
	// Schedule refers to entrants by their index in Bots.
	Schedule format.Format
}
