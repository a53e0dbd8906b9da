package arena_test

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
)

// fuzzedTick is the one turn that a garbler answers with the message under test.
const fuzzedTick = 2

// garbler is a connection to a bot that names 3 on every other turn.
type garbler struct {
	encoding rules.Encoding
	message  []byte
	replies  chan []byte
	closing  sync.Once
}

func (g *garbler) Write(message []byte) error {
	var turn protocol.Turn
	_ = g.encoding.Decode(message, &turn)
	switch {
	case turn.Type == protocol.TypeStart:
		g.replies <- g.encoding.Append(nil, &protocol.Reply{Type: protocol.TypeReady})
	case turn.Type == protocol.TypeTurn && turn.Tick == fuzzedTick:
		g.replies <- g.message
	case turn.Type == protocol.TypeTurn:
		g.replies <- answer(g.encoding, protocol.Reply{Tick: turn.Tick}, 3)
	}
	return nil
}

func (g *garbler) Read() ([]byte, error) {
	if reply, open := <-g.replies; open {
		return reply, nil
	}
	return nil, io.EOF
}

func (g *garbler) Close() error {
	g.closing.Do(func() { close(g.replies) })
	return nil
}

func answer(encoding rules.Encoding, reply protocol.Reply, number int) []byte {
	reply.Action = encoding.Append(nil, &testgame.Action{Add: number})
	return encoding.Append(nil, &reply)
}

// fuzzReplies checks that a message harms no other turn or seat, leaves a record that can be
// stored, and counts only as what a second parser makes of it.
func fuzzReplies(f *testing.F, encoding rules.Encoding, reference func(message []byte) (tick, number int64, ok bool)) {
	marks := slices.Repeat([]protocol.Mark{{Kind: protocol.MarkLabel, X: 1.5, Text: "é", Colour: "#ff8800"}}, 12)
	f.Add(answer(encoding, protocol.Reply{Tick: fuzzedTick, Log: "thought", Marks: marks}, 7))
	f.Add(answer(encoding, protocol.Reply{Tick: fuzzedTick - 1, Type: "news"}, -7))
	f.Add([]byte{})
	f.Fuzz(func(t *testing.T, message []byte) {
		var result arena.Result
		synctest.Test(t, func(t *testing.T) {
			conn := &garbler{encoding: encoding, message: message, replies: make(chan []byte, 8)}
			defer conn.Close()
			result = play(t, duel(arena.NewStream(conn, encoding), arena.Limits{Start: patient.Start, Move: 10 * time.Millisecond}))
		})
		record, scored := result.Records[0], result.Standings[0].Score-4*3
		switch faults(record) {
		case "":
			if tick, number, ok := reference(message); !ok || tick != fuzzedTick || number != scored {
				t.Errorf("it counted as %d, but another parser reads tick %d, number %d, sound %v", scored, tick, number, ok)
			}
		case "2:invalid", "2:timeout":
			if fault := record.Faults[0]; scored != 0 || len(fault.Reason)+len(fault.Reply) > 1200 {
				t.Errorf("it counted as %d, with the fault %+v", scored, fault)
			}
		default:
			t.Errorf("faults %+v", record.Faults)
		}
		if result.Standings[1].Score != 5 || result.Records[1].Misses > 0 {
			t.Errorf("the opponent was harmed: %+v", result.Records[1])
		}
		wantStorable(t, result.Records)
	})
}

func wantStorable(t *testing.T, records []arena.Record) {
	stored, err := replay.UnpackRecords(replay.PackRecords(records), testgame.Variant(len(records), nil))
	if err != nil || faults(stored[0]) != faults(records[0]) || len(stored[0].Log) != len(records[0].Log) {
		t.Fatalf("%+v comes back as %+v: %v", records, stored, err)
	}
	for _, entry := range stored[0].Log {
		for line := range strings.Lines(entry.Text) {
			if entry.Source == arena.FromMarks && !json.Valid([]byte(line)) {
				t.Errorf("the viewer cannot read the mark %q", line)
			}
		}
	}
}

func FuzzJSONReplies(f *testing.F) {
	f.Add([]byte("\ufeff{\"tick\":2,\"action\":{}}\r"))
	f.Add([]byte(`{"tick":2,"action":` + strings.Repeat("[", 100)))
	fuzzReplies(f, rules.JSON, func(message []byte) (tick, number int64, ok bool) {
		var reply struct {
			Tick   int64
			Action json.RawMessage
		}
		var action testgame.Action
		message = bytes.TrimSpace(bytes.TrimPrefix(message, []byte("\ufeff")))
		ok = json.Unmarshal(message, &reply) == nil && json.Unmarshal(reply.Action, &action) == nil
		return reply.Tick, int64(action.Add), ok
	})
}

func FuzzProtoReplies(f *testing.F) {
	fuzzReplies(f, rules.Proto, func(message []byte) (tick, number int64, ok bool) {
		tick, _, tickOK := lastField(message, 2)
		_, action, _ := lastField(message, 3)
		number, _, numberOK := lastField(action, 1)
		return tick, number, tickOK && numberOK
	})
}

// lastField reads a field of a protobuf message with the official library, as a number or as bytes.
func lastField(message []byte, wanted protowire.Number) (number int64, data []byte, ok bool) {
	for len(message) > 0 {
		// A field that no schema could have is passed over, like any other that is unknown.
		tag, tagSize := protowire.ConsumeVarint(message)
		if tagSize < 0 {
			return 0, nil, false
		}
		field, kind := protowire.DecodeTag(tag)
		size := protowire.ConsumeFieldValue(field, kind, message[tagSize:])
		if size < 0 {
			return 0, nil, false
		}
		if field == wanted {
			value, _ := protowire.ConsumeVarint(message[tagSize:])
			number = int64(value)
			data, _ = protowire.ConsumeBytes(message[tagSize:])
		}
		message = message[tagSize+size:]
	}
	return number, data, true
}
