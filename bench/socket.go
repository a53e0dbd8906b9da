package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/sync/errgroup"

	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
	"github.com/botarena/botarena/rules/snake"
)

// A socketForm is an encoding as it travels on a WebSocket.
type socketForm struct {
	name, subprotocol string
	encoding          rules.Encoding
	kind              int
	answer            func(dst, message []byte) []byte
}

var socketForms = []socketForm{
	{"JSON", protocol.SubprotocolJSON, rules.JSON, websocket.TextMessage, instantAnswer},
	{"protobuf", protocol.SubprotocolProto, rules.Proto, websocket.BinaryMessage, instantProtoAnswer},
}

func instantProtoAnswer(dst, message []byte) []byte {
	var turn protocol.Turn
	_ = rules.Proto.Decode(message, &turn)
	switch turn.Type {
	case protocol.TypeStart:
		return rules.Proto.Append(dst, &protocol.Reply{Type: protocol.TypeReady})
	case protocol.TypeTurn:
		action := rules.Proto.Append(nil, &snake.Action{Dir: grid.Dirs[turn.Tick%4]})
		return rules.Proto.Append(dst, &protocol.Reply{Tick: turn.Tick, Action: action})
	}
	return dst
}

// socketBot is the instant bot on a WebSocket. Its arguments are a subprotocol and a URL.
func socketBot() error {
	if len(os.Args) != 4 {
		return errors.New("the socket bot takes a subprotocol and a URL")
	}
	conn, response, err := (&websocket.Dialer{Subprotocols: os.Args[2:3]}).Dial(os.Args[3], nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	form := socketForms[rules.JSON]
	if conn.Subprotocol() == protocol.SubprotocolProto {
		form = socketForms[rules.Proto]
	}
	for reply := []byte(nil); err == nil; {
		var message []byte
		if _, message, err = conn.ReadMessage(); err != nil {
			return nil //nolint:nilerr // the server reports a bot that left too soon
		}
		reply = form.answer(reply[:0], message)
		if len(reply) > 0 {
			err = conn.WriteMessage(form.kind, reply)
		}
	}
	return err
}

// socketBots plays one duel at a time, since a bot that connects is in one match at a time.
func (b *bench) socketBots() ([]figure, error) {
	var figures []figure
	for _, form := range socketForms {
		ours, err := b.playOnSockets(form)
		if err != nil {
			return nil, err
		}
		bare, err := b.bareSockets(form, int(ours.Moves)/2)
		if err != nil {
			return nil, err
		}
		each := ours.on(ours.Moves)
		figures = append(figures,
			figure{form.name + ", bare gorilla echo, moves/s", bare},
			figure{form.name + ", instant bots, moves/s", each.perSecond},
			figure{form.name + ", ours / echo", each.perSecond / bare},
			figure{form.name + ", µs of our CPU a move", each.micros})
	}
	return figures, nil
}

func (b *bench) startSocketBot(group *errgroup.Group, form socketForm, url string) {
	group.Go(func() error {
		_, err := execute(b.command(b.dir, b.self, "socket-bot", form.subprotocol, url))
		return err
	})
}

var invitation = regexp.MustCompile(`ws://\S+/bot/\S+`)

func (b *bench) playOnSockets(form socketForm) (played, error) {
	progress, stderr := io.Pipe()
	var helpers errgroup.Group
	helpers.Go(func() error {
		lines := bufio.NewScanner(progress)
		for lines.Scan() {
			if url := invitation.FindString(lines.Text()); url != "" {
				b.startSocketBot(&helpers, form, url)
			}
		}
		return lines.Err()
	})
	ours, err := faultless(b.play(instantDuels(b.size(400), "connect = true"), stderr, "--listen", "127.0.0.1:0"))
	return ours, errors.Join(err, stderr.Close(), helpers.Wait())
}

// bareSockets does only the writes and reads of a duel, with the same two bots.
func (b *bench) bareSockets(form socketForm, ticks int) (perSecond float64, err error) {
	turn, err := sampleTurn(form.encoding)
	if err != nil {
		return 0, err
	}
	arrivals := make(chan *websocket.Conn, 2)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if conn, err := (&websocket.Upgrader{Subprotocols: []string{form.subprotocol}}).Upgrade(w, r, nil); err == nil {
			arrivals <- conn
		}
	}))
	defer server.Close()
	players, ctx := errgroup.WithContext(b.ctx)
	defer func() { err = errors.Join(err, players.Wait()) }()
	var conns [2]*websocket.Conn
	for i := range conns {
		b.startSocketBot(players, form, socketURL(server.URL))
		select {
		case conns[i] = <-arrivals:
			defer conns[i].Close()
		case <-ctx.Done():
			return 0, fmt.Errorf("bot %d did not connect", i)
		}
	}
	began := time.Now()
	for tick := 0; tick < ticks && err == nil; tick++ {
		err = errors.Join(conns[0].WriteMessage(form.kind, turn), conns[1].WriteMessage(form.kind, turn), skipMessage(conns[0]), skipMessage(conns[1]))
	}
	return float64(2*ticks) / time.Since(began).Seconds(), err
}

func skipMessage(conn *websocket.Conn) error {
	_, message, err := conn.NextReader()
	if err == nil {
		_, err = io.Copy(io.Discard, message)
	}
	return err
}
