//go:build !wasm

package client

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/internal/process"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/rules"
)

// exitGrace is how long the program has to exit once its stdin is closed.
const exitGrace = time.Second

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
	return stayConnected(ctx, b.URL, b.Patience, b.Report, func(conn *socket.Conn) (lost, broken error) {
		r := &relay{Bridge: b, pool: pool, conn: conn}
		lost = r.run()
		if code, _ := socket.CloseCode(lost); code == socket.CloseNotReady && r.reused {
			// The program plays only one match, so the next connection gets a new process.
			return nil, nil
		}
		return lost, r.broken
	})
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
	// ready says that bot has answered start, and reused that it has ended a match before.
	ready, reused bool
	// late says that it has timed out on its latest turn, and may still be thinking.
	late bool
	// broken is why the program cannot play at all.
	broken error
}

func (r *relay) run() error {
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
	var fields incoming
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
	fields.report(r.seat, r.Report)
	switch {
	case fields.Type == protocol.TypeMiss && fields.Forfeit:
		r.discard()
	case fields.Type == protocol.TypeEnd:
		r.start, r.reused = nil, true
		if r.late {
			r.discard()
		}
	}
	r.late = fields.Type == protocol.TypeMiss && fields.Fault == string(arena.Timeout)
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
	r.bot, r.reused = bot, false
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
		// A text frame must be UTF-8, or a proxy may close the connection.
		_ = r.conn.Write(bytes.ToValidUTF8(line, []byte("\ufffd")))
		return true
	}
	r.bot = nil
	switch {
	case r.start == nil:
	case r.ready:
		r.Report("the bot " + err.Error())
		r.conn.Shutdown(socket.CloseCrashed, err.Error())
	case r.reused:
		// It was exiting after its last match, which is no fault.
		r.launch()
	default:
		r.giveUp(err)
	}
	return false
}

func isReady(line []byte) bool {
	var header protocol.Header
	return rules.JSON.Decode(protocol.Trim(line), &header) == nil && header.Type == protocol.TypeReady
}
