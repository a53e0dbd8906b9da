package referee

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/folder"
	"github.com/botarena/botarena/internal/process"
)

const (
	// MaxPlayers is the most seats that any of the conventions has.
	MaxPlayers = 8
	// maxFailures is how many matches in a row a referee may fail before the run stops.
	maxFailures = 20
)

// Entrant is a bot that the referee may be asked to start.
type Entrant struct {
	Name   string
	Folder *folder.Snapshot
	// Program runs it in a copy of its own.
	Program *process.Program
}

// Seat is an entrant, by its index, with its command for one match.
type Seat struct {
	Entrant int
	Command []string
}

// Referee is a referee that is ready to play a tournament's matches. It is safe for concurrent use.
type Referee struct {
	// Warn, if set, is told once that the referee does not play its seeds.
	Warn   func(text string)
	warned atomic.Bool

	program *process.Program
	folder  *folder.Snapshot
	pool    *process.Pool
	limit   time.Duration
	// bots has each entrant's name, and the words that take its command to its own copy, if it needs that.
	bots     []Bot
	failures atomic.Int32
}

// Open makes the referee's copy. It starts the bots itself, so the copy holds their files too.
func Open(ctx context.Context, copies *folder.Copies, pool *process.Pool, own *folder.Program, entrants []Entrant, limit time.Duration) (r *Referee, err error) {
	r = &Referee{folder: own.Folder, pool: pool, limit: limit}
	merged, apart := own.Folder, make([]bool, len(entrants))
	for i, entrant := range entrants {
		if entrant.Program == nil {
			return nil, fmt.Errorf("bot %s has no command for the referee to start", entrant.Name)
		}
		var fits bool
		merged, fits = merged.With(entrant.Folder)
		if !fits && !passesCommands(own.Command) {
			return nil, fmt.Errorf("bot %s has other contents in the same files as another program, and the referee finds bots by name; give it a dir of its own", entrant.Name)
		}
		apart[i] = !fits || entrant.Folder.Origin != own.Folder.Origin
	}
	if r.program, err = copies.Program(ctx, "referee", merged, own.Command); err != nil {
		return nil, fmt.Errorf("the referee: %w", err)
	}
	for i, entrant := range entrants {
		r.bots = append(r.bots, Bot{Name: entrant.Name})
		if apart[i] {
			dir, _ := filepath.Rel(r.program.Dir, entrant.Program.Dir) // both are absolute
			r.bots[i].Command = enter(dir)
			if err := CheckBot(own.Command, r.bots[i].Command); err != nil {
				return nil, fmt.Errorf("bot %s: %w", entrant.Name, err)
			}
		}
	}
	return r, nil
}

// enter returns the words that run a command in another folder.
func enter(dir string) []string {
	if runtime.GOOS == "windows" {
		return []string{"cmd", "/c", "cd", "/d", dir, "&&"}
	}
	return []string{"env", "-C", dir}
}

func (r *Referee) warnOfSeed() {
	if r.Warn != nil && r.warned.CompareAndSwap(false, true) {
		r.Warn("The referee plays other seeds than it is given, so the rotations of a pairing may not share a map. The results count; " + seedAdvice + ".")
	}
}

// Play plays one match. An error that is a [*Failure] makes it void.
func (r *Referee) Play(ctx context.Context, seed uint64, seats []Seat) (arena.Result, error) {
	match := Match{Referee: *r.program, Seed: seed, Limit: r.limit, OnOtherSeed: r.warnOfSeed}
	for _, seat := range seats {
		bot := r.bots[seat.Entrant]
		program := process.LocalName(seat.Command[0])
		if bot.Command != nil {
			// On Windows, cmd starts it, and takes a slash for the start of an option.
			program = filepath.FromSlash(program)
		}
		match.Bots = append(match.Bots, Bot{Name: bot.Name, Command: slices.Concat(bot.Command, []string{program}, seat.Command[1:])})
	}
	result, err := Play(ctx, r.pool, match)
	if changed := r.folder.Check(); changed != nil {
		return result, fmt.Errorf("the referee: %w", changed)
	}
	failure, failed := errors.AsType[*Failure](err)
	if !failed {
		r.failures.Store(0)
	} else if r.failures.Add(1) > maxFailures {
		err = fmt.Errorf("stopped, since the referee failed over %d times in a row; the last time, it %s", maxFailures, failure.Reason)
	}
	return result, err
}
