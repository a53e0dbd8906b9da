package monitor

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/rules"
)

// Opener starts a watched cell for a seat. The function that it returns, if any, is
// called once the cell is closed.
type Opener func(ctx context.Context, seed uint64, stderr func([]byte)) (cell *Process, release func(), err error)

// Player returns a player for one match, in a cell of its own that runs only on its turns.
func Player(open Opener) arena.Local { return &player{open: open, asked: beforeFirstTurn} }

const beforeFirstTurn = -1

type player struct {
	*Process
	open    Opener
	release func()
	stream  *arena.Stream
	// reporting waits for the goroutine that tells the seat of a failure.
	reporting sync.WaitGroup
	reply     protocol.Reply

	turn  sync.Mutex
	asked int
}

func (p *player) Start(ctx context.Context, seat *arena.Seat) (err error) {
	p.Process, p.release, err = p.open(ctx, seat.Start().BotSeed, func(text []byte) { seat.Log(arena.FromStderr, text) })
	if err != nil {
		return err
	}
	p.stream = arena.NewStream(p, rules.JSON)
	if err := p.stream.Start(ctx, seat); err != nil {
		_ = p.Close()
		return err
	}
	p.reporting.Go(func() {
		<-p.stream.Done()
		fault, _ := errors.AsType[*arena.Fault](p.stream.Err())
		seat.Fail(fault)
	})
	return nil
}

// Read notes when the bot has said what it was asked for.
func (p *player) Read() ([]byte, error) {
	line, err := p.Process.Read()
	p.reply = protocol.Reply{}
	if err == nil && rules.JSON.Decode(protocol.Trim(line), &p.reply) == nil {
		p.turn.Lock()
		defer p.turn.Unlock()
		if p.asked == beforeFirstTurn && p.reply.Type == protocol.TypeReady || p.reply.Action != nil && p.reply.Tick == p.asked {
			p.rest(true)
		}
	}
	return line, err
}

func (p *player) Prompt(tick int) {
	p.turn.Lock()
	p.asked = tick
	p.rest(false)
	p.turn.Unlock()
	p.stream.Prompt(tick)
}

func (p *player) Tell(fault arena.Fault) {
	if p.stream != nil {
		p.stream.Tell(fault)
		p.rest(true)
	}
}

// End kills the bot without a word, since it can keep nothing.
func (p *player) End([]rules.Standing) {
	if p.stream == nil {
		return
	}
	_ = p.Close()
	<-p.stream.Done()
	p.reporting.Wait()
	if p.release != nil {
		p.release()
	}
}

func (p *player) Usage() (ran, waited time.Duration) { return p.meter.scheduled() }
