package tron

import (
	"bytes"
	"strings"
	"testing"

	"github.com/botarena/botarena/rules"
)

func TestViewOnTheWire(t *testing.T) {
	sim := configure(t, "duel", 2, options{"starts": startsFixed, "map": "6 4\n      \n1  #  \n  #  2\n      \n"}).New(1, rules.FirstSeats(2))
	for _, actions := range [][2]string{{`{"dir":"right"}`, `{}`}, {`{"turn":"left"}`, `{"dir":"DOWN"}`}} {
		for seat, action := range actions {
			if err := sim.SetAction(seat, []byte(action), rules.JSON); err != nil {
				t.Fatal(err)
			}
		}
		sim.Step()
	}
	want := `{"tick":2,"you":0,"width":6,"height":4,"wrap":false,"mover":-1,"rows":[".0....","00.#..","..#.11","....1."],"bikes":[` +
		`{"head":{"x":1,"y":0},"heading":"up","alive":true,"start":{"x":0,"y":1},"trail":"ru","moves":2,"fell":-1},` +
		`{"head":{"x":4,"y":3},"heading":"down","alive":true,"start":{"x":5,"y":2},"trail":"ld","moves":2,"fell":-1}]}`
	if got := string(sim.AppendView(nil, 0, rules.JSON)); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	// The tick, then "you": -1 is the one byte 1 in zigzag form.
	if got := sim.AppendView(nil, rules.Public, rules.Proto); !bytes.HasPrefix(got, []byte{1 << 3, 2, 2 << 3, 1}) {
		t.Errorf("a spectator's view in protobuf is % x", got)
	}
}

func TestAWrongActionNamesTheFix(t *testing.T) {
	sim := configure(t, "duel", 2).New(1, rules.FirstSeats(2))
	for _, action := range []string{`"up"`, `{"dir":"north"}`, `{"dir":1}`, `{"direction":"up"}`, `{"turn":"back"}`, `[0,1]`} {
		if err := sim.SetAction(0, []byte(action), rules.JSON); err == nil || !strings.Contains(err.Error(), `send {"dir":"up"}`) {
			t.Errorf("%s: got %v", action, err)
		}
	}
}
