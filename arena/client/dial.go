package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/botarena/botarena/arena/socket"
	"github.com/botarena/botarena/rules"
)

const redialEvery = 200 * time.Millisecond

// Dial connects to a ws:// or wss:// URL. It keeps trying a server that cannot be reached
// for as long as its patience lasts, but not one that refuses.
func Dial(ctx context.Context, url string, encoding rules.Encoding, patience time.Duration) (*socket.Conn, error) {
	return dial(ctx, url, encoding, patience, false)
}

// dial also outlasts refusals for a URL that has worked: a server that is stopping or
// starting does not know its tokens.
func dial(ctx context.Context, url string, encoding rules.Encoding, patience time.Duration, hasWorked bool) (*socket.Conn, error) {
	for began := time.Now(); ; {
		conn, err := socket.Dial(ctx, url, encoding)
		if _, refused := errors.AsType[*socket.RefusedError](err); err == nil || refused && !hasWorked {
			return conn, err
		}
		if time.Since(began) >= patience {
			return nil, fmt.Errorf("no server within %v: %w", patience, err)
		}
		select {
		case <-time.After(redialEvery):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// stayConnected gives one connection after another to use, until the server has nothing
// more to play. use returns why the connection was lost, and why the bot cannot go on, if so.
func stayConnected(ctx context.Context, url string, patience time.Duration, report func(string), use func(*socket.Conn) (lost, broken error)) error {
	for hasWorked := false; ; hasWorked = true {
		conn, err := dial(ctx, url, rules.JSON, patience, hasWorked)
		if err != nil {
			return err
		}
		report("connected")
		stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
		lost, broken := use(conn)
		stop()
		_ = conn.Close()
		switch code, reason := socket.CloseCode(lost); {
		case ctx.Err() != nil:
			return ctx.Err()
		case broken != nil:
			return broken
		case code == socket.CloseFinished:
			report(reason)
			return nil
		case code == socket.CloseReplaced:
			return errors.New(reason)
		case code == socket.CloseNotReady:
			return fmt.Errorf("the bot %s", reason)
		}
		report("disconnected; trying again")
	}
}
