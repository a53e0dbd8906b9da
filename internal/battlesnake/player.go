package battlesnake

import (
	"bytes"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/rules"
)

// FromShout is the source of the log entries that hold a snake's shouts.
const FromShout arena.LogSource = "shout"

// Seat fills in the match's player for each seat that has a bot; the other seats' are
// nil. The names are those of all seats. The players are [arena.Coloured].
func (p *Pool) Seat(match *arena.Match, names []string, bots []*Bot) {
	t := &table{match: *match, names: names, bots: bots, conducts: make([]conduct, len(bots))}
	for seat, bot := range bots {
		if bot == nil {
			continue
		}
		player := &player{pool: p, bot: bot, table: t, index: seat}
		if match.Players[seat] = player; bot.Program != nil {
			match.Players[seat] = local{player}
		}
	}
}

// Trial returns a player for [arena.Greet]. It is ready once the bot has introduced
// itself, and tells the bot of no game.
func (p *Pool) Trial(bot *Bot, match arena.Match) arena.Player {
	return trial{&player{pool: p, bot: bot, table: &table{match: match}}}
}

type trial struct{ *player }

func (t trial) Start(ctx context.Context, seat *arena.Seat) error { return t.connect(ctx, seat) }

// table is what the Battlesnake bots of one match share.
type table struct {
	match arena.Match
	names []string
	bots  []*Bot

	mu         sync.Mutex
	translator *translator
	conducts   []conduct
	view       []byte
}

// open loads the opening position. A seat has no view until it is prompted, so that is set up anew.
func (t *table) open(timeout time.Duration) (err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.translator != nil {
		return nil
	}
	variant := t.match.Variant
	if t.translator, err = newTranslator(variant, uuid.New(), t.names, timeout); err == nil {
		t.load(variant.New(t.match.Seed, rules.FirstSeats(variant.Players)).AppendView(nil, rules.Public, rules.JSON))
	}
	return err
}

func (t *table) load(view []byte) {
	for seat, bot := range t.bots {
		t.conducts[seat].look = bot.appearance()
	}
	t.translator.load(view, t.conducts)
}

// appendBody appends a seat's request for a tick. The first to ask fixes it for all, so
// that a seat that waits for a core hears no shout of the same turn.
func (t *table) appendBody(dst []byte, p *player, tick int) []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	if tick != int(t.translator.request.Turn) {
		t.view = p.seat.AppendView(t.view[:0], rules.JSON)
		t.load(t.view)
	}
	return t.translator.appendBody(dst, p.index)
}

func (t *table) note(seat int, latency time.Duration, shout string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.conducts[seat].latency, t.conducts[seat].shout = latency, shout
}

// finalTick asks for whatever position the match has ended in.
const finalTick = -1

type player struct {
	pool  *Pool
	bot   *Bot
	table *table
	index int

	// match is done once the match is cancelled.
	match   context.Context
	seat    *arena.Seat
	server  *server
	process *process.Process
	timeout time.Duration
	// spoiled says that its last move got no response, so that it may be hung or dying.
	spoiled bool

	// moves feeds the goroutine that waits for answers. It is nil unless the game has started.
	moves chan move
	// asking lasts until a move has been dealt with, and waiting until its response has come.
	asking  sync.WaitGroup
	waiting atomic.Bool
	// patience serves one move after another, until we give up on one.
	patience context.Context
	giveUp   context.CancelFunc

	body, request []byte
	response      bytes.Buffer
}

// move is a request that has been sent on conn, or that waits for a connection.
type move struct {
	tick  int
	began time.Time
	conn  *connection
}

// local is a player whose server we started, and which so takes its turn on the cores.
type local struct{ *player }

func (l local) Usage() arena.Usage { return l.process.Usage() }

func (l local) Rest() { l.rest(l.process.Rest) }

func (p *player) Colour() string { return p.bot.appearance().Colour }

func (p *player) connect(ctx context.Context, seat *arena.Seat) (err error) {
	p.seat = seat
	if p.server, err = p.pool.acquire(p.bot, seat); err == nil {
		p.process, err = p.server.ready(ctx, p.pool.processes, p.table.match.Limits.Start)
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
	p.timeout = time.Duration(seat.Start().MoveMS) * time.Millisecond
	if err := p.table.open(p.timeout); err != nil {
		return err
	}
	p.match = ctx
	p.announce(p.server.client.start, 0)
	seat.Heard()
	p.moves = make(chan move, 1)
	p.patience, p.giveUp = context.WithCancel(context.Background())
	go func() {
		for m := range p.moves {
			p.await(m)
			p.asking.Done()
		}
	}()
	return nil
}

func (p *player) prepare(head []byte, tick int) {
	p.body = p.table.appendBody(p.body[:0], p, tick)
	p.request = appendRequest(p.request[:0], head, p.body)
}

// announce posts to /start or /end, whose answers and failures the API ignores.
func (p *player) announce(head []byte, tick int) {
	limits := p.table.match.Limits
	ctx, cancel := context.WithTimeout(p.match, max(limits.Move, limits.FirstMove))
	defer cancel()
	p.wake()
	p.prepare(head, tick)
	_, _ = p.server.client.do(ctx, p.request, &p.response)
}

func (p *player) Prompt(tick int) {
	p.hangUp()
	p.wake()
	p.prepare(p.server.client.move, tick)
	p.spoiled = false
	p.waiting.Store(true)
	p.asking.Add(1)
	p.moves <- move{tick, time.Now(), p.server.client.begin(p.request)}
}

// hangUp drops a request that is still out. That does not wait for the bot.
func (p *player) hangUp() {
	if p.waiting.Load() {
		p.giveUp()
	}
	p.asking.Wait()
	if p.patience.Err() != nil {
		p.patience, p.giveUp = context.WithCancel(context.Background())
	}
}

func (p *player) await(m move) {
	status, fault := p.server.client.finish(p.patience, m.conn, p.request, &p.response)
	p.waiting.Store(false)
	if p.patience.Err() != nil {
		return
	}
	var action []byte
	var shout string
	if fault == nil {
		action, shout, fault = readMove(status, p.response.Bytes())
	}
	p.table.note(p.index, time.Since(m.began), shout)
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
	p.spoiled = fault.Kind != arena.Invalid
	if p.moves != nil && fault.Kind == arena.Timeout {
		p.hangUp()
		p.table.note(p.index, p.timeout, "")
	}
}

func (p *player) End(standings []rules.Standing) {
	if p.moves != nil {
		p.hangUp()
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
		p.pool.release(p.server, p.seat, !p.spoiled)
	}
}
