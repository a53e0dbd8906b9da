package client_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/botarena/botarena/arena/client"
	"github.com/botarena/botarena/arena/protocol"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/tron"
)

// FuzzServe checks that a bot is only ever given a seat that exists, and that whatever
// it logs and marks, each reply is one that a server takes.
func FuzzServe(f *testing.F) {
	variant, err := tron.Game.Configure(rules.Settings{})
	if err != nil {
		f.Fatal(err)
	}
	start := `{"type":"start","game":"tron","seat":1,"players":2,"config":` + string(variant.Config) + "}\n"
	const rest = `{"type":"turn","tick":3,"view":{"width":25}}` + "\n" + `{"type":"end","ranks":[1]}` + "\n"
	f.Add(start+rest, "\x00\xff<")
	f.Add(strings.Replace(start, `"seat":1`, `"seat":2`, 1)+rest, "")
	f.Add(strings.Replace(start, `"players":2`, `"players":0`, 1)+rest, "")
	f.Fuzz(func(t *testing.T, input, text string) {
		var out bytes.Buffer
		asked := 0
		_ = client.New(tron.Game, func(match *tronMatch) func(*tron.View, *tron.Action) {
			if asked++; match.Seat < 0 || match.Seat >= len(match.NewPosition().Outcome()) {
				t.Errorf("seat %d of %d", match.Seat, match.Players)
			}
			return func(*tron.View, *tron.Action) {
				asked++
				for range 12 {
					match.Logf("%s", strings.Repeat(text, 1000))
					match.Mark(protocol.Mark{Kind: protocol.MarkLabel, Text: strings.Repeat(text, 300)})
				}
			}
		}).Serve(strings.NewReader(input), &out)
		for reply := range bytes.Lines(out.Bytes()) {
			if asked--; !json.Valid(reply) || len(reply) > protocol.MaxReply {
				t.Errorf("a reply of %d bytes: %.100q", len(reply), reply)
			}
		}
		if asked != 0 {
			t.Errorf("%d replies are missing", asked)
		}
	})
}
