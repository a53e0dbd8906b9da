package battlesnake

import (
	"bytes"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/rules"
)

// FromShout is the source of the log entries that hold a snake's shouts.
const FromShout arena.LogSource = "shout"

// Seat fills in the match's player for each seat that has a bot; the other seats' are
// nil. The names are those of all seats. The players are [arena.Coloured].
func (p *Servers) Seat(match *arena.Match, names []string, bots []*Bot) {
	shared := newSharedMatch(*match, names, bots)
	for seat, bot := range bots {
		if bot == nil {
			continue
		}
		player := &player{pool: p, bot: bot, shared: shared, index: seat}
		match.Players[seat] = player
		if bot.Program != nil {
			match.Players[seat] = local{player}
		}
	}
}

// finalTick asks for whatever position the match has ended in.
const finalTick = -1

type player struct {
	pool   *Servers
	bot    *Bot
	shared *sharedMatch
	index  int

	// matchCtx is done once the match is cancelled.
	matchCtx context.Context
	seat     *arena.Seat
	server   *server
	process  *process.Process
	timeout  time.Duration
	// unresponsive says that its last move got no response, so its server may be hung or dying.
	unresponsive bool

	// moves feeds the goroutine that waits for answers. It is nil unless the game has started.
	moves chan move
	// asking lasts until a move has been dealt with, and waiting until its response has come.
	asking  sync.WaitGroup
	waiting atomic.Bool
	// moveCtx is reused from move to move, until one is cancelled.
	moveCtx    context.Context
	cancelMove context.CancelFunc

	body, request []byte
	response      bytes.Buffer
}

// move is a request that has been sent on conn, or that waits for a connection.
type move struct {
	tick  int
	began time.Time
	conn  *connection
}

// local is a player whose server we started, so its moves count against the cores.
type local struct{ *player }

func (l local) Usage() arena.Usage { return l.process.Usage() }

func (l local) Rest() { l.rest(l.process.Rest) }

func (p *player) Colour() string { return p.bot.appearance().Colour }

func (p *player) connect(ctx context.Context, seat *arena.Seat) (err error) {
	p.seat = seat
	p.server, err = p.pool.acquire(p.bot, seat)
	if err == nil {
		p.process, err = p.server.ready(ctx, p.pool.processes, p.shared.match.Limits.Start)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func (p *player) Start(ctx context.Context, seat *arena.Seat) error {
	if err := p.connect(ctx, seat); err != nil {
		return err
	}
	if err := p.startGame(ctx); err != nil {
		return err
	}
	seat.Heard()
	p.moves = make(chan move, 1)
	p.moveCtx, p.cancelMove = context.WithCancel(context.Background())
	go func() {
		for m := range p.moves {
			p.await(m)
			p.asking.Done()
		}
	}()
	return nil
}

// startGame posts the opening position to /start.
func (p *player) startGame(ctx context.Context) error {
	p.matchCtx, p.timeout = ctx, time.Duration(p.seat.Start().MoveMS)*time.Millisecond
	err := p.shared.open(p.timeout)
	if err == nil {
		p.announce(p.server.client.start, 0)
	}
	return err
}

func (p *player) prepare(head []byte, tick int) {
	p.body = p.shared.appendBody(p.body[:0], p, tick)
	p.request = appendRequest(p.request[:0], head, p.body)
}

// announce posts to /start or /end, whose answers and failures the API ignores.
func (p *player) announce(head []byte, tick int) {
	limits := p.shared.match.Limits
	ctx, cancel := context.WithTimeout(p.matchCtx, max(limits.Move, limits.FirstMove))
	defer cancel()
	p.wake()
	p.prepare(head, tick)
	_, _ = p.server.client.do(ctx, p.request, &p.response)
}

func (p *player) Prompt(tick int) {
	p.dropRequest()
	p.wake()
	p.prepare(p.server.client.move, tick)
	p.unresponsive = false
	p.waiting.Store(true)
	p.asking.Add(1)
	p.moves <- move{tick, time.Now(), p.server.client.begin(p.request)}
}

// dropRequest cancels a request that is still out, without waiting for the bot.
func (p *player) dropRequest() {
	if p.waiting.Load() {
		p.cancelMove()
	}
	p.asking.Wait()
	if p.moveCtx.Err() != nil {
		p.moveCtx, p.cancelMove = context.WithCancel(context.Background())
	}
}

func (p *player) await(m move) {
	status, fault := p.server.client.finish(p.moveCtx, m.conn, p.request, &p.response)
	p.waiting.Store(false)
	if p.moveCtx.Err() != nil {
		return
	}
	var action []byte
	var shout string
	if fault == nil {
		action, shout, fault = readMove(status, p.response.Bytes())
	}
	p.noteMove(time.Since(m.began), shout)
	if p.process != nil {
		p.process.CatchUp()
	}
	if shout != "" {
		p.seat.Log(FromShout, []byte(shout+"\n"))
	}
	if fault != nil {
		p.seat.Miss(m.tick, *fault)
	} else {
		p.seat.Answer(m.tick, action, rules.JSON)
	}
}

func (p *player) Tell(fault arena.Fault) {
	p.unresponsive = fault.Kind != arena.Invalid
	if p.moves != nil && fault.Kind == arena.Timeout {
		p.dropRequest()
		p.noteMove(p.timeout, "")
	}
}

func (p *player) End(standings []rules.Standing) {
	if p.moves != nil {
		p.dropRequest()
		close(p.moves)
		if standings != nil {
			p.announce(p.server.client.end, finalTick)
		}
	}
	if p.process != nil {
		p.process.CatchUp()
		p.rest(p.process.Idle)
	}
	if p.server != nil {
		p.pool.release(p.server, p.seat, !p.unresponsive)
	}
}
