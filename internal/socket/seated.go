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

// seated is a Bot in one match. It keeps the seat across connections.
type seated struct {
	bot *Bot
	// playing is the last connection that got ready.
	playing atomic.Pointer[link]
	stop    context.CancelFunc
	keeper  sync.WaitGroup
}

func (s *seated) Start(ctx context.Context, seat *arena.Seat) error {
	if err := s.greet(ctx, seat, s.bot.wait); err != nil {
		return err
	}
	ctx, s.stop = context.WithCancel(ctx)
	s.keeper.Go(func() {
		if fault, ok := errors.AsType[*arena.Fault](s.keep(ctx, seat)); ok {
			seat.Fail(fault)
		}
	})
	return nil
}

// greet opens the match on the bot's connection, or on the next one that it makes.
func (s *seated) greet(ctx context.Context, seat *arena.Seat, patience time.Duration) error {
	for range maxGreetings {
		link, err := s.bot.await(ctx, patience)
		if errors.Is(err, errAbsent) {
			return arena.Faultf(arena.NoShow, "did not connect within %v", patience)
		} else if err != nil {
			return err
		}
		err = link.Start(ctx, seat)
		if err == nil {
			link.veteran = true
			s.playing.Store(link)
			return nil
		}
		link.End(nil)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		s.bot.detach(link)
		if fault, ok := errors.AsType[*arena.Fault](err); ok {
			// Or each of its matches would wait out the allowance for starting.
			link.conn.Shutdown(CloseNotReady, fault.Reason)
			// What is wrong with a used connection may be left over from its last match.
			if !link.veteran {
				return fault
			}
		}
	}
	return arena.Faultf(arena.Crash, "dropped its connection %d times without getting ready", maxGreetings)
}

// keep follows the bot through drops and returns. The match says how long those may last.
func (s *seated) keep(ctx context.Context, seat *arena.Seat) error {
	for {
		link := s.playing.Load()
		select {
		case <-link.Done():
			s.bot.detach(link)
			if _, ok := errors.AsType[*arena.Fault](link.Err()); ok {
				return link.Err()
			}
		case <-link.replaced:
		case <-ctx.Done():
			return ctx.Err()
		}
		seat.Drop()
		if err := s.greet(ctx, seat, math.MaxInt64); err != nil {
			return err
		}
		seat.Return()
	}
}

func (s *seated) Prompt(tick int) { s.playing.Load().Prompt(tick) }

func (s *seated) Tell(fault arena.Fault) {
	if link := s.playing.Load(); link != nil {
		link.Tell(fault)
	}
}

func (s *seated) End(standings []rules.Standing) {
	if s.stop != nil {
		s.stop()
		s.keeper.Wait()
		s.playing.Load().End(standings)
	}
}
