// Package client is the bot's side of the protocol.
package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/botarena/botarena/arena/process"
	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/arena/socket"
	"github.com/botarena/botarena/rules"
)

const (
	redialEvery = 200 * time.Millisecond
	// exitGrace is how long the program has to exit once its stdin is closed.
	exitGrace = time.Second
)

// Bridge puts a program that speaks the protocol on stdin and stdout on a WebSocket.
type Bridge struct {
	URL     string
	Program process.Program
	// Patience is how long to keep trying a server that cannot be reached.
	Patience time.Duration
	// Stderr gets the program's stderr.
	Stderr io.Writer
	// Report is told of connections, misses and results, in a few words each.
	Report func(news string)
}

// Run relays messages until the server says that there is nothing more to play. It
// reconnects when the connection drops, and starts the program again when it exits.
func (b *Bridge) Run(ctx context.Context) error {
	pool := process.NewPool(0)
	defer pool.Close()
	for {
		conn, err := b.dial(ctx)
		if err != nil {
			return err
		}
		b.Report("connected")
		r := &relay{Bridge: b, pool: pool, conn: conn}
		err = r.run(ctx)
		code, reason := socket.CloseCode(err)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case r.broken != nil:
			return r.broken
		case code == socket.CloseFinished:
			b.Report(reason)
			return nil
		case code == socket.CloseReplaced:
			return errors.New(reason)
		case code == socket.CloseNotReady:
			return fmt.Errorf("the bot %s", reason)
		}
		b.Report("disconnected; trying again")
	}
}

func (b *Bridge) dial(ctx context.Context) (*socket.Conn, error) {
	for began := time.Now(); ; {
		conn, err := socket.Dial(ctx, b.URL, rules.JSON)
		if _, refused := errors.AsType[*socket.RefusedError](err); err == nil || refused {
			return conn, err
		}
		if time.Since(began) >= b.Patience {
			return nil, fmt.Errorf("no server within %v: %w", b.Patience, err)
		}
		select {
		case <-time.After(redialEvery):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// relay joins one connection to the program.
type relay struct {
	*Bridge
	pool    *process.Pool
	conn    *socket.Conn
	readers sync.WaitGroup

	mu sync.Mutex
	// bot is nil until a match needs it.
	bot *process.Process
	// start is the message that opened the current match, or nil between matches.
	start []byte
	seat  int
	// ready says that bot has answered start, and veteran that it has ended a match before.
	ready, veteran bool
	// broken is why the program cannot play at all.
	broken error
}

func (r *relay) run(ctx context.Context) error {
	defer context.AfterFunc(ctx, func() { _ = r.conn.Close() })()
	defer r.close()
	for {
		message, err := r.conn.Read()
		if err != nil {
			return err
		}
		r.forward(message)
	}
}

func (r *relay) close() {
	_ = r.conn.Close()
	r.mu.Lock()
	bot := r.bot
	r.bot, r.start = nil, nil
	r.mu.Unlock()
	if bot != nil {
		bot.Stop(exitGrace)
	}
	r.readers.Wait()
}

// forward passes a message from the server to the program.
func (r *relay) forward(message []byte) {
	var fields struct {
		Type    string `json:"type"`
		Tick    int    `json:"tick"`
		Seat    int    `json:"seat"`
		Reason  string `json:"reason"`
		Forfeit bool   `json:"forfeit"`
		Ranks   []int  `json:"ranks"`
	}
	_ = rules.JSON.Decode(message, &fields)

	r.mu.Lock()
	defer r.mu.Unlock()
	if fields.Type == protocol.TypeStart {
		r.start, r.seat, r.ready = append(r.start[:0], message...), fields.Seat, false
		if r.bot == nil {
			r.launch()
			return
		}
	}
	if r.bot != nil && r.bot.Write(message) != nil {
		r.discard()
		r.conn.Shutdown(socket.CloseCrashed, "does not read its input")
	}
	switch fields.Type {
	case protocol.TypeMiss:
		r.Report(fmt.Sprintf("missed tick %d: %s", fields.Tick, fields.Reason))
		if fields.Forfeit {
			r.discard()
		}
	case protocol.TypeEnd:
		if r.start, r.veteran = nil, true; r.seat < len(fields.Ranks) {
			r.Report(fmt.Sprintf("finished a match in place %d of %d", fields.Ranks[r.seat], len(fields.Ranks)))
		}
	}
}

// discard kills a program that cannot be trusted with another match.
func (r *relay) discard() {
	if r.bot != nil {
		_ = r.bot.Close()
		r.bot = nil
	}
}

// launch starts the program for the current match.
func (r *relay) launch() {
	bot, err := r.pool.Start(&r.Program, func(text []byte) { _, _ = r.Stderr.Write(text) })
	if err != nil {
		r.giveUp(err)
		return
	}
	r.bot, r.veteran = bot, false
	_ = bot.Write(r.start)
	r.readers.Go(func() {
		defer bot.Close()
		for r.answer(bot) {
		}
	})
}

func (r *relay) giveUp(cause error) {
	r.broken = fmt.Errorf("the bot %w", cause)
	r.conn.Shutdown(socket.CloseCrashed, cause.Error())
}

// answer passes a line from the program to the server, and says whether more may come.
func (r *relay) answer(bot *process.Process) bool {
	line, err := bot.Read()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.bot != bot {
		return err == nil
	}
	if err == nil {
		r.ready = r.ready || isReady(line)
		_ = r.conn.Write(line)
		return true
	}
	r.bot = nil
	switch {
	case r.start == nil:
	case r.ready:
		r.Report("the bot " + err.Error())
		r.conn.Shutdown(socket.CloseCrashed, err.Error())
	case r.veteran:
		// It was exiting after its last match, which is no fault.
		r.launch()
	default:
		r.giveUp(err)
	}
	return false
}

func isReady(line []byte) bool {
	var header protocol.Header
	return rules.JSON.Decode(line, &header) == nil && header.Type == protocol.TypeReady
}
