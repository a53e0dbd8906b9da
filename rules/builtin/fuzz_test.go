package builtin_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/brawl"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/rules/snake"
	"github.com/botarena/botarena/rules/tron"
)

// The fuzzers pick a game by its place in builtin.Games.
const tronGame, snakeGame, brawlGame uint8 = 0, 1, 2

func gameAt(index uint8) rules.Ruleset { return builtin.Games()[index%3] }

func encodingOf(proto bool) rules.Encoding {
	if proto {
		return rules.Proto
	}
	return rules.JSON
}

func standard(t testing.TB, game uint8) *rules.Variant {
	variant, err := gameAt(game).Configure(rules.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	return variant
}

// opening plays a few ticks between random bots.
func opening(game rules.Ruleset, variant *rules.Variant) rules.Sim {
	sim := variant.New(1, rules.FirstSeats(variant.Players))
	var acts []func()
	for seat := range variant.Players {
		acts = append(acts, sim.Bind(seat, game.Info().Bots["random"], uint64(seat)))
	}
	for ; sim.Tick() < 5 && !sim.Over(); sim.Step() {
		for seat := range sim.Acting().All() {
			acts[seat]()
		}
	}
	return sim
}

// checkSettings wants a refusal that names an option, or else a variant that plays, and
// plays the same when a replay loads it.
func checkSettings(t *testing.T, game rules.Ruleset, settings rules.Settings) *rules.Variant {
	variant, err := game.Configure(settings)
	if err != nil {
		if _, named := errors.AsType[*rules.OptionError](err); !named {
			t.Fatalf("no option is named in: %v", err)
		}
		return nil
	}
	loaded, err := game.Load(variant.Config, variant.Players)
	if err != nil || !bytes.Equal(loaded.Config, variant.Config) || loaded.Spec != variant.Spec {
		t.Fatalf("%s loads as %+v, %v", variant.Config, loaded, err)
	}
	if first, second := opening(game, variant).Draw(rules.Public), opening(game, loaded).Draw(rules.Public); first != second {
		t.Fatalf("%s plays\n%s\nand once loaded\n%s", variant.Config, first, second)
	}
	return variant
}

func FuzzOptions(f *testing.F) {
	for game := range uint8(3) {
		for preset, name := range gameAt(game).Info().Presets {
			variant, err := gameAt(game).Configure(rules.Settings{Preset: name})
			if err != nil {
				f.Fatal(err)
			}
			f.Add(game, uint8(preset), int8(variant.Spec.MaxSeats), variant.Config)
		}
	}
	f.Add(tronGame, uint8(0), int8(8), []byte(`{"width":4,"height":4,"slots":[],"border":false,"max_players":8}`))
	f.Add(snakeGame, uint8(0), int8(2), []byte(`{"width":5,"height":5,"food":100}`))
	f.Add(brawlGame, uint8(0), int8(2), []byte(`{"masses":[0.1,1e2],"walls":[{"min_x":0,"min_y":0,"max_x":1,"max_y":1}]}`))
	f.Fuzz(func(t *testing.T, game, preset uint8, players int8, options []byte) {
		presets := gameAt(game).Info().Presets
		settings := rules.Settings{Preset: presets[int(preset)%len(presets)], Players: int(players)}
		if json.Unmarshal(options, &settings.Options) == nil {
			checkSettings(t, gameAt(game), settings)
		}
	})
}

func FuzzMap(f *testing.F) {
	f.Add("6 6\n######\n#1   #\n# ## #\n#    #\n#   2#\n######\n", true)
	f.Add("\ufeff4  4\r\n1  #\r\n#3##\r\n  # \r\n   2\r\n\r\n", false)
	f.Add("4 4\n1   \n##    \n    \n   2 \n", false)
	f.Fuzz(func(t *testing.T, text string, border bool) {
		variant := checkSettings(t, tron.Game, rules.Settings{Options: map[string]any{"map": text, "border": border}})
		if variant == nil || text == "" {
			return
		}
		var view tron.View
		if err := rules.JSON.Decode(variant.New(1, rules.FirstSeats(2)).AppendView(nil, rules.Public, rules.JSON), &view); err != nil {
			t.Fatal(err)
		}
		for y, row := range view.Rows {
			for x, cell := range row {
				if drawn := strings.Split(text, "\n")[y+1][x]; (drawn == tron.Wall) != (cell == tron.Wall) {
					t.Fatalf("(%d,%d) is %q in the file and %q in the match", x, y, drawn, cell)
				}
			}
		}
	})
}

// FuzzActions wants an action to be refused as a miss, or else to replay as it was played.
func FuzzActions(f *testing.F) {
	for game, actions := range [][]string{
		{`{"dir":"UP"}`, `{"turn":"left"}`, "\x08\x7f\x10\x09"},
		{`{"dir":"left"}`, `{"dir":null}`, "\x08\xff\xff\xff\xff\x07"},
		{`{"move_x":-2147483.648,"move_y":1e-3,"aim":-720.5,"fire":true}`, "\x08\xff\xff\xff\xff\x0f\x10\xff\xff\xff\xff\x0f\x20\x01"},
	} {
		for _, action := range actions {
			f.Add(uint8(game), action[0] != '{', []byte(action))
		}
	}
	f.Fuzz(func(t *testing.T, game uint8, proto bool, action []byte) {
		variant := standard(t, game)
		played, replayed := variant.New(1, rules.FirstSeats(2)), variant.New(1, rules.FirstSeats(2))
		for range 3 {
			err := played.SetAction(0, action, encodingOf(proto))
			status, shown := played.Input(0)
			if (err == nil) != (status == rules.Acted) || err == nil && !json.Valid(shown) {
				t.Fatalf("the input is %v %s after %v", status, shown, err)
			}
			if err == nil && !proto && !json.Valid(action) {
				t.Fatalf("%q is not JSON, but was read as %s", action, shown)
			}
			if rest, err := replayed.LoadInputs(played.AppendInputs(nil)); err != nil || len(rest) > 0 {
				t.Fatalf("the log left %q, %v", rest, err)
			}
			played.Step()
			replayed.Step()
			if a, b := played.AppendView(nil, 0, rules.JSON), replayed.AppendView(nil, 0, rules.JSON); !bytes.Equal(a, b) || !json.Valid(a) {
				t.Fatalf("it played to\n%s\nand replayed to\n%s", a, b)
			}
			if played.Over() {
				return
			}
		}
	})
}

// FuzzViews wants whatever is read as a view to be written and read again unchanged.
func FuzzViews(f *testing.F) {
	for game := range uint8(3) {
		for _, proto := range []bool{false, true} {
			f.Add(game, proto, opening(gameAt(game), standard(f, game)).AppendView(nil, 0, encodingOf(proto)))
		}
	}
	f.Fuzz(func(t *testing.T, game uint8, proto bool, data []byte) {
		kind := []reflect.Type{reflect.TypeFor[tron.View](), reflect.TypeFor[snake.View](), reflect.TypeFor[brawl.View]()}[game%3]
		encoding, first, second := encodingOf(proto), reflect.New(kind).Interface(), reflect.New(kind).Interface()
		if encoding.Decode(data, first) != nil {
			return
		}
		written := encoding.Append(nil, first)
		if err := encoding.Decode(written, second); err != nil || !bytes.Equal(encoding.Append(nil, second), written) {
			t.Fatalf("%+v was written as %q, and read as %+v, %v", first, written, second, err)
		}
	})
}
