package workers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/folder"
	"github.com/botarena/botarena/internal/store"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/bot"
)

const (
	// refusalLife is how long a worker holds to a refusal before it tries the bot again.
	refusalLife = 10 * time.Second
	// maxLoaded bounds the games and bots that are held ready. The rest are still on disk.
	maxLoaded = 4096
)

// declinedError says why a worker cannot play an order. It is no fault of the match.
type declinedError struct{ error }

// errFetching marks a failure that may be gone at the next try.
var errFetching = errors.New("cannot fetch a file")

// cache remembers what has been loaded, by its hashes, and for a while what could not be.
type cache[T any] struct {
	mutex   sync.Mutex
	entries map[string]*cached[T]
}

type cached[T any] struct {
	sync.Mutex
	value T
	err   error
	until time.Time
}

func (c *cache[T]) get(key string, load func() (T, error)) (T, error) {
	c.mutex.Lock()
	if c.entries == nil || c.entries[key] == nil && len(c.entries) >= maxLoaded {
		c.entries = map[string]*cached[T]{}
	}
	if c.entries[key] == nil {
		c.entries[key] = new(cached[T])
	}
	e := c.entries[key]
	c.mutex.Unlock()

	e.Lock()
	defer e.Unlock()
	if e.until.IsZero() || e.err != nil && time.Now().After(e.until) {
		e.value, e.err = load()
		e.until = time.Now()
		if !errors.Is(e.err, errFetching) {
			e.until = e.until.Add(refusalLife)
		}
	}
	return e.value, e.err
}

func (c *cache[T]) forget(key string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	delete(c.entries, key)
}

// loadedGame is a tournament's game as this worker has it.
type loadedGame struct {
	bot.Game
	info rules.Info
}

// play plays an order just as the coordinator would, or returns a [*declinedError].
func (w *worker) play(ctx context.Context, o order, fetch store.Fetch) (arena.Result, error) {
	game, err := w.games.get(o.Game, func() (loadedGame, error) { return w.loadGame(ctx, o.Game, fetch) })
	if err == nil && (o.Variant < 0 || o.Variant >= max(1, len(game.Variants))) {
		err = fmt.Errorf("the order has the unknown variant %d", o.Variant)
	} else if err == nil && (len(o.Bots) != game.VariantOf(o.Setup).Players || len(o.Seats) != len(o.Bots)) {
		err = fmt.Errorf("the order has %d bots for %d seats", len(o.Bots), game.VariantOf(o.Setup).Players)
	}
	for i := 0; err == nil && i < len(o.Bots); i++ {
		o.Seats[i].Bot, err = w.bots.get(o.Game+o.Bots[i], func() (*bot.Bot, error) { return w.loadBot(ctx, game, o.Bots[i], fetch) })
	}
	if err != nil {
		return arena.Result{}, &declinedError{err}
	}
	result, err := w.runtime.Play(ctx, game.Game, o.Setup, arena.Run)
	if changed := o.Check(); changed != nil {
		err = &declinedError{changed}
	}
	if _, panicked := errors.AsType[*arena.PanicError](err); err != nil && !panicked {
		// The cause may be on this machine's disk, which is checked as a bot is loaded.
		for _, hash := range o.Bots {
			w.bots.forget(o.Game + hash)
		}
	}
	return result, err
}

func (w *worker) loadGame(ctx context.Context, hash string, fetch store.Fetch) (game loadedGame, err error) {
	var d gameDescription
	if err := fetch.ReadJSON(ctx, hash, &d); err != nil {
		return game, err
	}
	game.Limits = d.Limits
	if d.Program != nil {
		err := w.loadProgram(ctx, &game, &d, fetch)
		return game, err
	}
	err = game.loadVariants(&d, func(config []byte, players int) (*rules.Variant, error) {
		return replay.Variant(w.options.Games, d.Game, d.Version, config, players)
	})
	if err != nil {
		return game, err
	}
	if i := slices.IndexFunc(w.options.Games, func(g rules.Ruleset) bool { return g.Info().Name == d.Game }); i >= 0 {
		game.info = w.options.Games[i].Info()
	}
	// A later version plays the same rules, but may have other built-in bots.
	if game.info.Version != d.Version {
		return game, fmt.Errorf("the coordinator has version %d of %s, and this program has version %d", d.Version, d.Game, game.info.Version)
	}
	return game, nil
}

// loadProgram starts the copy of a game that is a program.
func (w *worker) loadProgram(ctx context.Context, game *loadedGame, d *gameDescription, fetch store.Fetch) error {
	version, err := folder.LoadProgram(ctx, d.Program, fetch)
	if err == nil {
		err = folder.NewFreezer(folder.Options{}).Reopen(ctx, version.Folder)
	}
	if err == nil {
		game.Program, err = w.runtime.OpenGame(ctx, version, d.Timeout)
	}
	if err != nil {
		return fmt.Errorf("the game: %w", err)
	}
	game.info = game.Program.Info()
	return game.loadVariants(d, game.Program.Load)
}

func (g *loadedGame) loadVariants(d *gameDescription, load func(config []byte, players int) (*rules.Variant, error)) (err error) {
	g.Variant, err = load([]byte(d.Config), d.Players)
	g.Variants = make([]*rules.Variant, len(d.Variants))
	for i := 0; err == nil && i < len(d.Variants); i++ {
		g.Variants[i], err = load([]byte(d.Variants[i].Config), d.Variants[i].Players)
	}
	return err
}

// loadBot also starts the bot once, so that what this machine lacks costs it no match.
func (w *worker) loadBot(ctx context.Context, game loadedGame, hash string, fetch store.Fetch) (*bot.Bot, error) {
	manifest, err := fetch.Read(ctx, hash)
	if err != nil {
		return nil, err
	}
	version, err := bot.Load(ctx, manifest, fetch)
	if err != nil {
		return nil, err
	}
	if version.Folder != nil {
		if err := folder.NewFreezer(folder.Options{}).Reopen(ctx, version.Folder); err != nil {
			return nil, fmt.Errorf("bot %s: %w", version.Name, err)
		}
	}
	opened, err := w.runtime.Open(ctx, version, game.info)
	if err != nil {
		return nil, err
	}
	return opened, w.runtime.Try(ctx, game.Game, opened)
}
