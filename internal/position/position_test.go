package position

import (
	"bytes"
	"strings"
	"testing"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
	"github.com/botarena/botarena/rules/tron"
)

// cornered has its snake in the top-left corner, heading up, with hazard on its right.
const cornered = `{"game":{"ruleset":{"name":"standard","settings":{"hazardDamagePerTurn":30}}},"turn":9,"you":{"id":"a"},"right":["right"],
"board":{"width":7,"height":7,"food":[{"x":3,"y":3}],"hazards":[{"x":1,"y":6}],"snakes":[
{"id":"b","health":90,"body":[{"x":5,"y":1},{"x":5,"y":2},{"x":5,"y":3}]},{"id":"a","health":80,"body":[{"x":0,"y":6},{"x":0,"y":5},{"x":0,"y":4}]}]}}`

// saved returns the file of tick 2 of a match in which seat 0 heads right.
func saved(t testing.TB, right ...string) string {
	variant, _ := tron.Game.Configure(rules.Settings{Options: map[string]any{"starts": "fixed"}})
	straight := arena.Inline(rules.BotFunc(func(*tron.View, *tron.Action) {}))
	match := arena.Match{Variant: variant, Players: []arena.Player{straight, straight}, BotSeeds: []uint64{1, 2}}
	result, err := arena.Run(t.Context(), match)
	if err != nil {
		t.Fatal(err)
	}
	p, _, err := Of(replay.New(match, []string{"a", "b"}, result), 0, 2, 1)
	if err != nil {
		t.Fatal(err)
	}
	p.Right = right
	var file strings.Builder
	if err := p.Write(&file, "a title\n\x1b[2J\nright = []"); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func judge(text string) (*Judge, error) {
	p, err := Read(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	variant, err := replay.Variant(builtin.Games(), p.Game, 1, []byte(p.Config), p.Players)
	if err == nil {
		err = (&replay.Replay{Variant: variant}).Playable()
	}
	if err != nil {
		return nil, err
	}
	sim, err := p.Start(variant)
	if err != nil {
		return nil, err
	}
	return p.NewJudge(sim)
}

func TestMovesThatDoTheSameAreOneMove(t *testing.T) {
	file := saved(t, "Up")
	for _, text := range []string{file, "\ufeff" + strings.ReplaceAll(file, "\n", "\r\n")} {
		j, err := judge(text)
		if err != nil {
			t.Fatal(err)
		}
		for move, passes := range map[string]bool{`{"dir":"up"}`: true, `{"turn":"left"}`: true, `{}`: false, `{"dir":"down"}`: false, `nonsense`: false} {
			if j.Passes([]byte(move)) != passes {
				t.Errorf("%s passes: %v", move, !passes)
			}
		}
	}
}

func TestARequestKeepsItsBoardThroughAFile(t *testing.T) {
	p, err := Read(strings.NewReader(cornered))
	if err != nil {
		t.Fatal(err)
	}
	var file bytes.Buffer
	if err := p.Write(&file, ""); err != nil {
		t.Fatal(err)
	}
	j, err := judge(file.String())
	if err != nil {
		t.Fatal(err)
	}
	if drawn := j.sim.Draw(1); !strings.Contains(drawn, "|B~.....|\n|b......|\n|b......|\n|...*.a.|") || !strings.Contains(drawn, "heading up, length 3, health 80") {
		t.Error(drawn)
	}
	if !j.Passes([]byte(`{"dir":"right"}`)) || j.Passes([]byte(`{"dir":"up"}`)) {
		t.Error("only right passes")
	}
}

func TestAPositionThatCannotTestIsRefused(t *testing.T) {
	file := saved(t, "up")
	for text, want := range map[string]string{
		saved(t):                  "no move as right or wrong",
		saved(t, "sideways"):      "is no move here",
		file + "wrong = ['up']":   "does the same as a move that is right",
		file + "wrnog = ['left']": `no key "wrnog"`,
		file + "wrong = 'left'":   "write moves as a list",
		"[[bot]]\nname = 'mine'":  "no position",
		`{"turn":1}`:              "no Battlesnake /move request",
		strings.Replace(file, "tick = 2", "tick = 1", 1):         "go on after tick 1",
		strings.Replace(file, "position = 1", "position = 2", 1): "upgrade",
		strings.Replace(cornered, `"x":3`, `"x":7`, 1):           "off the 7x7 board",
		strings.Replace(cornered, `"standard"`, `"squad"`, 1):    "cannot be played here",
		strings.Repeat("#", maxFile+1):                           "at most 1 MiB",
	} {
		if _, err := judge(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(saved(f, "up"))
	f.Add(cornered)
	f.Add(strings.Replace(cornered, "standard", "wrapped_constrictor", 1))
	f.Add(strings.Replace(cornered, "standard", "royale", 1))
	f.Fuzz(func(t *testing.T, text string) {
		// A game that is a program is not there to be asked.
		if strings.Contains(strings.ToLower(text), "program") {
			t.Skip()
		}
		if j, err := judge(text); err == nil {
			j.sim.Draw(j.seat)
			if j.Passes([]byte("nonsense")) {
				t.Error("an invalid move passes")
			}
		}
	})
}
