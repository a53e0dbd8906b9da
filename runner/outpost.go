package runner

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/config"
	"github.com/botarena/botarena/runner/upload"
)

const (
	// refusalLife is how long an outpost holds to a refusal before it tries the bot again.
	refusalLife = 10 * time.Second
	// maxPrepared bounds the games and bots that are held ready. The rest are still on disk.
	maxPrepared = 4096
)

// OutpostOptions set up an [Outpost].
type OutpostOptions struct {
	// Games are those that it plays.
	Games []rules.Ruleset
	// Cache is the folder for bots' files, which several outposts may share.
	Cache string
	// Cores and Concurrency are as in [Options].
	Cores, Concurrency int
	// Engine runs uploads that are WASI modules. Without one, their matches are declined.
	Engine upload.Engine
}

// Outpost plays another machine's orders, just as that would itself. It is safe for concurrent use.
type Outpost struct {
	games []rules.Ruleset
	depot *depot
	// home has no bots, and owns the cores and processes.
	home *roster

	mutex    sync.Mutex
	prepared map[[2]string]*preparation
}

// preparation is a roster with the terms of a tournament, and one bot of it or none.
type preparation struct {
	sync.Mutex
	roster *roster
	err    error
	until  time.Time
}

// DeclinedError says why an outpost cannot play an order. It is no fault of the match.
type DeclinedError struct{ error }

func (e *DeclinedError) Unwrap() error { return e.error }

// NewOutpost returns an outpost, which must be closed.
func NewOutpost(options OutpostOptions) (*Outpost, error) {
	depot, err := openDepot(options.Cache, options.Engine)
	if err != nil {
		return nil, fmt.Errorf("cannot use %q as the cache: %w", options.Cache, err)
	}
	// The seats only size the pool of idle processes.
	home := newRoster(&config.Plan{Variant: &rules.Variant{Players: 4}}, Options{Cores: options.Cores, Concurrency: options.Concurrency}.withDefaults())
	return &Outpost{games: options.Games, depot: depot, home: home, prepared: map[[2]string]*preparation{}}, nil
}

// Slots is how many orders it should be given at once.
func (o *Outpost) Slots() int { return o.home.options.Concurrency }

// Close ends the bots' processes. All calls of Play must have returned.
func (o *Outpost) Close() {
	o.home.close(false)
	o.depot.close()
}

// Play plays an order, or returns a [*DeclinedError].
func (o *Outpost) Play(ctx context.Context, order Order, fetch Fetch) (arena.Result, error) {
	r, err := o.cast(ctx, order, fetch)
	if err != nil {
		return arena.Result{}, &DeclinedError{err}
	}
	result, err := r.play(ctx, r.match(order.Match, order.Seed, order.BotSeeds), r.everyone())
	if _, panicked := errors.AsType[*arena.PanicError](err); err != nil && !panicked {
		// The cause may be in the cache, which is checked as a bot is prepared.
		o.mutex.Lock()
		defer o.mutex.Unlock()
		for _, hash := range order.Bots {
			delete(o.prepared, [2]string{order.Terms, hash})
		}
	}
	return result, err
}

// cast returns a roster of the order's bots, by seat.
func (o *Outpost) cast(ctx context.Context, order Order, fetch Fetch) (*roster, error) {
	empty, err := o.prepare([2]string{order.Terms}, func() (*roster, error) { return o.loadTerms(ctx, order.Terms, fetch) })
	if err != nil {
		return nil, err
	}
	if len(order.Bots) != empty.plan.Variant.Players {
		return nil, fmt.Errorf("the order has %d bots for %d seats", len(order.Bots), empty.plan.Variant.Players)
	}
	plan, bots := *empty.plan, make([]*roster, len(order.Bots))
	for seat, hash := range order.Bots {
		if bots[seat], err = o.prepare([2]string{order.Terms, hash}, func() (*roster, error) { return o.loadBot(ctx, *empty.plan, hash, fetch) }); err != nil {
			return nil, err
		}
	}
	r := o.home.sharing(&plan)
	r.grow(len(bots))
	for seat, bot := range bots {
		r.place(seat, bot, 0)
	}
	return r, nil
}

func (o *Outpost) prepare(key [2]string, load func() (*roster, error)) (*roster, error) {
	o.mutex.Lock()
	p := o.prepared[key]
	if p == nil {
		if len(o.prepared) >= maxPrepared {
			clear(o.prepared)
		}
		p = new(preparation)
		o.prepared[key] = p
	}
	o.mutex.Unlock()

	p.Lock()
	defer p.Unlock()
	if p.until.IsZero() || p.err != nil && time.Now().After(p.until) {
		p.roster, p.err = load()
		if p.until = time.Now(); !errors.Is(p.err, errFetching) {
			p.until = p.until.Add(refusalLife)
		}
	}
	return p.roster, p.err
}

func (o *Outpost) loadTerms(ctx context.Context, hash string, fetch Fetch) (*roster, error) {
	var t terms
	if err := fetchJSON(ctx, fetch, hash, &t); err != nil {
		return nil, err
	}
	variant, err := replay.Variant(o.games, t.Game, t.Version, []byte(t.Config), t.Players)
	if err != nil {
		return nil, err
	}
	plan := &config.Plan{Variant: variant, Tournament: config.Tournament{Limits: t.Limits}}
	for _, game := range o.games {
		if game.Info().Name == t.Game {
			plan.Game.Rules = game
		}
	}
	// A later version plays the same rules, but may have other built-in bots.
	if own := plan.Game.Rules.Info().Version; own != t.Version {
		return nil, fmt.Errorf("the coordinator has version %d of %s, and this program has version %d", t.Version, t.Game, own)
	}
	return o.home.sharing(plan), nil
}

// loadBot also starts the bot once, so that what this machine lacks costs it no match.
func (o *Outpost) loadBot(ctx context.Context, plan config.Plan, hash string, fetch Fetch) (*roster, error) {
	var k kit
	var folder string
	err := fetchJSON(ctx, fetch, hash, &k)
	if err != nil {
		return nil, err
	}
	bot := config.Bot{
		Name: k.Name, Builtin: k.Builtin, Go: plan.Game.Rules.Info().Bots[k.Builtin],
		Command: k.Command, Protocol: k.Protocol, URL: k.URL, PublicOnly: k.PublicOnly, MayBeDown: k.MayBeDown,
	}
	switch {
	case k.Builtin != "" && bot.Go == (rules.Bot{}):
		err = fmt.Errorf("this program has no built-in bot %q", k.Builtin)
	case k.Uploads != nil:
		bot.Upload, err = o.depot.loadUpload(ctx, &k, fetch)
	case len(k.Command) > 0:
		folder, err = o.depot.unpack(ctx, hash, &k, fetch)
		plan.Dir = filepath.Join(folder, filepath.FromSlash(k.Dir))
	}
	if err != nil {
		return nil, fmt.Errorf("bot %s: %w", k.Name, err)
	}
	plan.Bots = []config.Bot{bot}
	r := o.home.sharing(&plan)
	if program := r.entries[0].program; program != nil {
		program.Check = func() error { return keep(folder) }
	}
	return r, r.tryPrograms(ctx)
}
