// Package config describes a tournament, reads one from a TOML file, and checks it
// whole before anything is played or written.
package config

import (
	"strings"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/bot"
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
	// Dir is the bots' folder, and what paths are relative to. It defaults to the working folder.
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
	// Options change the preset, by key. "teams" may also hold lists of partners' names. A list of
	// values spreads the tournament over them, and "players" may hold one too.
	Options map[string]any
	// Program, if set, is the game. Rules is then left empty, and checking fills it in.
	Program *Program
	// Resolved, if set, is the config of a stored match, in place of Preset and Options.
	Resolved []byte
	// Referee, if set, plays the matches in place of Rules.
	Referee *Referee
}

// Referee is a program that starts the bots, plays a match and prints its result.
type Referee struct {
	Command []string
	// Name is its game's, and defaults to "referee".
	Name string
	// Dir, Build and Files say what is frozen, as a bot's do.
	Dir          string
	Build, Files []string
}

// Limits is the [limits] table. A zero field takes the preset's value, or else botarena's.
type Limits struct {
	// Move is the time for an answer, and FirstMove for the first of a match.
	Move, FirstMove time.Duration
	// Bank is a player's spare time for a whole match, beyond Move.
	Bank time.Duration
	// Start is the time to get ready for a match.
	Start time.Duration
	// Connect is the wait for a connecting bot before it is a no-show.
	Connect time.Duration
	// Reconnect is the total wait in one match for a dropped connection.
	Reconnect time.Duration
	// Match is the time that a referee has for one match.
	Match time.Duration
	// Game is the time that a game's program has for each reply.
	Game time.Duration
	// Strikes is how many misses in a row forfeit a match, or [rules.NeverForfeit].
	Strikes int
}

// ForMatch returns the clocks of one match.
func (l Limits) ForMatch() arena.Limits {
	return arena.Limits{Start: l.Start, Move: l.Move, FirstMove: l.FirstMove, Bank: l.Bank, Reconnect: l.Reconnect, Strikes: l.Strikes}
}

// Bot is a [[bot]] table.
type Bot = bot.Spec

// Plan is a tournament that has passed every check.
type Plan struct {
	// Tournament has its defaults filled in and an absolute Dir. Its Bots are sorted
	// by name, so that their order in the file never matters. Fixed partners are one of them.
	Tournament
	Variant *rules.Variant
	// Variants is set if lists spread the tournament over several. Variant is then the first with the most seats.
	Variants []Variant
	// Schedule refers to entrants by their index in Bots.
	Schedule format.Format
	// EarlierBudgets is as in [format.Field]. The runner sets it when it goes on with a stored run.
	EarlierBudgets []int
}

// Info says what the game offers. A referee's offers nothing.
func (t Tournament) Info() (info rules.Info) {
	if t.Game.Rules != nil {
		info = t.Game.Rules.Info()
	}
	return info
}

// IsLadder says whether the tournament plays until it is stopped.
func (t Tournament) IsLadder() bool { return strings.EqualFold(t.Format.Kind, format.KindLadder) }
