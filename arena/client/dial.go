package client

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/rules"
)

const redialEvery, quickAttempt = 200 * time.Millisecond, 3 * time.Second

// Dial connects to a ws:// or wss:// URL. It keeps trying a server that cannot be reached
// for as long as its patience lasts, but not one that refuses.
func Dial(ctx context.Context, url string, encoding rules.Encoding, patience time.Duration) (*socket.Conn, error) {
	return dial(ctx, url, encoding, patience, false)
}

// dial also outlasts refusals for a URL that has worked: a server that is stopping or
// starting does not know its tokens.
func dial(ctx context.Context, url string, encoding rules.Encoding, patience time.Duration, hasWorked bool) (*socket.Conn, error) {
	if scheme, _, _ := strings.Cut(strings.ToLower(url), "://"); scheme != "ws" && scheme != "wss" {
		return nil, errors.New("the URL must begin with ws:// or wss://")
	}
	for began := time.Now(); ; {
		// An attempt that hangs must not use up the time for which the server keeps a place.
		attempt, cancel := ctx, func() {}
		if patience > 0 {
			attempt, cancel = context.WithTimeout(ctx, max(quickAttempt, time.Since(began)/2))
		}
		conn, err := socket.Dial(attempt, url, encoding)
		cancel()
		_, refused := errors.AsType[*socket.RefusedError](err)
		_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
		if err == nil || ctx.Err() != nil || (refused || untrusted) && !hasWorked {
			return conn, err
		}
		if time.Since(began) >= patience {
			return nil, fmt.Errorf("no server within %v: %w", patience, err)
		}
		pause(ctx, redialEvery)
	}
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-time.After(length):
	case <-ctx.Done():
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
		began := time.Now()
		stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
		lost, broken := use(conn)
		stop()
		_ = conn.Close()
		fault, _ := errors.AsType[*arena.Fault](lost)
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
		case fault != nil && fault.Kind == arena.Invalid:
			return fmt.Errorf("the server %s", fault.Reason)
		}
		report("disconnected; trying again")
		// Unless the bot itself hung up, the next connection may be dropped as quickly.
		if lost != nil && fault == nil {
			pause(ctx, redialEvery-time.Since(began))
		}
	}
}
