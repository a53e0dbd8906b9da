package rules_test

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
	"github.com/botarena/botarena/rules/tron"
)

func TestABadPictureIsRefusedWithItsCause(t *testing.T) {
	with := func(shapes string) string { return `{"width":3,"height":3,"shapes":[` + shapes + `]}` }
	for encoded, want := range map[string]string{
		`{"width":0,"height":3}`:                                          "width and height must be from 1",
		`{"width":"3","height":3}`:                                        "width must be a number",
		with(`null`):                                                      "shape 0 of the picture: must be an object",
		with(`{"kind":"star"}`):                                           "kind: must be one of cell, disc",
		with(`{"kind":"disc","color":"red"}`):                             `unknown field "color"`,
		with(`{"kind":"disc","colour":"url(x)"}`):                         "colour: must be like seat0",
		with(`{"kind":"disc","x":1e9}`):                                   "from -1000 to 1000",
		with(`{"kind":"cell","w":-1}`):                                    "must not be negative",
		with(`{"kind":"button","text":"Pass"}`):                           "a button or a key needs one",
		with(`{"kind":"cell","action":1,"key":"F1"}`):                     "key: must be one character",
		with(`{"kind":"text","text":"` + strings.Repeat("é", 201) + `"}`): "has 201 characters",
		with(strings.Repeat(`{"kind":"cell"},`, 10_000) + `{}`):           "has 10001 shapes",
		strings.Repeat(" ", 1<<20+1):                                      "the most is 1048576",
	} {
		if _, err := rules.ParsePicture([]byte(encoded)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s gave %v, want %q", encoded, err, want)
		}
	}
}

func TestAnyPictureSurvivesJSONAndCanBeDrawnAsText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		place, size := rapid.Float64Range(-1000, 1000), rapid.Float64Range(1, 1000)
		picture := &rules.Picture{Width: size.Draw(t, "width"), Height: size.Draw(t, "height"), Shapes: []*rules.Shape{{
			Kind: rapid.SampledFrom([]string{"cell", "disc", "line", "text", "card"}).Draw(t, "kind"),
			X:    place.Draw(t, "x"), Y: place.Draw(t, "y"), X2: place.Draw(t, "x2"), Y2: place.Draw(t, "y2"), W: size.Draw(t, "w"), H: size.Draw(t, "h"),
			Colour: rapid.SampledFrom([]string{"", "seat12", "#aa00ff", "red", "board", "none"}).Draw(t, "colour"),
			Text:   rapid.StringN(0, 20, -1).Draw(t, "text"),
		}}}
		parsed, err := rules.ParsePicture(rules.JSON.Append(nil, picture))
		if err != nil || !reflect.DeepEqual(parsed.Shapes, picture.Shapes) || parsed.String() != picture.String() {
			t.Fatalf("it came back as %+v: %v", parsed, err)
		}
		if text := picture.String(); len(text) > 50_000 {
			t.Fatalf("it takes %d bytes", len(text))
		}
	})
}

func TestAPictureAsTextTellsThePiecesApart(t *testing.T) {
	for game, want := range map[rules.Ruleset]string{
		testgame.Drop: strings.Repeat(" .  .  .  .  .  .  .\n", 4) + "<1> .  .  .  .  .  .\n(0) .  .  .  .  .  .\n",
		testgame.Cards: "" +
			"         ╭──╭──╭──╭────╮\n" +
			"         │░░│░░│░░│░░░░│\n" +
			"         ╰──╰──╰──╰────╯\n",
	} {
		variant, err := game.Configure(rules.Settings{})
		if err != nil {
			t.Fatal(err)
		}
		sim := variant.New(1, rules.FirstSeats(2))
		for seat := range 2 {
			if err := sim.SetAction(seat, []byte(`{"pick":0}`), rules.JSON); err != nil {
				t.Fatal(err)
			}
			sim.Step()
		}
		if got, err := sim.Picture(0); err != nil || !strings.HasPrefix(got.String(), want) {
			t.Errorf("%s is drawn as\n%s%v", variant.Game, got, err)
		}
	}
}

func TestAShapePlaysItsActionAsABotWouldWriteIt(t *testing.T) {
	action := tron.Action{Dir: grid.Up, Turn: tron.TurnLeft}
	for _, given := range []any{action, &action} {
		if got := string(rules.NewPicture(1, 1).Button("Up").Plays(given, "").Action); got != `{"dir":"up","turn":"left"}` {
			t.Errorf("a %T plays %s", given, got)
		}
	}
}
