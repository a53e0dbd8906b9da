package monitor

import (
	"context"
	"errors"
	"sync"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/rules"
)

// Starter starts a watched process for a seat. The function that it returns, if any, is
// called once the process is closed.
type Starter func(ctx context.Context, seed uint64, stderr func([]byte)) (started *Process, release func(), err error)

// Player returns a player for one match, which gets a new process.
func Player(start Starter) arena.Local { return &player{start: start} }

type player struct {
	start   Starter
	watched *Process
	release func()
	stream  *arena.Stream
	// reporting waits for the goroutine that tells the seat of a failure.
	reporting sync.WaitGroup
}

func (p *player) Start(ctx context.Context, seat *arena.Seat) (err error) {
	p.watched, p.release, err = p.start(ctx, seat.Start().BotSeed, func(text []byte) { seat.Log(arena.FromStderr, text) })
	if err != nil {
		return err
	}
	p.stream = arena.NewStream(p.watched, rules.JSON)
	if err := p.stream.Start(ctx, seat); err != nil {
		_ = p.watched.Close()
		return err
	}
	p.reporting.Go(func() {
		<-p.stream.Done()
		fault, _ := errors.AsType[*arena.Fault](p.stream.Err())
		seat.Fail(fault)
	})
	return nil
}

func (p *player) Prompt(tick int) { p.stream.Prompt(tick) }

func (p *player) Tell(fault arena.Fault) {
	if p.stream != nil {
		p.stream.Tell(fault)
	}
}

// End kills the bot without sending "end", since it can keep nothing.
func (p *player) End([]rules.Standing) {
	if p.stream == nil {
		return
	}
	_ = p.watched.Close()
	<-p.stream.Done()
	p.reporting.Wait()
	if p.release != nil {
		p.release()
	}
}

func (p *player) Rest() { p.watched.process.Rest() }

// Usage counts the time of all threads as needed, since the bot is entitled to one core.
func (p *player) Usage() arena.Usage {
	usage := p.watched.process.Usage()
	usage.Needed = usage.Ran
	return usage
}
