package room

import (
	"context"
	"errors"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/runner/room/wire"
)

const (
	// botStart is the time that a connected bot has to get ready for a round.
	botStart = 5 * time.Second
	// botMove is the least time that it has for a move in a game of turns.
	botMove = 2 * time.Second
	// botBacklog is the most that it may leave unread.
	botBacklog = 128 << 10
)

// serveBot seats a bot that speaks the plain bot protocol, for as long as it is connected.
func (o *openRoom) serveBot(conn *socket.Conn, name string) {
	conn.SetSendBuffer(sendBuffer)
	bot := connectedBot{arena.NewStream(&botConn{conn, newMessageLimit()}, conn.Encoding()), conn}
	m := &member{kind: wire.SeatBot, name: name, bot: bot, hangUp: conn.Shutdown}
	o.change(func() {
		o.arrive()
		if o.closed {
			conn.Shutdown(socket.CloseStopping, "the room has closed")
			return
		}
		err := o.seatBot(m)
		if err != nil {
			conn.Shutdown(socket.CloseFinished, err.Error())
		}
	})
	<-bot.Done()
	o.change(func() {
		o.present--
		o.stand(m)
	})
}

// connectedBot is a bot's stream. A failure to start is always the bot's fault.
type connectedBot struct {
	*arena.Stream
	conn *socket.Conn
}

func (b connectedBot) Start(ctx context.Context, seat *arena.Seat) error {
	err := b.Stream.Start(ctx, seat)
	if err == nil || ctx.Err() != nil {
		return err
	}
	fault, ok := errors.AsType[*arena.Fault](err)
	if !ok {
		fault = arena.Faultf(arena.Crash, "lost its connection")
	}
	// It is disconnected, or every round would wait for it.
	b.conn.Shutdown(socket.CloseNotReady, fault.Reason)
	return fault
}

// botConn holds a stranger's bot to the limits of a room.
type botConn struct {
	*socket.Conn
	messages messageLimit
}

func (c *botConn) Read() ([]byte, error) {
	message, err := c.Conn.Read()
	if err != nil || c.messages.allow() {
		return message, err
	}
	c.Shutdown(wire.CloseRefused, tooFast)
	// Closing with messages unread would reset the connection, and lose the reason.
	for err == nil {
		_, err = c.Conn.Read()
	}
	return nil, err
}

func (c *botConn) Write(message []byte) error {
	if c.Backlog() > botBacklog {
		return errors.New("too many messages are waiting")
	}
	return c.Conn.Write(message)
}
