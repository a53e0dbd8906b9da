package terminal

import (
	"encoding/json"
	"image"
	"net/url"
	"testing"
	"time"
	"unicode/utf8"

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
	screen := smallestScreen(f)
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

// FuzzPictures draws any picture that a game may send, with any shapes added, as text and on the smallest screen.
func FuzzPictures(f *testing.F) {
	f.Add(`{"width":7,"height":6.5,"caption":"a\nb","shapes":[{"kind":"cell","w":7,"h":6,"colour":"#0000ff"},`+
		`{"kind":"disc","x":1,"y":-2,"colour":"seat12","marked":true,"action":{"a":1},"key":"1"},{"kind":"button","text":"李","action":1,"key":"up"}]}`,
		`[{"kind":"line","x2":1000,"y2":-3,"w":0.2},{"kind":"card","w":2,"h":3,"text":"K♠","ink":"red"},{"kind":"text","text":"e\u0301"}]`)
	f.Add(`{"width":1000,"height":1}`, `[{"kind":"card","x":-1000,"w":1000,"h":1e-9},{"kind":"disc","w":1000,"h":1000}]`)
	screen := smallestScreen(f)
	f.Fuzz(func(t *testing.T, encoded, more string) {
		picture, err := rules.ParsePicture([]byte(encoded))
		if err != nil {
			return
		}
		if sum, err := picture.With([]byte(more)); err == nil {
			picture = sum
		}
		if text := picture.String(); !utf8.ValidString(text) {
			t.Errorf("its text is %q", text)
		}
		var board pictureBoard
		if err := board.see(rules.JSON.Append(nil, picture)); err != nil && len(encoded+more) < 300 {
			t.Fatalf("a sound picture is refused once it is sent on: %v", err)
		} else if err != nil {
			return
		}
		board.press(tcell.NewEventKey(tcell.KeyTab, 0, tcell.ModNone))
		board.draw(screen, image.Pt(minWidth, minHeight), true)
		if action := board.point(tcell.NewEventMouse(1, 1, tcell.ButtonPrimary, tcell.ModNone)); action != nil && !json.Valid(action) {
			t.Errorf("a click plays %q", action)
		}
	})
}

func smallestScreen(f *testing.F) tcell.Screen {
	screen := tcell.NewSimulationScreen("UTF-8")
	if err := screen.Init(); err != nil {
		f.Fatal(err)
	}
	f.Cleanup(screen.Fini)
	screen.SetSize(minWidth, minHeight)
	return screen
}
