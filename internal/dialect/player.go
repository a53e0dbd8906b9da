package dialect

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/tron"
)

// maxOwed is the most turns that a bot may be behind with its replies.
const maxOwed = 1000

// Player returns a player for one match of a variant that passes [Dialect.Check]. The
// program is started for that match alone. It has no greeting, so its start-up counts
// towards its first move.
func (d Dialect) Player(pool *process.Pool, program process.Program) arena.Local {
	return d.player(pool, program)
}

func (d Dialect) player(pool *process.Pool, program process.Program) *player {
	program.Split = d.split
	// Many Python bots for CodinGame never flush their output.
	program.Env = slices.Concat([]string{"PYTHONUNBUFFERED=1"}, program.Env)
	return &player{dialect: d, pool: pool, program: program, owed: make(chan int, maxOwed)}
}

type player struct {
	dialect Dialect
	pool    *process.Pool
	program process.Program

	seat    *arena.Seat
	process *process.Process
	// owed holds the ticks that await a reply. Replies name none, so they are matched in
	// order, and a late one never counts for the next turn.
	owed    chan int
	reading sync.WaitGroup

	view   tron.View
	buffer []byte
}

func (p *player) Start(_ context.Context, seat *arena.Seat) error {
	if err := p.launch(seat); err != nil {
		return err
	}
	p.reading.Go(p.read)
	return nil
}

func (p *player) launch(seat *arena.Seat) (err error) {
	p.seat = seat
	p.process, err = p.pool.Start(&p.program, func(text []byte) { seat.Log(arena.FromStderr, text) })
	return err
}

func (p *player) Prompt(tick int) {
	p.buffer = p.seat.AppendView(p.buffer[:0], rules.JSON)
	select {
	case p.owed <- tick:
		if err := p.send(p.buffer); err != nil {
			p.seat.Fail(arena.Faultf(arena.Invalid, "does not read its input: %v", err))
		}
	default:
		p.seat.Fail(arena.Faultf(arena.Timeout, "is over %d turns behind with its replies", maxOwed))
	}
}

// send writes a turn in one piece.
func (p *player) send(view []byte) error {
	if err := rules.JSON.Decode(view, &p.view); err != nil {
		panic(err) // tron cannot read its own view
	}
	p.buffer = p.dialect.appendTurn(p.buffer[:0], &p.view)
	return p.process.Write(p.buffer)
}

// read takes one reply for each turn. More wait in the pipe, so a flood costs us nothing.
func (p *player) read() {
	for tick := range p.owed {
		action, fault := p.reply()
		switch {
		case fault == nil:
			p.seat.Answer(tick, action, rules.JSON)
		case fault.Forfeit:
			p.seat.Fail(fault)
		default:
			p.seat.Miss(tick, *fault)
		}
	}
}

// reply returns the next action. Its fault is a forfeit if the program has ended.
func (p *player) reply() ([]byte, *arena.Fault) {
	reply, err := p.process.Read()
	if fault, ended := errors.AsType[*arena.Fault](err); ended {
		fault.Forfeit = true
		return nil, fault
	}
	dir, err := p.dialect.move(reply)
	if err != nil {
		return nil, &arena.Fault{Kind: arena.Invalid, Reason: err.Error(), Reply: string(reply)}
	}
	return rules.JSON.Append(nil, &tron.Action{Dir: dir}), nil
}

// Tell ends a program that is out of the match.
func (p *player) Tell(fault arena.Fault) {
	if p.process != nil && fault.Forfeit {
		_ = p.process.Close()
	}
}

// End kills the program. Neither contest said goodbye, and some bots spin once stdin closes.
func (p *player) End([]rules.Standing) {
	close(p.owed)
	if p.process != nil {
		_ = p.process.Close()
	}
	p.reading.Wait()
}

func (p *player) Rest() { p.process.Rest() }

func (p *player) Usage() arena.Usage { return p.process.Usage() }

// Trial returns a player for [arena.Greet] with the given match. It is ready once it has
// made a move in the opening position, which is the only sign that it works.
func (d Dialect) Trial(pool *process.Pool, program process.Program, match arena.Match) arena.Local {
	return &trial{player: d.player(pool, program), match: match}
}

type trial struct {
	*player
	match arena.Match
}

func (t *trial) Start(ctx context.Context, seat *arena.Seat) error {
	if err := t.launch(seat); err != nil {
		return err
	}
	variant, limits := t.match.Variant, t.match.Limits
	if err := t.send(variant.New(t.match.Seed, rules.FirstSeats(variant.Players)).AppendView(nil, 0, rules.JSON)); err != nil {
		return err
	}
	replied := make(chan *arena.Fault, 1)
	t.reading.Go(func() {
		_, fault := t.reply()
		replied <- fault
	})
	limit := limits.Start + max(limits.FirstMove, limits.Move)
	select {
	case fault := <-replied:
		if fault == nil {
			return nil
		}
		seat.Log(arena.FromStdout, []byte(fault.Reply))
		return fault
	case <-time.After(limit):
		return arena.Faultf(arena.Timeout, "made no first move by the %s protocol within %v; flush stdout after each move", t.dialect.Name, limit)
	case <-ctx.Done():
		return ctx.Err()
	}
}
