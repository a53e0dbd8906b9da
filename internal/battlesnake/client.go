package battlesnake

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/internal/nonblock"
	"github.com/botarena/botarena/internal/outbox"
)

// client speaks HTTP/1.1 to one server over kept connections. It follows no redirect and
// uses no proxy. net/http parses the responses; this adds only the reuse of connections.
//
// Two whole clients were measured in its place, on the http row of ./bench. net/http's made
// 14% fewer moves a second, with 47% more of our CPU a move. fasthttp's (v1.69) was only 4%
// slower, with 13% more CPU, but it cannot cancel a request, which we must when a move's
// clock runs out, and its cleaning goroutine outlives the connections.
type client struct {
	base    *url.URL
	address string
	dialer  net.Dialer
	// Each is a request up to the value of its Content-Length.
	index, start, move, end []byte

	mu   sync.Mutex
	idle []*connection
}

// CheckURL says what is wrong with a bot's URL, which may hold [Port].
func CheckURL(text string) error {
	_, err := newClient(strings.ReplaceAll(text, Port, "1"), false)
	return err
}

func newClient(text string, publicOnly bool) (*client, error) {
	base, err := url.Parse(text)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Hostname() == "" || strings.Contains(base.RawQuery, " ") {
		return nil, errors.New(`it is no web address; write one such as "http://127.0.0.1:8000"`)
	}
	port := cmp.Or(base.Port(), map[string]string{"http": "80", "https": "443"}[base.Scheme])
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return nil, fmt.Errorf("%s is no port; use one from 1 to 65535", port)
	}
	base.Path = cmp.Or(base.Path, "/")
	c := &client{base: base, address: net.JoinHostPort(base.Hostname(), port)}
	c.index = c.head(http.MethodGet, base)
	for path, head := range map[string]*[]byte{"start": &c.start, "move": &c.move, "end": &c.end} {
		*head = c.head(http.MethodPost, base.JoinPath(path))
	}
	if publicOnly {
		c.dialer.Control = refuseNonPublic
	}
	return c, nil
}

func (c *client) head(method string, to *url.URL) []byte {
	headers := http.Request{Header: http.Header{"Host": {to.Host}, "User-Agent": {"botarena"}}}
	if method == http.MethodPost {
		headers.Header.Set("Content-Type", "application/json")
	}
	if to.User != nil {
		password, _ := to.User.Password()
		headers.SetBasicAuth(to.User.Username(), password)
	}
	head := bytes.NewBufferString(method + " " + to.RequestURI() + " HTTP/1.1\r\n")
	_ = headers.Header.Write(head)
	return append(head.Bytes(), "Content-Length: "...)
}

func appendRequest(dst, head, body []byte) []byte {
	dst = strconv.AppendInt(append(dst, head...), int64(len(body)), 10)
	return append(append(dst, "\r\n\r\n"...), body...)
}

// do sends a request, and puts the response's body in body. It returns as soon as ctx is done.
func (c *client) do(ctx context.Context, request []byte, body *bytes.Buffer) (status int, fault *arena.Fault) {
	return c.finish(ctx, c.begin(request), request, body)
}

// begin sends a request on a kept connection, without waiting. It returns nil if there is none.
func (c *client) begin(request []byte) *connection {
	conn := c.take()
	if conn != nil {
		conn.send(request)
	}
	return conn
}

// finish does the rest of do.
func (c *client) finish(ctx context.Context, conn *connection, request []byte, body *bytes.Buffer) (status int, fault *arena.Fault) {
	for ; ; conn = nil {
		kept := conn != nil
		if !kept {
			var err error
			conn, err = c.dial(ctx)
			if err != nil {
				return 0, arena.Faultf(arena.Crash, "could not be reached: %s", cause(err))
			}
			conn.send(request)
		}
		stop := context.AfterFunc(ctx, conn.close)
		response, err := conn.receive(body) //nolint:bodyclose // it has been read, and the connection is ours
		// A server may close a kept connection at any time, which is no fault. Some first say why.
		expired := kept && (err != nil && !conn.heard() || err == nil && response.StatusCode == http.StatusRequestTimeout)
		open := stop()
		if open && err == nil && !expired && !response.Close && conn.reader.Buffered() == 0 && conn.outbox.Backlog() <= len(request) {
			c.put(conn)
		} else {
			conn.close()
		}
		switch {
		case expired && ctx.Err() == nil:
		case err != nil:
			return 0, conn.faultOf(err)
		default:
			return response.StatusCode, nil
		}
	}
}

// cause leaves out the addresses, since faults are public and a bot's URL is not.
func cause(err error) string {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return lookup.Err
	}
	if operation, ok := errors.AsType[*net.OpError](err); ok {
		return operation.Err.Error()
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "its certificate is not trusted, has expired, or is for another name"
	}
	return fmt.Sprintf("%.200s", err)
}

func (c *client) dial(ctx context.Context) (*connection, error) {
	socket, err := c.dialer.DialContext(ctx, "tcp", c.address)
	if err != nil {
		return nil, err
	}
	conn, stream := &connection{close: func() { _ = socket.Close() }}, socket
	if c.base.Scheme == "https" {
		secure := tls.Client(socket, &tls.Config{ServerName: c.base.Hostname()})
		if err := secure.HandshakeContext(ctx); err != nil {
			conn.close()
			return nil, err
		}
		stream = secure
	}
	conn.limit.R = nonblock.NewReader(stream)
	conn.outbox, conn.reader = outbox.New(stream), bufio.NewReader(&conn.limit)
	return conn, nil
}

func (c *client) take() (conn *connection) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if last := len(c.idle) - 1; last >= 0 {
		conn, c.idle = c.idle[last], c.idle[:last]
	}
	return conn
}

func (c *client) put(conn *connection) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.idle = append(c.idle, conn)
}

func (c *client) close() {
	for conn := c.take(); conn != nil; conn = c.take() {
		conn.close()
	}
}

type connection struct {
	outbox *outbox.Outbox
	close  func()
	// limit bounds a response, headers included, and reader reads through it.
	limit  io.LimitedReader
	reader *bufio.Reader
}

var errTooLong = errors.New("the response is too long")

// send leaves any failure for receive to find. The outbox never fills, since a connection
// that is more than a request behind is not kept.
func (c *connection) send(request []byte) { _, _ = c.outbox.Write(request) }

func (c *connection) receive(body *bytes.Buffer) (response *http.Response, err error) {
	c.limit.N = protocol.MaxReply
	body.Reset()
	for err == nil && (response == nil || response.StatusCode < http.StatusOK) {
		response, err = http.ReadResponse(c.reader, nil)
	}
	if err == nil {
		_, err = body.ReadFrom(response.Body)
	}
	if c.limit.N == 0 {
		err = errTooLong
	}
	return response, err
}

// heard says whether any of a response has come.
func (c *connection) heard() bool { return c.limit.N < protocol.MaxReply }

func (c *connection) faultOf(err error) *arena.Fault {
	switch {
	case errors.Is(err, errTooLong):
		return arena.Faultf(arena.Invalid, "sent a response of %d KiB or more", protocol.MaxReply>>10)
	case c.heard():
		return arena.Faultf(arena.Invalid, "sent a broken HTTP response: %s", cause(err))
	}
	return arena.Faultf(arena.Crash, "closed the connection without an answer")
}
