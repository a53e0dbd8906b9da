// Package socket carries the bot protocol over WebSocket: [Conn] is either end of a
// connection, and [Gate] lets bots connect, and reconnect, with a secret token.
package socket

import (
	"cmp"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/time/rate"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/internal/delta"
	"github.com/botarena/botarena/internal/nonblock"
	"github.com/botarena/botarena/internal/outbox"
	"github.com/botarena/botarena/rules"
)

// The close codes of the protocol.
const (
	// CloseFinished says that there is nothing more to play.
	CloseFinished = websocket.CloseNormalClosure
	// CloseStopping says that the server is stopping, and may be started again.
	CloseStopping = websocket.CloseGoingAway
	// CloseCrashed is sent by a client to forfeit its match at once.
	CloseCrashed = 4000
	// CloseReplaced says that a newer connection has the same token.
	CloseReplaced = 4001
	// CloseNotReady says that the bot did not get ready for a match.
	CloseNotReady = 4002
)

// closeWait is how long the other end has to confirm a close.
const closeWait = time.Second

// These bound the pings and pongs of the other end, a second and at once.
const controlRate, controlBurst = 100, 1000

// Conn is a WebSocket whose writes never block. It is an [arena.Conn].
type Conn struct {
	ws       *websocket.Conn
	encoding rules.Encoding
	deltas   bool
	// under is the connection that ws was given.
	under     nonblockingConn
	readLimit int64
	message   []byte
	// frames is set at a client that is sent deltas.
	frames  *delta.Decoder
	writing sync.Mutex
}

func newConn(ws *websocket.Conn, under nonblockingConn, readLimit int64) *Conn {
	// Compression stays off, since this limit would count compressed bytes.
	ws.SetReadLimit(readLimit)
	c, pong := &Conn{ws: ws, under: under, readLimit: readLimit}, ws.PingHandler()
	c.deltas = ws.Subprotocol() == protocol.SubprotocolDelta
	if ws.Subprotocol() == protocol.SubprotocolProto {
		c.encoding = rules.Proto
	}
	// Pings and pongs never come out of Read, so no reader can count them.
	controls := rate.NewLimiter(controlRate, controlBurst)
	count := func(string) error {
		if controls.Allow() {
			return nil
		}
		return arena.Faultf(arena.Invalid, "sent over %d pings or pongs a second", controlRate)
	}
	ws.SetPongHandler(count)
	ws.SetPingHandler(func(data string) error {
		// A peer that pings and never reads must not fill the outbox.
		if err := count(data); err != nil || c.Backlog() > 0 {
			return err
		}
		return pong(data)
	})
	return c
}

// Encoding returns the encoding that the two ends agreed on.
func (c *Conn) Encoding() rules.Encoding { return c.encoding }

// Deltas says whether the two ends agreed to send frames as deltas.
func (c *Conn) Deltas() bool { return c.deltas }

// LastSize returns the bytes of the last message read, as it was sent.
func (c *Conn) LastSize() int { return len(c.message) }

// Read implements [arena.Conn].
func (c *Conn) Read() ([]byte, error) {
	c.message = c.message[:0]
	kind, reader, err := c.ws.NextReader()
	if err == nil {
		err = c.fill(reader)
	}
	switch {
	case err == nil && kind == websocket.BinaryMessage && c.frames != nil:
		return c.frames.Decode(c.message)
	case err == nil:
		return c.message, nil
	case errors.Is(err, websocket.ErrReadLimit):
		return nil, arena.Faultf(arena.Invalid, "sent a message of over %d KiB", c.readLimit>>10)
	}
	if code, reason := CloseCode(err); code == CloseCrashed {
		return nil, arena.Faultf(arena.Crash, "%s", cmp.Or(reason, "closed its connection as crashed"))
	}
	return c.message, err
}

// fill reads a message. A bytes.Buffer would keep over a kilobyte for even the smallest.
func (c *Conn) fill(reader io.Reader) error {
	for {
		c.message = slices.Grow(c.message, 32)
		n, err := reader.Read(c.message[len(c.message):cap(c.message)])
		c.message = c.message[:len(c.message)+n]
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// CloseCode returns the code and reason with which the other end closed the
// connection, or 0 if the error of Read is of another kind.
func CloseCode(err error) (code int, reason string) {
	if closed, ok := errors.AsType[*websocket.CloseError](err); ok {
		return closed.Code, closed.Text
	}
	return 0, ""
}

// Write implements [arena.Conn].
func (c *Conn) Write(message []byte) error {
	if c.Encoding() == rules.Proto {
		return c.WriteBinary(message)
	}
	return c.write(websocket.TextMessage, message)
}

// WriteBinary is Write for a delta.
func (c *Conn) WriteBinary(message []byte) error { return c.write(websocket.BinaryMessage, message) }

func (c *Conn) write(kind int, message []byte) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	// Any other failure is the reader's to report.
	if err := c.ws.WriteMessage(kind, message); errors.Is(err, outbox.ErrFull) {
		return err
	}
	return nil
}

// Backlog returns the number of bytes written that the system has not yet taken.
func (c *Conn) Backlog() int { return c.under.outbox.Backlog() }

// SetSendBuffer bounds what the system holds for a slow reader, so that Backlog soon
// tells of one.
func (c *Conn) SetSendBuffer(bytes int) {
	conn := c.under.Conn
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetWriteBuffer(bytes)
	}
}

// Shutdown tells the other end why the connection is closing. Read fails once it has
// confirmed, or after a second.
func (c *Conn) Shutdown(code int, reason string) {
	const maxReason = 123 // all that a close frame holds
	reason = strings.ToValidUTF8(reason[:min(len(reason), maxReason)], "")
	deadline := time.Now().Add(closeWait)
	_ = c.ws.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, reason), deadline)
	_ = c.ws.NetConn().SetReadDeadline(deadline)
}

// Close implements [arena.Conn].
func (c *Conn) Close() error { return c.ws.Close() }

// nonblockingConn is a connection whose writes go through an outbox, and so need no deadline.
type nonblockingConn struct {
	net.Conn
	reader io.Reader
	outbox *outbox.Outbox
}

func newNonblockingConn(conn net.Conn) nonblockingConn {
	return nonblockingConn{conn, nonblock.NewReader(conn), outbox.New(conn)}
}

func (c nonblockingConn) Read(p []byte) (int, error)     { return c.reader.Read(p) }
func (c nonblockingConn) Write(p []byte) (int, error)    { return c.outbox.Write(p) }
func (nonblockingConn) SetWriteDeadline(time.Time) error { return nil }

// EndOfRun returns the close code and the reason for those who were at a run that has ended.
func EndOfRun(finished bool) (code int, reason string) {
	if finished {
		return CloseFinished, "the tournament is over"
	}
	return CloseStopping, "the tournament was stopped"
}
