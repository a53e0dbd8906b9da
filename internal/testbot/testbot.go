// Package testbot is a bot that misbehaves on request, over any transport. A test binary
// whose TestMain calls [Main] can be run as that bot.
package testbot

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
)

// Script says what the bot does. By default it names 3 on each turn of [testgame.Game].
type Script struct {
	// Do maps ticks, or EveryTick, to a deed.
	Do map[int]Deed
	// StartDelay is slept before "ready", and Delay before each answer.
	StartDelay, Delay time.Duration
	// Compute is processor time that a program spends before each answer.
	Compute time.Duration
	// AtEnd is done on "end", and AtStart on "start".
	AtStart, AtEnd Deed
	// Stderr is how many bytes of noise come before each answer.
	Stderr int
	// Action, if set, is the JSON of every action.
	Action string
}

// EveryTick is the key in [Script].Do of the deed for all other ticks.
const EveryTick = -1

// Deed is one way to behave.
type Deed string

// The deeds.
const (
	Crash     Deed = "crash"
	Hang      Deed = "hang"
	Skip      Deed = "skip"
	Late      Deed = "late" // holds the answer back until after the next turn has come
	BadAction Deed = "bad action"
	BadJSON   Deed = "bad json"
	WrongTick Deed = "wrong tick"
	NoAction  Deed = "no action"
	Chatter   Deed = "chatter" // plain text, and then the answer
	Text      Deed = "text"    // plain text only
	Twice     Deed = "twice"   // the answer, and then another
	Flood     Deed = "flood"
	Huge      Deed = "huge"
	Windows   Deed = "windows" // a byte-order mark, and CRLF
)

// Play follows the script until the connection ends or the script says to crash. It
// returns the messages that it was sent. A hang lasts until stop is closed.
func (s Script) Play(conn arena.Conn, encoding rules.Encoding, stderr io.Writer, stop <-chan struct{}) (heard [][]byte, crashed bool) {
	b := bot{Script: s, conn: conn, encoding: encoding, stderr: stderr, stop: stop}
	for {
		message, err := conn.Read()
		if err != nil {
			return heard, false
		}
		heard = append(heard, bytes.Clone(message))
		var turn protocol.Turn
		if err := encoding.Decode(message, &turn); err != nil {
			panic(err)
		}
		if !b.handle(turn) {
			return heard, true
		}
	}
}

type bot struct {
	Script
	conn     arena.Conn
	encoding rules.Encoding
	stderr   io.Writer
	stop     <-chan struct{}
	held     []byte
}

func (b *bot) handle(message protocol.Turn) (alive bool) {
	switch message.Type {
	case protocol.TypeStart:
		time.Sleep(b.StartDelay)
		return b.do(b.AtStart, 0, b.encoding.Append(nil, &protocol.Reply{Type: protocol.TypeReady}))
	case protocol.TypeEnd:
		return b.AtEnd == "" || b.do(b.AtEnd, 0, nil)
	case protocol.TypeTurn:
		deed, special := b.Do[message.Tick]
		if !special {
			deed = b.Do[EveryTick]
		}
		b.send(b.held)
		b.held = nil
		time.Sleep(b.Delay)
		compute(b.Compute)
		fmt.Fprintf(b.stderr, "%s{\"tick\":%d,\"action\":{\"add\":1000}}\n", bytes.Repeat([]byte("."), b.Stderr), message.Tick)
		return b.do(deed, message.Tick, b.answer(message.Tick, 3))
	}
	return true
}

func (b *bot) answer(tick, number int) []byte {
	action := b.encoding.Append(nil, &testgame.Action{Add: number})
	if b.Action != "" {
		action = []byte(b.Action)
	}
	return b.encoding.Append(nil, &protocol.Reply{Tick: tick, Action: action, Log: fmt.Sprint("thought ", tick)})
}

func (b *bot) do(deed Deed, tick int, answer []byte) (alive bool) {
	switch deed {
	case Crash:
		fmt.Fprintln(b.stderr, "last words")
		return false
	case Hang:
		<-b.stop
	case Skip:
	case Late:
		b.held = b.answer(tick, 500)
	case BadAction:
		b.send(b.encoding.Append(nil, &protocol.Reply{Tick: tick, Action: json.RawMessage(`{"ad":3}`)}))
	case BadJSON:
		b.send([]byte(`{'tick': 0}`))
	case WrongTick:
		b.send(b.answer(tick+1, 3))
	case NoAction:
		b.send(fmt.Appendf(nil, `{"tick":%d,"add":3}`, tick))
	case Chatter:
		b.send([]byte("thinking..."), []byte(`{"type":"news"}`), answer)
	case Text:
		b.send([]byte("up"))
	case Twice:
		b.send(answer, b.answer(tick, 500))
	case Flood:
		for range 50_000 {
			b.send(b.encoding.Append(nil, &protocol.Reply{Type: "spam"}))
		}
	case Huge:
		b.send(bytes.Repeat([]byte("x"), 2*protocol.MaxReply))
	case Windows:
		b.send(fmt.Appendf(nil, "\ufeff%s\r", answer))
	default:
		b.send(answer)
	}
	return true
}

func (b *bot) send(messages ...[]byte) {
	for _, message := range messages {
		if message != nil {
			_ = b.conn.Write(message)
		}
	}
}
