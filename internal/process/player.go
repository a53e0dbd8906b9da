package process

import (
	"context"
	"errors"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/rules"
)

// Player returns a player for one match. Programs are told apart by their address.
func (p *Pool) Player(program *Program) arena.Local {
	return &player{pool: p, program: program}
}

type player struct {
	pool    *Pool
	program *Program
	// current is nil once the process has been killed.
	current *instance
	ended   chan struct{}
	// unusable says that the process has forfeited, or may still be thinking of its last turn.
	unusable bool
	prompted bool
}

func (p *player) Start(ctx context.Context, seat *arena.Seat) error {
	stderr := func(text []byte) { seat.Log(arena.FromStderr, text) }

	// A program need not play a second match, so only a new process can be at fault.
	p.current = p.pool.take(p.program)
	if p.current != nil {
		p.current.stderr.redirect(stderr)
		err := p.greet(ctx, seat)
		if err == nil || ctx.Err() != nil {
			return err
		}
		if fault, ok := errors.AsType[*arena.Fault](err); ok && fault.Kind != arena.Crash {
			p.pool.markOneShot(p.program)
		}
	}
	process, err := p.pool.Start(p.program, stderr)
	if err != nil {
		return err
	}
	var conn arena.Conn = process
	if p.program.Wrap != nil {
		conn = p.program.Wrap(process)
	}
	p.current = &instance{Process: process, program: p.program, stream: arena.NewStream(conn, rules.JSON)}
	return p.greet(ctx, seat)
}

func (p *player) greet(ctx context.Context, seat *arena.Seat) error {
	stream := p.current.stream
	if err := stream.Start(ctx, seat); err != nil {
		p.kill()
		return err
	}
	p.ended = make(chan struct{})
	go func() {
		select {
		case <-stream.Done():
			fault, _ := errors.AsType[*arena.Fault](stream.Err())
			seat.Fail(fault)
		case <-p.ended:
		}
	}()
	return nil
}

func (p *player) Prompt(tick int) {
	p.unusable, p.prompted = false, true
	p.current.stream.Prompt(tick)
}

func (p *player) Tell(fault arena.Fault) {
	if p.current == nil {
		return
	}
	p.current.stream.Tell(fault)
	p.unusable = fault.Forfeit || fault.Kind == arena.Timeout
	if fault.Forfeit {
		p.current.kill()
	}
}

func (p *player) End(standings []rules.Standing) {
	if p.ended != nil {
		close(p.ended)
	}
	// One that has only had its trial is ready for a match.
	if standings == nil && p.prompted || p.unusable {
		p.kill()
	}
	if p.current != nil {
		p.current.stderr.redirect(nil)
		p.current.stream.End(standings)
		p.current.Idle()
		p.pool.put(p.current)
	}
}

func (p *player) kill() {
	if p.current != nil {
		p.current.stop(0)
		p.current = nil
	}
}

func (p *player) Rest() { p.current.Rest() }

func (p *player) Usage() arena.Usage { return p.current.Usage() }
