package brawl

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/botarena/botarena/rules"
)

func TestViewJSONFollowsItsTags(t *testing.T) {
	type byTags View
	rapid.Check(t, func(t *rapid.T) {
		b, inputs := scuffle(t, drawConfig(t))
		for range rapid.IntRange(0, 30).Draw(t, "ticks") {
			b.step(inputs()...)
		}
		var view View
		b.Observe(rapid.IntRange(rules.Omniscient, 5).Draw(t, "seat"), &view)
		want, err := json.Marshal(byTags(view))
		if got := rules.JSON.Append(nil, &view); err != nil || !bytes.Equal(got, want) {
			t.Fatalf("got  %s\nwant %s, %v", got, want, err)
		}
	})
}

func TestProtoIsZigzagAtEveryDepth(t *testing.T) {
	view := &View{Tick: 1, You: -1, Players: []Player{{Seat: 1, X: -2}}, Walls: []Wall{{MinX: -3}}}
	same(t, "the view's bytes", rules.Proto.Append(nil, view),
		1<<3, 1, 2<<3, 1, 6<<3|2, 4, 1<<3, 1, 3<<3, 3, 9<<3|2, 2, 1<<3, 5)
	same(t, "the action's bytes", rules.Proto.Append(nil, &Action{MoveX: -1, Fire: true}), 1<<3, 1, 4<<3, 1)
}

func TestDrawShowsEverything(t *testing.T) {
	c := classic()
	c.Walls = []Wall{{4 * One, -One / 4, 5 * One, One / 4}}
	b := newBout(c, []Player{{X: -14_500}, {}, {}}, drifting(0, 9*One, 0), drifting(0, 0, One/10))
	b.step(input{}, input{Status: rules.Left}, input{Status: rules.Left})
	b.Players[2].Out, b.Explosions = 0, []Explosion{{X: -7 * One}}
	lines := strings.Split(draw(&b.View), "\n")
	equal(t, "the middle row", lines[16], "|0000           %%%%          *****     ###      ****           |")
	same(t, "the players' lines", lines[34:],
		"0  life 50, dealt 0, at (-14.5, 0), aim 0", "1  out since tick 1, dealt 0", "2  empty", "")
}

// midMatch returns views from all through some six-player matches, with the inputs that followed them.
func midMatch() (s *state, views []View, inputs [][]input) {
	c := classic()
	for seed := range uint64(10) {
		env := &rules.Env{Rand: *rules.NewRand(seed)}
		s = start(&c, 6, rules.FirstSeats(6), env).(*state)
		bot := newRandom(rules.Seating[Config]{Config: &c, Players: 6, Seed: seed})
		for s.living().Count() == 6 {
			var view View
			next := make([]input, 6)
			for seat := range next {
				s.Observe(seat, &view)
				next[seat].Status = rules.Acted
				bot(&view, &next[seat].Action)
			}
			views, inputs = append(views, view), append(inputs, next)
			s.Step(next, env)
		}
	}
	return s, views, inputs
}

func BenchmarkSixPlayerTick(b *testing.B) {
	s, views, inputs := midMatch()
	var env rules.Env
	b.ReportAllocs()
	for i := 0; b.Loop(); i = (i + 1) % len(views) {
		s.Restore(&views[i])
		env.Events = env.Events[:0]
		s.Step(inputs[i], &env)
	}
}

func BenchmarkSixPlayerView(b *testing.B) {
	_, views, _ := midMatch()
	for name, encode := range map[string]func([]byte, *View) []byte{
		"json":       func(dst []byte, view *View) []byte { return rules.JSON.Append(dst, view) },
		"appendjson": func(dst []byte, view *View) []byte { return view.AppendJSON(dst) },
		"proto":      func(dst []byte, view *View) []byte { return rules.Proto.Append(dst, view) },
	} {
		b.Run(name, func(b *testing.B) {
			var view View
			var buffer []byte
			total := 0
			b.ReportAllocs()
			for i := 0; b.Loop(); i = (i + 1) % len(views) {
				view.copyFrom(&views[i])
				buffer = encode(buffer[:0], &view)
				total += len(buffer)
			}
			b.ReportMetric(float64(total)/float64(b.N), "bytes/view")
		})
	}
}
