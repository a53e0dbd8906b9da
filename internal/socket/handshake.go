package socket

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/internal/delta"
	"github.com/botarena/botarena/internal/outbox"
	"github.com/botarena/botarena/rules"
)

var upgrader = websocket.Upgrader{
	Subprotocols:    []string{protocol.SubprotocolDelta, protocol.SubprotocolJSON, protocol.SubprotocolProto},
	ReadBufferSize:  512,
	WriteBufferPool: new(sync.Pool),
}

// Accept upgrades a request. On an error it has already replied.
func Accept(w http.ResponseWriter, r *http.Request) (*Conn, error) {
	ws, err := upgrader.Upgrade(hijacker{w}, r, nil)
	if err != nil {
		return nil, err
	}
	return newConn(ws, ws.NetConn().(nonblockingConn), protocol.MaxReply), nil
}

// RefusedError is a server's refusal of a connection, which trying again will not change.
type RefusedError struct{ Reason string }

func (e *RefusedError) Error() string { return "the server refused the connection: " + e.Reason }

// Dial connects to a ws:// or wss:// URL. In JSON it asks for frames as deltas, which Read makes whole again.
func Dial(ctx context.Context, url string, encoding rules.Encoding) (*Conn, error) {
	if encoding == rules.Proto {
		return DialWith(ctx, url, protocol.SubprotocolProto)
	}
	return DialWith(ctx, url, protocol.SubprotocolDelta, protocol.SubprotocolJSON)
}

// DialWith is Dial with the subprotocols to offer.
func DialWith(ctx context.Context, url string, subprotocols ...string) (*Conn, error) {
	var under nonblockingConn
	keep := func() bool { return true }
	dialer := websocket.Dialer{
		Subprotocols:     subprotocols,
		HandshakeTimeout: 10 * time.Second,
		NetDialContext: func(dialing context.Context, network, address string) (net.Conn, error) {
			conn, err := new(net.Dialer).DialContext(dialing, network, address)
			if err != nil {
				return nil, err
			}
			// The library heeds no cancellation while it waits for the server's reply.
			under, keep = newNonblockingConn(conn), context.AfterFunc(ctx, func() { _ = conn.Close() })
			return under, nil
		},
	}
	ws, response, err := dialer.DialContext(ctx, url, nil)
	if response != nil {
		defer response.Body.Close()
	}
	switch {
	case !keep():
		return nil, ctx.Err()
	case err == nil:
		conn := newConn(ws, under, outbox.Limit)
		if conn.Deltas() {
			conn.frames = new(delta.Decoder)
		}
		return conn, nil
	case response == nil:
		return nil, err
	case response.StatusCode >= http.StatusInternalServerError:
		return nil, fmt.Errorf("the server answered with %.100s", response.Status)
	}
	reason, _ := io.ReadAll(response.Body)
	return nil, &RefusedError{Reason: fmt.Sprintf("%s: %.200s", response.Status, bytes.TrimSpace(reason))}
}

// hijacker hands the upgrader a nonblockingConn.
type hijacker struct{ http.ResponseWriter }

func (h hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffered, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	return newNonblockingConn(conn), buffered, nil
}
