package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/arena/wasi"
	folders "github.com/botarena/botarena/internal/folder"
	"github.com/botarena/botarena/internal/program"
	"github.com/botarena/botarena/leaderboard"
	"github.com/botarena/botarena/runner"
	"github.com/botarena/botarena/runner/bot"
	"github.com/botarena/botarena/runner/config"
)

// storedMatch is a match with what is known of how it was set up.
type storedMatch struct {
	*replay.Replay
	limits config.Limits
	// seats and entrants are by seat, and seats have no bots. A replay file has neither.
	seats    []bot.Seat
	entrants []leaderboard.Entrant
}

func (m *storedMatch) readSetup(ctx context.Context, ledger *leaderboard.Ledger, t *leaderboard.Tournament, stored *leaderboard.Match) error {
	seeds, limits, err := runner.Seating(t, stored.Number)
	if err != nil {
		return err
	}
	params, err := runner.SeatParams(ctx, ledger, t, stored)
	if err != nil {
		return err
	}
	for i, seed := range seeds[:len(params)] {
		m.seats = append(m.seats, bot.Seat{Seed: seed, Params: params[i]})
		m.entrants = append(m.entrants, runner.Seated(t, stored, i))
	}
	m.limits = config.Limits{Start: limits.Start, Move: limits.Move, FirstMove: limits.FirstMove, Bank: limits.Bank, Strikes: limits.Strikes}
	return nil
}

// seat reads the value of --seat.
func (m *storedMatch) seat(word string) (int, error) {
	seat := slices.Index(m.Bots, word)
	if number, err := strconv.Atoi(word); seat < 0 && err == nil && number < len(m.Bots) {
		seat = number
	}
	if seat < 0 {
		return 0, usagef("say which seat with --seat: a number from 0 to %d, or one of: %s", len(m.Bots)-1, strings.Join(m.Bots, ", "))
	}
	return seat, nil
}

// tick reads the value of --tick, which counts from the end if it is negative.
func (m *storedMatch) tick(asked int) (int, error) {
	if err := m.Playable(); err != nil {
		return 0, err
	} else if asked < -m.Ticks || asked >= m.Ticks {
		return 0, usagef("--tick: %s has the turns from 0 to %d", m.Match, m.Ticks-1)
	}
	return (asked + m.Ticks) % m.Ticks, nil
}

// seating returns the seed and parameters that a seat had, as far as they are known.
func (m *storedMatch) seating(seat int) bot.Seat {
	if m.seats == nil {
		return bot.Seat{}
	}
	return m.seats[seat]
}

// bot returns the bot that had a seat.
func (m *storedMatch) bot(seat int, t config.Tournament) (spec config.Bot, err error) {
	name := m.Bots[seat]
	if m.entrants != nil {
		spec, err = bot.OfEntrant(m.entrants[seat])
	} else if builtin, _, _ := strings.Cut(name, " #"); slices.Contains(t.Info().BotNames(), builtin) {
		spec = config.Bot{Name: name, Builtin: builtin}
	} else {
		err = fmt.Errorf("a replay file does not hold %s", name)
	}
	if err != nil {
		err = usagef("%w; name a BOT for each seat, or for that one with --seat %d", err, seat)
	}
	return spec, err
}

// storedGame finds the rules of a game that was played. It must be closed.
type storedGame struct {
	games    gameList
	database string
	// scratch holds the files of stored programs.
	scratch []string
}

func (g *storedGame) close() {
	for _, dir := range g.scratch {
		_ = os.RemoveAll(dir)
	}
}

// describe returns a tournament, with no bots yet, of a game with a resolved config. If that is a
// program, it is the version in the database or, failing that, the one that a config in this folder has.
func (g *storedGame) describe(ctx context.Context, name string, resolved []byte, players int) (t config.Tournament, err error) {
	t = config.Tournament{Name: "play", Engine: wasi.Main(), Game: config.Game{Players: players, Resolved: resolved}}
	version := cmp.Or(replay.RefereeOf(resolved), program.VersionOf(resolved))
	if version == "" {
		t.Game.Rules, err = g.games.find(name)
		return t, err
	}
	command, dir, err := g.restore(ctx, version)
	switch {
	case err != nil:
		return t, fmt.Errorf("the program of %s: %w", name, err)
	case command != nil && replay.RefereeOf(resolved) != "":
		t.Game.Referee = &config.Referee{Name: name, Command: command, Dir: dir}
		return t, nil
	case command != nil:
		t.Game.Program = &config.Program{Command: command, Dir: dir}
		return t, t.Describe()
	}
	own, err := g.games.findConfig("game", false, func(t config.Tournament) bool { return gameName(t) == name })
	if own == nil {
		return t, fmt.Errorf("%s is a program that neither %s nor one config in this folder has", name, g.database)
	}
	t.Game.Rules, t.Game.Referee, t.Game.Program = own.Game.Rules, own.Game.Referee, own.Game.Program
	return t, err
}

// describeToRead is describe for a match that keeps its recorded course, so that no program need be run.
func (g *storedGame) describeToRead(ctx context.Context, match *replay.Replay) (config.Tournament, error) {
	v := match.Variant
	if match.Transcript == nil {
		return g.describe(ctx, v.Game, v.Config, v.Players)
	}
	game := config.Game{Rules: program.Absent(v.Game), Players: v.Players, Resolved: v.Config}
	return config.Tournament{Name: "play", Engine: wasi.Main(), Game: game}, nil
}

// restore writes out a stored program. It has no command if the database lacks it.
func (g *storedGame) restore(ctx context.Context, version string) (command []string, dir string, err error) {
	if _, err := os.Stat(g.database); err != nil {
		return nil, "", nil
	}
	err = withLedger(ctx, g.database, func(ledger *leaderboard.Ledger) error {
		manifest, err := ledger.Manifest(ctx, version)
		if manifest == nil {
			return err
		}
		stored, err := folders.LoadProgram(ctx, manifest, ledger.Blob)
		if err != nil {
			return err
		}
		scratch, err := os.MkdirTemp("", "botarena-")
		if err != nil {
			return err
		}
		g.scratch, command = append(g.scratch, scratch), stored.Command
		dir, err = stored.Folder.Restore(ctx, filepath.Join(scratch, "game"))
		return err
	})
	return command, dir, err
}
