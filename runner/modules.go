package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/upload"
)

// modules keeps a run's own WASI modules, compiled, in a temporary folder. An edit to a
// module's file therefore changes nothing in a run that has begun.
type modules struct {
	mu    sync.Mutex
	dir   string
	store *upload.Store
}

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
	if m.dir, err = os.MkdirTemp("", "botarena-modules"); err != nil {
		return nil, err
	}
	const largest = 256
	m.store, err = upload.Open(m.dir, upload.Config{Limits: upload.Limits{UploadMiB: largest, UnpackedMiB: largest}}, engine)
	return m.store, err
}

func (m *modules) close() {
	if m.store != nil {
		m.store.Close()
	}
	_ = os.RemoveAll(m.dir)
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
