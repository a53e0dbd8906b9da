package bot

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/battlesnake"
	"github.com/botarena/botarena/internal/folder"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/program/host"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/upload"
)

// RuntimeOptions set up a [Runtime].
type RuntimeOptions struct {
	// Cache is the folder for the bots' copies. Without one, a temporary folder is made if need be.
	Cache string
	// Cores bounds the bots that think at once.
	Cores arena.Cores
	// Idle is how many processes are kept between matches when memory is short.
	Idle int
	// Engine runs WASI modules.
	Engine upload.Engine
}

// Runtime is what bots need on this machine: cores, processes and copies of their folders. It is
// safe for concurrent use, and must be closed.
type Runtime struct {
	Processes *process.Pool
	Copies    *folder.Copies

	options RuntimeOptions
	servers *battlesnake.Servers

	mu        sync.Mutex
	temporary string
	games     []*host.Game
	// sandboxes share one folder, and are by their config as JSON.
	sandboxes map[string]*upload.Store
}

// NewRuntime starts nothing until a bot is opened.
func NewRuntime(options RuntimeOptions) *Runtime {
	processes := process.NewPool(options.Idle)
	return &Runtime{
		Processes: processes, Copies: &folder.Copies{Dir: filepath.Join(options.Cache, "copies")}, options: options,
		servers: battlesnake.NewServers(processes), sandboxes: map[string]*upload.Store{},
	}
}

// Close ends the bots' processes. Every match must have ended.
func (r *Runtime) Close() {
	for _, game := range r.games {
		game.Close()
	}
	r.servers.Close()
	r.Processes.Close()
	r.Copies.Close()
	for _, sandbox := range r.sandboxes {
		sandbox.Close()
	}
	if r.temporary != "" {
		_ = os.RemoveAll(r.temporary)
	}
}

// sandbox returns the store for modules and uploads that play under a config.
func (r *Runtime) sandbox(config upload.Config) (store *upload.Store, err error) {
	key, _ := json.Marshal(config) // cannot fail for strings and numbers
	r.mu.Lock()
	defer r.mu.Unlock()
	store = r.sandboxes[string(key)]
	if store != nil {
		return store, nil
	}
	if r.options.Cache == "" {
		if r.temporary, err = os.MkdirTemp("", "botarena-"); err != nil {
			return nil, err
		}
		r.options.Cache = r.temporary
	}
	if store, err = upload.Open(filepath.Join(r.options.Cache, "sandboxed"), config, r.options.Engine); err != nil {
		return nil, err
	}
	store.SweepUnused()
	r.sandboxes[string(key)] = store
	return store, nil
}

// Bot is a version that is ready to play on this machine.
type Bot struct {
	*Frozen
	// Program is set for a bot that has a command. It has the bot's own parameters.
	Program *process.Program
	// Invitation is set by whoever has invited the bot or the person.
	Invitation Reserver

	game rules.Info
	// team holds a team's partners.
	team []*Bot
	// seat fills in the match's player for one seat.
	seat func(ctx context.Context, m *match, seat int) error
	// trial, if set, returns the player that shows whether the bot can start.
	trial func(m *match) arena.Player
	// server is set for a Battlesnake bot.
	server *battlesnake.Bot
}

// Open makes a version ready to play a game.
func (r *Runtime) Open(ctx context.Context, frozen *Frozen, game rules.Info) (*Bot, error) {
	b, k := &Bot{Frozen: frozen, game: game}, kindNamed(frozen.Kind)
	if k.open == nil {
		return nil, &Error{frozen.Name, errors.New("this version of botarena does not have its kind")}
	}
	err := k.open(ctx, r, b)
	if _, cannotStart := errors.AsType[*StartError](err); err != nil && !cannotStart {
		err = &Error{frozen.Name, err}
	}
	return b, err
}

// playAs has a bot take any seat, and its trial, as the player that a function returns.
func (b *Bot) playAs(player func(Seat) arena.Player) {
	b.seat = func(_ context.Context, m *match, seat int) error {
		m.Players[seat] = player(m.seats[seat])
		return nil
	}
	b.trial = func(m *match) arena.Player { return player(m.seats[0]) }
}
