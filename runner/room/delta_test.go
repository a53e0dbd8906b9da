package room_test

import (
	"reflect"
	"testing"

	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/runner/room"
	"github.com/botarena/botarena/runner/room/wire"
)

func TestDeltasGiveTheSameFramesInFewBytes(t *testing.T) {
	s := newSite(t, room.Options{})
	id := s.create(wire.Create{Game: "heavy", Quick: true})
	player := s.joinWith(protocol.SubprotocolDelta, id, wire.Request{Name: "Ada"})
	player.until("the match to go on", func(m wire.Message) bool { return m.Tick > 2 })
	// Both of these come late.
	plain, late := s.joinWith(protocol.SubprotocolJSON, id, wire.Request{Watch: true}), s.joinWith(protocol.SubprotocolDelta, id, wire.Request{Watch: true})
	late.next(wire.TypeFrame)
	var got wire.Message
	for compared := 0; compared < 5; {
		player.add(compared+1, 1)
		want := plain.next(wire.TypeFrame)
		if size := plain.conn.LastSize(); size < len(want.View) {
			t.Fatalf("a whole frame came in %d bytes", size)
		}
		for got.Tick < want.Tick {
			got = late.next(wire.TypeFrame)
			if size := late.conn.LastSize(); size > len(got.View)/10 {
				t.Fatalf("a change took %d bytes", size)
			}
		}
		if got.Tick == want.Tick {
			compared++
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("got %.200s, want %.200s", got.View, want.View)
			}
		}
	}
}
