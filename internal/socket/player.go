package socket

import (
	"context"
	"errors"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/rules"
)

// maxGreetings bounds how often a bot may connect and drop again without getting ready.
const maxGreetings = 10

// player is a Bot in one match. It keeps the seat across connections.
type player struct {
	bot *Bot
	// playing is the last connection that got ready.
	playing   atomic.Pointer[link]
	stop      context.CancelFunc
	following sync.WaitGroup
}

func (p *player) Start(ctx context.Context, seat *arena.Seat) error {
	if err := p.greet(ctx, seat, p.bot.wait); err != nil {
		return err
	}
	ctx, p.stop = context.WithCancel(ctx)
	p.following.Go(func() {
		if fault, ok := errors.AsType[*arena.Fault](p.follow(ctx, seat)); ok {
			seat.Fail(fault)
		}
	})
	return nil
}

// greet opens the match on the bot's connection, or on the next one that it makes.
func (p *player) greet(ctx context.Context, seat *arena.Seat, wait time.Duration) error {
	for range maxGreetings {
		link, err := p.bot.await(ctx, wait)
		if errors.Is(err, errAbsent) {
			return arena.Faultf(arena.NoShow, "did not connect within %v", wait)
		} else if err != nil {
			return err
		}
		err = link.Start(ctx, seat)
		if err == nil {
			link.used = true
			p.playing.Store(link)
			return nil
		}
		link.End(nil)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		p.bot.detach(link)
		if fault, ok := errors.AsType[*arena.Fault](err); ok {
			// Otherwise each of its matches would wait for the whole start limit.
			link.conn.Shutdown(CloseNotReady, fault.Reason)
			// What is wrong with a used connection may be left over from its last match.
			if !link.used {
				return fault
			}
		}
	}
	return arena.Faultf(arena.Crash, "dropped its connection %d times without getting ready", maxGreetings)
}

// follow tracks the bot through drops and returns. The match says how long those may last.
func (p *player) follow(ctx context.Context, seat *arena.Seat) error {
	for {
		link := p.playing.Load()
		select {
		case <-link.Done():
			p.bot.detach(link)
			if _, ok := errors.AsType[*arena.Fault](link.Err()); ok {
				return link.Err()
			}
		case <-link.replaced:
		case <-ctx.Done():
			return ctx.Err()
		}
		seat.Drop()
		if err := p.greet(ctx, seat, math.MaxInt64); err != nil {
			return err
		}
		seat.Return()
	}
}

func (p *player) Prompt(tick int) { p.playing.Load().Prompt(tick) }

func (p *player) Tell(fault arena.Fault) {
	if link := p.playing.Load(); link != nil {
		link.Tell(fault)
	}
}

func (p *player) End(standings []rules.Standing) {
	if p.stop != nil {
		p.stop()
		p.following.Wait()
		p.playing.Load().End(standings)
	}
}
