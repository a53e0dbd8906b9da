// Package client is the bot's side of the protocol. A [Client] plays with a game's own Go
// types, on stdio or a WebSocket, and can search with the real rules. A [Bridge] puts a
// stdio program on a WebSocket.
package client

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/internal/socket"
	"github.com/botarena/botarena/rules"
)

// Client is a bot for one game.
type Client[C, V, A any] struct {
	// Patience is how long Connect keeps trying a server that cannot be reached.
	Patience time.Duration
	// Report is told of connections, misses and results, in a few words each.
	Report func(news string)

	game *rules.Game[C, V, A]
	seat func(*Match[C, V, A]) func(*V, *A)
}

// New returns a client that has a minute's patience and reports nothing. seat is called at
// the start of each match, and again after a reconnection. It returns the function that
// plays that match, which fills in a zeroed action and may keep the view.
func New[C, V, A any](game *rules.Game[C, V, A], seat func(*Match[C, V, A]) func(view *V, action *A)) *Client[C, V, A] {
	return &Client[C, V, A]{Patience: time.Minute, Report: func(string) {}, game: game, seat: seat}
}

// Serve plays one match after another on lines of JSON, as a program does on its stdin and
// stdout, until the input ends.
func (c *Client[C, V, A]) Serve(in io.Reader, out io.Writer) error {
	lines := bufio.NewReader(in)
	lost, broken := c.answerAll(
		func() ([]byte, error) { return lines.ReadBytes('\n') },
		func(reply []byte) error {
			_, err := out.Write(append(reply, '\n'))
			return err
		})
	if errors.Is(lost, io.EOF) {
		return nil
	}
	return errors.Join(lost, broken)
}

// Connect plays on a WebSocket until the server says that there is nothing more to play.
// It reconnects when the connection drops.
func (c *Client[C, V, A]) Connect(ctx context.Context, url string) error {
	return stayConnected(ctx, url, c.Patience, c.Report, func(conn *socket.Conn) (lost, broken error) {
		lost, broken = c.answerAll(conn.Read, conn.Write)
		if broken != nil {
			conn.Shutdown(socket.CloseCrashed, broken.Error())
			// Closing before the server has confirmed could lose the reason.
			for lost == nil {
				_, lost = conn.Read()
			}
		}
		return lost, broken
	})
}

// answerAll answers messages until the connection is lost, or one makes no sense.
func (c *Client[C, V, A]) answerAll(read func() ([]byte, error), write func([]byte) error) (lost, broken error) {
	s := session[C, V, A]{Client: c, match: new(Match[C, V, A])}
	var encoded []byte
	for {
		message, err := read()
		if err != nil {
			return err, nil
		}
		reply, err := s.answer(message)
		if err != nil {
			return nil, err
		}
		if reply == nil {
			continue
		}
		encoded = rules.JSON.Append(encoded[:0], reply)
		if err := write(encoded); err != nil {
			return err, nil
		}
	}
}

// session is the state of one connection.
type session[C, V, A any] struct {
	*Client[C, V, A]
	match *Match[C, V, A]
	act   func(*V, *A)
}

// answer returns the reply to a message, or nil if it needs none.
func (s *session[C, V, A]) answer(message []byte) (reply *protocol.Reply, err error) {
	var fields incoming
	// A type of message that we do not know may give our keys other meanings.
	unreadable := rules.JSON.Decode(message, &fields)
	switch {
	case fields.Type == protocol.TypeStart:
		s.match, err = newMatch(s.game, message)
		if err != nil {
			return nil, err
		}
		s.act = s.seat(s.match)
		return &protocol.Reply{Type: protocol.TypeReady}, nil
	case fields.Type == protocol.TypeTurn && s.act != nil:
		view, action := new(V), new(A)
		if err := errors.Join(unreadable, rules.JSON.Decode(fields.View, view)); err != nil {
			return nil, fmt.Errorf("reading a view of %s: %w", s.game.Name, err)
		}
		s.match.Tick, s.match.log, s.match.marks, s.match.markBytes, s.match.metrics = fields.Tick, nil, nil, 0, nil
		s.match.Bank = time.Duration(fields.BankMS) * time.Millisecond
		s.act(view, action)
		return &protocol.Reply{Tick: fields.Tick, Action: rules.JSON.Append(nil, action), Log: string(s.match.log), Marks: s.match.marks, Metrics: s.match.metrics}, nil
	}
	fields.report(s.match.Seat, s.Report)
	return nil, nil
}

// incoming is what a client reads of any message.
type incoming struct {
	Type    string          `json:"type"`
	Tick    int             `json:"tick"`
	Seat    int             `json:"seat"`
	View    json.RawMessage `json:"view"`
	BankMS  int64           `json:"bank_ms"`
	Fault   string          `json:"fault"`
	Reason  string          `json:"reason"`
	Forfeit bool            `json:"forfeit"`
	Ranks   []int           `json:"ranks"`
}

// report passes on what a bot's author would want to hear.
func (m *incoming) report(seat int, report func(string)) {
	switch {
	case m.Type == protocol.TypeMiss:
		report(fmt.Sprintf("missed tick %d: %s", m.Tick, m.Reason))
	case m.Type == protocol.TypeEnd && seat >= 0 && seat < len(m.Ranks):
		report(fmt.Sprintf("finished a match in place %d of %d", m.Ranks[seat], len(m.Ranks)))
	}
}
