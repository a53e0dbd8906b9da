package upload

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/sandbox"
)

// Bot is an artifact that this machine is ready to run. It holds no resources, so keep
// it for as long as the artifact plays.
type Bot struct {
	Hash, Language string
	// Player returns a player for one match. It starts afresh, and keeps nothing.
	Player func() arena.Local

	store *Store
}

// Export packs the artifact for another store.
func (b *Bot) Export() ([]byte, error) { return b.store.Export(b.Hash) }

// Config returns the limits and languages that it plays under.
func (b *Bot) Config() Config { return b.store.config }

// LoadOrInstall is [Store.Load] for an artifact that may first have to be fetched, as [Store.Export] packed it.
func (s *Store) LoadOrInstall(ctx context.Context, hash string, fetch func(ctx context.Context, hash string) ([]byte, error)) (*Bot, error) {
	bot, err := s.Load(ctx, hash)
	if !errors.Is(err, errMissing) {
		return bot, err
	}
	packed, err := fetch(ctx, hash)
	if err == nil {
		err = s.install(hash, packed)
	}
	if err != nil {
		return nil, err
	}
	return s.Load(ctx, hash)
}

// Load checks an artifact against its hash and makes it ready, or says why this machine
// cannot run it. No error is the bot's fault.
func (s *Store) Load(ctx context.Context, hash string) (*Bot, error) {
	content, err := s.read(hash)
	if err != nil {
		return nil, err
	}
	var m manifest
	if err := json.Unmarshal(content[manifestFile].data, &m); err != nil {
		return nil, fmt.Errorf("reading the manifest of artifact %s: %w", hash, err)
	}
	var player func() arena.Local
	dir := s.cache.Path(hash)
	t, err := s.language(m.Language)
	switch {
	case err != nil:
	case m.Platform != "" && m.Platform != platform:
		err = fmt.Errorf("it was built for %.40q, and this is %s", m.Platform, platform)
	case m.Language == wasm:
		player, err = s.loadModule(ctx, dir)
	default:
		player, err = t.load(ctx, dir, t.expand(t.Run, m.Entry, content.under(botFolder).names()))
	}
	if err != nil {
		return nil, fmt.Errorf("this machine cannot run the bot %.12s: %w", hash, err)
	}
	return &Bot{Hash: hash, Language: m.Language, store: s, Player: func() arena.Local {
		s.cache.Touch(hash)
		return player()
	}}, nil
}

func modulePaths(dir string) (module, cache string) {
	return filepath.Join(dir, contentFolder, botFolder, moduleFile), filepath.Join(dir, codeFolder)
}

func (s *Store) compileModule(ctx context.Context, dir string, log *buildLog) error {
	module, cache := modulePaths(dir)
	return s.engine.Compile(ctx, s.pool, module, cache, s.config.Limits.forBuild(), log.add)
}

// loadModule compiles a module that has come from another machine or an older runtime,
// which would otherwise happen on the bot's clock.
func (s *Store) loadModule(ctx context.Context, dir string) (func() arena.Local, error) {
	ctx, cancel := context.WithTimeout(ctx, max(toolsTime, time.Duration(s.config.Limits.BuildSeconds)*time.Second))
	defer cancel()
	var log buildLog
	if err := s.compileModule(ctx, dir, &log); err != nil {
		return nil, fmt.Errorf("compiling it: %s: %.500s", err.Error(), log.String())
	}
	module, cache := modulePaths(dir)
	return func() arena.Local { return s.engine.Player(s.pool, module, cache, s.config.Limits.forMatch()) }, nil
}

func (t *tools) load(ctx context.Context, dir string, command []string) (func() arena.Local, error) {
	box, err := t.store.sandbox()
	spec := sandbox.Spec{Env: t.Env}
	if err == nil && !t.standsAlone() {
		spec, err = t.spec(ctx, false)
	}
	spec.Command, spec.Dir, spec.Limits = command, "/bot", t.store.config.Limits.forMatch()
	spec.Mounts = append(spec.Mounts, sandbox.Mount{From: filepath.Join(dir, contentFolder, botFolder), To: spec.Dir})
	return func() arena.Local { return box.Player(spec) }, err
}
