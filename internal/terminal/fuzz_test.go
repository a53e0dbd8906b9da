package terminal

import (
	"net/url"
	"testing"
	"time"

	"github.com/gdamore/tcell/v2"

	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/runner/room/wire"
)

// FuzzServerMessages shows whatever a server sends, and then presses keys, which must never crash.
func FuzzServerMessages(f *testing.F) {
	for _, game := range builtin.Games() {
		variant, err := game.Configure(rules.Settings{Players: 2})
		if err != nil {
			f.Fatal(err)
		}
		info := wire.Info{
			Kind: wire.KindOpen, Game: variant.Game, Phase: wire.PhasePlaying, Bots: []string{"greedy"},
			Seats: []wire.Seat{{Kind: wire.SeatPerson, Name: "Ada"}, {Kind: wire.SeatBot}}, Results: []wire.Result{{Name: "Ada", Rank: 1}},
		}
		view := variant.New(1, rules.FirstSeats(2)).AppendView(nil, rules.Public, rules.JSON)
		f.Add(
			rules.JSON.Append(nil, &wire.Room{Type: wire.TypeRoom, Room: info, Host: true}),
			rules.JSON.Append(nil, &protocol.Start{Type: protocol.TypeStart, Game: variant.Game}),
			rules.JSON.Append(nil, &wire.Frame{Type: wire.TypeFrame, View: view, Acks: []int{1, 2}, Events: []wire.Event{{Kind: "wall", Seat: 1}}}),
		)
	}
	screen := tcell.NewSimulationScreen("UTF-8")
	if err := screen.Init(); err != nil {
		f.Fatal(err)
	}
	f.Cleanup(screen.Fini)
	screen.SetSize(minWidth, minHeight)
	f.Fuzz(func(t *testing.T, first, second, third []byte) {
		r := &room{app: &app{screen: screen, Options: Options{Games: builtin.Games()}}, address: Address{root: &url.URL{}}, began: time.Now()}
		for _, message := range [][]byte{first, second, third} {
			if r.receive(connEvent{message: message}) != nil {
				return
			}
		}
		r.draw()
		for _, key := range "w 1-v" {
			if err := r.handle(tcell.NewEventKey(tcell.KeyRune, key, tcell.ModNone)); err != nil {
				t.Fatalf("%q gave %v", key, err)
			}
		}
	})
}
