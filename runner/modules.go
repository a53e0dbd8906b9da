package runner

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/upload"
)

// modules keeps a run's own WASI modules, compiled, in a temporary folder. An edit to a
// module's file therefore changes nothing in a run that has begun.
type modules struct {
	mu  sync.Mutex
	dir string
	// held is locked for as long as the folder is in use.
	held  *flock.Flock
	store *upload.Store
}

// A folder of modules has this prefix. Its store is made only once its lock is held.
const modulesPrefix, modulesLock, modulesStore = "botarena-modules-", "lock", "store"

// load returns a [*StartError] for a file that is no fit module.
func (m *modules) load(ctx context.Context, plan *config.Plan, bot config.Bot) (*config.Upload, error) {
	store, err := m.open(plan.Engine)
	if err != nil {
		return nil, fmt.Errorf("bot %s: %w", bot.Name, err)
	}
	file, err := upload.Pack(plan.Path(bot.Wasm))
	if err != nil {
		return nil, err
	}
	file.Name = "bot.wasm"
	verdict, err := store.Add(ctx, file)
	if err != nil {
		return nil, err
	} else if verdict.Refusal != "" {
		return nil, &StartError{Bot: bot.Name, Fault: arena.Faultf(arena.Crash, "is no WASI module that can run here"), Output: verdict.Refusal + "\n" + verdict.Log}
	}
	loaded, err := store.Load(ctx, verdict.Hash)
	if err != nil {
		return nil, err
	}
	return &config.Upload{Hash: verdict.Hash, Player: loaded.Player}, nil
}

func (m *modules) open(engine upload.Engine) (_ *upload.Store, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.store != nil {
		return m.store, nil
	} else if engine == nil {
		return nil, errors.New("a WASI module needs a runtime; set the tournament's Engine to what wasi.Main returns")
	}
	sweepModules()
	if m.dir, err = os.MkdirTemp("", modulesPrefix); err != nil {
		return nil, err
	}
	m.held = flock.New(filepath.Join(m.dir, modulesLock))
	if err := m.held.Lock(); err != nil {
		return nil, err
	}
	const largest = 256
	m.store, err = upload.Open(filepath.Join(m.dir, modulesStore), upload.Config{Limits: upload.Limits{UploadMiB: largest, UnpackedMiB: largest}}, engine)
	return m.store, err
}

// sweepModules removes the folders of runs that were killed.
func sweepModules() {
	stores, _ := fs.Glob(os.DirFS(os.TempDir()), modulesPrefix+"*/"+modulesStore)
	for _, store := range stores {
		dir := filepath.Join(os.TempDir(), filepath.Dir(store))
		lock := flock.New(filepath.Join(dir, modulesLock), flock.SetFlag(os.O_RDWR))
		if free, _ := lock.TryLock(); free {
			_ = lock.Unlock()
			_ = os.RemoveAll(dir)
		}
	}
}

func (m *modules) close() {
	if m.store != nil {
		m.store.Close()
	}
	if m.held != nil {
		_ = m.held.Unlock()
		_ = os.RemoveAll(m.dir)
	}
}

// loadModules makes the plan's modules ready to play.
func (r *roster) loadModules(ctx context.Context) (err error) {
	for i, bot := range r.plan.Bots {
		if bot.Wasm != "" && bot.Upload == nil {
			if r.plan.Bots[i].Upload, err = r.modules.load(ctx, r.plan, bot); err != nil {
				return err
			}
		}
	}
	return nil
}
