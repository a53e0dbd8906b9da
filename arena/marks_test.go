package arena_test

import (
	"bytes"
	"context"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
)

// marker is a connection to a bot that sends the same marks and log with every answer.
type marker struct {
	encoding rules.Encoding
	marks    []protocol.Mark
	replies  chan []byte
	closed   <-chan struct{}
	// moveMS is the time that it was told it has.
	moveMS int64
}

func (m *marker) Read() ([]byte, error) {
	select {
	case reply := <-m.replies:
		return reply, nil
	case <-m.closed:
		return nil, io.EOF
	}
}

func (m *marker) Write(message []byte) error {
	var turn protocol.Turn
	var start protocol.Start
	_, _ = m.encoding.Decode(message, &turn), m.encoding.Decode(message, &start)
	switch turn.Type {
	case protocol.TypeStart:
		m.moveMS = start.MoveMS
		m.replies <- m.encoding.Append(nil, &protocol.Reply{Type: protocol.TypeReady})
	case protocol.TypeTurn:
		m.replies <- m.encoding.Append(nil, &protocol.Reply{Tick: turn.Tick, Action: m.encoding.Append(nil, &testgame.Action{Add: 1}), Log: "hi", Marks: m.marks})
	}
	return nil
}

func (*marker) Close() error { return nil }

func (m *marker) play(ctx context.Context, t *testing.T, ticks int) arena.Record {
	t.Helper()
	m.replies, m.closed = make(chan []byte, 1), t.Context().Done()
	match := duel(arena.NewStream(m, m.encoding), patient)
	match.Variant = testgame.Variant(2, map[string]any{"ticks": ticks})
	result, err := arena.Run(ctx, match)
	if err != nil || len(result.Records[0].Faults) > 0 {
		t.Fatalf("%v, with the records %+v", err, result.Records)
	}
	return result.Records[0]
}

func TestMarksAreKeptWithTheLog(t *testing.T) {
	const want = `{"kind":"line","x":1.5,"y":-2,"to_x":3,"colour":"#ff8800"}` + "\n" +
		`{"kind":"label","x":0,"y":0,"text":"éééééééééééééééééééééééééééééééééééééééé"}` + "\n"
	for _, c := range []struct {
		encoding rules.Encoding
		bad      protocol.Mark
		note     string
	}{
		{rules.JSON, protocol.Mark{Kind: "circle"}, `not "circle"`},
		{rules.JSON, protocol.Mark{Kind: "cell", Colour: "red"}, `not "red"`},
		{rules.Proto, protocol.Mark{Kind: "cell", X: math.NaN()}, "finite"},
	} {
		bot := marker{encoding: c.encoding, marks: []protocol.Mark{
			{Kind: "line", X: 1.5, Y: -2, ToX: 3, Colour: "#ff8800"}, c.bad, {Kind: "label", Text: strings.Repeat("é", 99)},
		}}
		log := bot.play(t.Context(), t, 2).Log
		if len(log) != 4 || log[1] != (arena.LogEntry{Source: arena.FromMarks, Text: want}) || !strings.Contains(log[2].Text, c.note) {
			t.Errorf("with %+v the log is %+v", c.bad, log)
		}
	}
}

func TestAFloodOfMarksPushesOutOnlyOlderMarks(t *testing.T) {
	const ticks = 60
	bot := marker{encoding: rules.JSON, marks: slices.Repeat([]protocol.Mark{{Kind: "cell"}}, 1000)}
	record := bot.play(t.Context(), t, ticks)
	if got := strings.Count(arena.LogText(record.Log), "hi\n"); got != ticks || record.LogCut {
		t.Errorf("the log has %d of its lines", got)
	}
	each := strings.Repeat(`{"kind":"cell","x":0,"y":0}`+"\n", protocol.MaxMarks)
	var want []arena.LogEntry
	for tick := ticks - arena.MaxMarkLog/len(each); tick < ticks; tick++ {
		want = append(want, arena.LogEntry{Tick: tick, Source: arena.FromMarks, Text: each})
	}
	if got := slices.DeleteFunc(record.Log, func(entry arena.LogEntry) bool { return entry.Source != arena.FromMarks }); !slices.Equal(got, want) {
		t.Errorf("kept the marks of %d ticks, want the last %d, whole", len(got), len(want))
	}
}

func TestDebugTellsTheUsualTimeAndEchoesTheLog(t *testing.T) {
	var echo bytes.Buffer
	bot := marker{encoding: rules.JSON}
	bot.play(arena.WithDebug(t.Context(), arena.Debug{Move: 70 * time.Millisecond, Log: &echo}), t, 2)
	if bot.moveMS != 70 || echo.String() != "hi\nhi\n" {
		t.Errorf("was told of %d ms, and echoed %q", bot.moveMS, &echo)
	}
}
