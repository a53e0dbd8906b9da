package socket

import (
	"context"
	"crypto/sha256"
	"errors"
	"sync"
	"time"

	"github.com/botarena/botarena/arena"
)

// Bot is a bot that connects to us. It outlives its connections, and plays one match at a time.
type Bot struct {
	gate     *Gate
	key      [sha256.Size]byte
	wait     time.Duration
	onChange func(connected bool)
	// free is full while a match has the bot reserved.
	free chan struct{}
	// links counts the connections that have not yet ended.
	links sync.WaitGroup

	mu sync.Mutex
	// current is nil while the bot is absent.
	current     *link
	absentSince time.Time
	// changed is closed, and replaced, when current changes.
	changed   chan struct{}
	dismissed bool
}

// link is one connection.
type link struct {
	conn *Conn
	*arena.Stream
	// replaced is closed when a newer connection takes over.
	replaced chan struct{}
	// used says that it has been in a match. Only the match that has the bot reserved uses it.
	used bool
}

// Reserve waits until the bot is in no match, and returns its player for one. The
// player must be released after that match.
func (b *Bot) Reserve(ctx context.Context) (_ arena.Player, release func(), err error) {
	select {
	case b.free <- struct{}{}:
		return &player{bot: b}, func() { <-b.free }, nil
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
}

// Dismiss closes the bot's connection with a code and a reason, and ends its token.
func (b *Bot) Dismiss(code int, reason string) {
	b.gate.forget(b)
	b.mu.Lock()
	b.dismissed = true
	if b.current != nil {
		b.current.conn.Shutdown(code, reason)
	}
	b.mu.Unlock()
	b.links.Wait()
}

// attach makes conn the bot's connection. The newest wins, since the old one may be
// dead without our knowing.
func (b *Bot) attach(conn *Conn) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.dismissed {
		_ = conn.Close()
		return
	}
	if b.current != nil {
		b.current.conn.Shutdown(CloseReplaced, "another connection has used this bot's token")
		close(b.current.replaced)
	}
	fresh := &link{conn: conn, Stream: arena.NewStream(conn, conn.Encoding()), replaced: make(chan struct{})}
	b.setCurrent(fresh)
	b.links.Go(func() {
		<-fresh.Done()
		b.detach(fresh)
	})
}

func (b *Bot) detach(old *link) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.current == old {
		b.absentSince = time.Now()
		b.setCurrent(nil)
	}
}

func (b *Bot) setCurrent(current *link) {
	b.current = current
	close(b.changed)
	b.changed = make(chan struct{})
	if b.onChange != nil && !b.dismissed {
		b.onChange(current != nil)
	}
}

var errAbsent = errors.New("the bot is absent")

// await returns the bot's connection, once it has one. It gives up with errAbsent when
// the bot has been absent for wait.
func (b *Bot) await(ctx context.Context, wait time.Duration) (*link, error) {
	for {
		b.mu.Lock()
		current, changed, absent := b.current, b.changed, time.Since(b.absentSince)
		b.mu.Unlock()
		if current != nil {
			return current, nil
		}
		select {
		case <-changed:
		case <-time.After(wait - absent):
			return nil, errAbsent
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
