package referee

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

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
	bots     []bot
	failures atomic.Int32
	// seedFlag is 0 until a flag has been chosen, so that only the first matches are played twice.
	seedFlag atomic.Int32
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
		r.bots = append(r.bots, bot{name: entrant.Name})
		if apart[i] {
			dir, _ := filepath.Rel(r.program.Dir, entrant.Program.Dir) // both are absolute
			r.bots[i].command = enter(dir)
			if err := CheckBot(own.Command, r.bots[i].command); err != nil {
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
