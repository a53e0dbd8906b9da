package terminal

import (
	"bytes"
	"context"
	"time"

	"github.com/botarena/botarena/arena/client"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/runner/room/wire"
)

const (
	// redialPause keeps a server that drops each connection from being hammered.
	redialPause = 250 * time.Millisecond
	// leaveWait bounds the wait for a connection to end, since one that is being made cannot be cancelled.
	leaveWait = time.Second
)

// connEvent is an event of the connection. It has one of its fields, or none if the connection
// was lost and is being made again.
type connEvent struct {
	conn    *socket.Conn
	message []byte
	// final is why there will be no more.
	final error
}

// connect keeps a connection to a room until disconnect is called.
func connect(url string, patience time.Duration) (_ <-chan connEvent, disconnect func()) {
	ctx, cancel := context.WithCancel(context.Background())
	events, left := make(chan connEvent, 16), make(chan struct{})
	go func() {
		defer close(left)
		listen(ctx, url, patience, events)
	}()
	return events, func() {
		cancel()
		select {
		case <-left:
		case <-time.After(leaveWait):
		}
	}
}

// listen connects to a room, and again after each drop. When ctx ends it closes with a
// handshake, since a bare close with frames unread can lose what was last sent. While events is full it does not
// read, and the server then skips frames.
func listen(ctx context.Context, url string, patience time.Duration, events chan<- connEvent) {
	tell := func(event connEvent) {
		select {
		case events <- event:
		case <-ctx.Done():
		}
	}
	// A wrong address should fail at once, so only a redial is patient.
	for wait := time.Duration(0); ctx.Err() == nil; wait = patience {
		conn, err := client.Dial(ctx, url, rules.JSON, wait)
		if err != nil {
			tell(connEvent{final: err})
			return
		}
		stop := context.AfterFunc(ctx, func() { conn.Shutdown(socket.CloseFinished, "") })
		tell(connEvent{conn: conn})
		message, err := conn.Read()
		for ; err == nil; message, err = conn.Read() {
			tell(connEvent{message: bytes.Clone(message)})
		}
		stop()
		_ = conn.Close()
		switch code, _ := socket.CloseCode(err); code {
		case socket.CloseFinished, wire.CloseReplaced, wire.CloseRefused:
			tell(connEvent{final: err})
			return
		}
		tell(connEvent{})
		select {
		case <-time.After(redialPause):
		case <-ctx.Done():
		}
	}
}
