package tron

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/grid"
	"github.com/botarena/botarena/rules/rulestest"
)

// setUp returns a state in the position of a board drawn as draw does it, with space
// between the rows. A bike heads away from its trail, or up if it has none.
func setUp(t *testing.T, board string, changes options) (*state, *View) {
	t.Helper()
	rows := strings.Fields(board)
	players := 0
	for strings.ContainsRune(board, 'A'+rune(players)) {
		players++
	}
	s, view := begin(t, configure(t, "duel", players, options{"width": len(rows[0]), "height": len(rows)}, changes), 1)
	for y, row := range rows {
		for x, char := range []byte(row) {
			switch {
			case char >= 'a':
				char = trailOf(int(char - 'a'))
			case char >= 'A':
				view.Bikes[char-'A'].Head = grid.Point{X: int32(x), Y: int32(y)}
				char = trailOf(int(char - 'A'))
			}
			view.Rows[y][x] = char
		}
	}
	s.Restore(view)
	for seat := range view.Bikes {
		view.Bikes[seat].Heading = grid.Up
		for _, dir := range grid.Dirs {
			if s.at(s.ahead(seat, dir)) == trailOf(seat) {
				view.Bikes[seat].Heading = dir.Opposite()
			}
		}
	}
	s.Restore(view)
	return s, view
}

// inputsOf reads a word for each seat: a direction, turn-left, turn-right, miss, quit or - for idle.
func inputsOf(t *testing.T, moves string) (inputs []rules.Input[Action]) {
	t.Helper()
	for word := range strings.FieldsSeq(moves) {
		status, plain := map[string]rules.Status{"-": rules.Idle, "miss": rules.Missed, "quit": rules.Left}[word]
		input := rules.Input[Action]{Status: status}
		if !plain {
			key, value := "dir", word
			if turn, ok := strings.CutPrefix(word, "turn-"); ok {
				key, value = "turn", turn
			}
			input.Status = rules.Acted
			if err := rules.JSON.Decode(fmt.Appendf(nil, "{%q:%q}", key, value), &input.Action); err != nil {
				t.Fatal(err)
			}
		}
		inputs = append(inputs, input)
	}
	return inputs
}

type stepCase struct {
	name    string
	options options
	// boards has the board before on the left, and after on the right.
	boards string
	// moves has a comma between ticks.
	moves string
	// want lists the events, the ranks, and "over" if the match is.
	want string
}

var stepCases = []stepCase{
	{"bikes leave trails", nil, `
		aA..  aaa.
		....  ..A.
		....  .Bb.
		..Bb  ..bb`, "right up, down left", "1 1"},
	{"turns are relative to the heading", nil, `
		....  .A..
		aA..  aa..
		....  ..B.
		..Bb  ..bb`, "turn-left turn-right", "1 1"},
	{"a miss and a reversal keep the heading", nil, `
		aA..  aaA.
		....  ....
		....  ....
		..Bb  .Bbb`, "miss right", "1 1"},
	{"a reversal can be fatal", options{"fatal_reverse": true}, `
		aA..  aaA.
		....  ....
		....  ....
		..Bb  ..*b`, "miss right", "trail 1 by 1, 1 2 over"},
	{"with fatal reversing the first move may go any way", options{"fatal_reverse": true}, `
		A..B  a..b
		....  A..B
		....  ....
		....  ....`, "down down", "1 1"},
	{"the edge and a wall on one tick draw", nil, `
		aA..  a*..
		....  ....
		....  ....
		.#Bb  .#*b`, "up left", "wall 0 by -1, wall 1 by -1, 1 1 over"},
	{"edges wrap", options{"wrap": true}, `
		aA..  aa..
		..bB  B.bb
		....  ....
		....  .A..`, "up right", "1 1"},
	{"the cell that a bike is leaving is its trail", nil, `
		....  ..B.
		aAB.  a*b.
		..b.  ..b.
		....  ....`, "right up", "trail 0 by 1, 2 1 over"},
	{"bikes that enter one cell both fall", nil, `
		aA.Bb  a*.*b
		.....  .....
		.....  .....
		cC...  ccC..`, "right left right", "head-on 0 by 1, head-on 1 by 0, 2 2 1 over"},
	{"bikes that trade cells across the edge both fall", options{"wrap": true}, `
		AabB  *ab*
		....  ....
		....  ....
		....  ....`, "left right", "head-on 0 by 1, head-on 1 by 0, 1 1 over"},
	{"two bikes that hit one trail are its owner's victims", nil, `
		aAcBb  a*c*b
		..C..  ..c..
		.....  ..C..
		.....  .....`, "right left down", "trail 0 by 2, trail 1 by 2, 2 2 1 over"},
	{"the trail of the fallen stays, and a later fall ranks higher", nil, `
		aA..  a*..
		....  *.C.
		B...  b.c.
		b.Cc  b.cc`, "up up up, - up miss", "wall 0 by -1, trail 1 by 0, 3 2 1 over"},
	{"a trail vanishes", options{"trails": Vanish}, `
		aA..  B...
		....  b.C.
		B...  b.c.
		b.Cc  b.cc`, "up up up, - up up", "wall 0 by -1, 3 1 1"},
	{"a trail vanishes only after the tick", options{"trails": Vanish}, `
		aA..  ....
		B...  ....
		b...  ..C.
		..Cc  ..cc`, "quit up up", "forfeit 0 by -1, trail 1 by 0, 2 2 1 over"},
	{"in turn the first to a cell has it", options{"moves": InTurn}, `
		aA.Bb  aaA*b
		.....  .....
		.....  .....
		.....  .....`, "right -, - left", "trail 1 by 0, 1 2 over"},
	{"the turn passes over those who quit", options{"moves": InTurn}, `
		aA..  aaaA
		bB..  b*..
		cC..  ccC.
		....  ....`, "right quit -, - quit right, right - -", "forfeit 1 by -1, 1 3 1"},
	{"a mover who quits does not move", options{"moves": InTurn}, `
		aA..  a*..
		bB..  bbB.
		cC..  cC..
		....  ....`, "quit - -, - right -", "forfeit 0 by -1, 3 1 1"},
	{"playing out, the last bike rides on", options{"play_out": true}, `
		aA..  a*..
		....  ....
		....  ....
		..Bb  .Bbb`, "up left", "wall 0 by -1, 2 1"},
	{"playing out, the last to crash wins", options{"play_out": true}, `
		aA..  a*..
		....  ....
		....  ....
		..Bb  .*bb`, "up left, - down", "wall 0 by -1, wall 1 by -1, 2 1 over"},
}

func TestStep(t *testing.T) {
	for _, c := range stepCases {
		t.Run(c.name, func(t *testing.T) {
			var boards [2]string
			for i, row := range strings.Fields(c.boards) {
				boards[i%2] += row + "\n"
			}
			s, view := setUp(t, boards[0], c.options)
			var env rules.Env
			for moves := range strings.SplitSeq(c.moves, ",") {
				s.Step(inputsOf(t, moves), &env)
			}
			if s.Observe(rules.Public, view); !strings.HasPrefix(draw(view), boards[1]) {
				t.Errorf("got\n%swant\n%s", draw(view), boards[1])
			}
			if got := summarise(s, env.Events); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func summarise(s *state, events []rules.Event) string {
	var words []string
	for _, event := range events {
		words = append(words, fmt.Sprintf("%s %d by %d,", event.Kind, event.Seat, event.By))
	}
	standings := make([]rules.Standing, len(s.records))
	s.Outcome(standings)
	for _, standing := range standings {
		words = append(words, fmt.Sprint(standing.Rank))
	}
	if s.Over() {
		words = append(words, "over")
	}
	return strings.Join(words, " ")
}

func TestAnyMatchEndsByItselfAndItsTrailsCanBeTraced(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		pick := func(key string, values ...any) options { return options{key: rapid.SampledFrom(values).Draw(r, key)} }
		variant := configure(t, "duel", rapid.IntRange(1, maxBikes).Draw(r, "players"), options{"play_out": true},
			pick("width", 4, 5, 9), pick("height", 4, 5, 9), pick("wrap", false, true), pick("fatal_reverse", false, true),
			pick("trails", Stay, Vanish), pick("moves", Simultaneous, InTurn), pick("starts", startsSeeded, startsFixed, startsScattered))
		bot := Game.Bots[rapid.SampledFrom([]string{"random", "greedy"}).Draw(r, "bot")]
		sim := rulestest.Play(variant, rapid.Uint64().Draw(r, "seed"), slices.Repeat([]rules.Bot{bot}, variant.Players)...)
		view := viewOf(t, sim)
		if slices.ContainsFunc(view.Bikes, func(bike Bike) bool { return bike.Alive }) {
			r.Fatalf("the tick limit cut short\n%s", draw(view))
		}
		if strings.Contains(string(variant.Config), Stay) && !slices.EqualFunc(trace(view), view.Rows, slices.Equal) {
			r.Fatalf("the trails lead through\n%s\nbut the board is\n%s", trace(view), view.Rows)
		}
	})
}

func viewOf(t *testing.T, sim rules.Sim) *View {
	t.Helper()
	view := new(View)
	if err := rules.JSON.Decode(sim.AppendView(nil, rules.Public, rules.JSON), view); err != nil {
		t.Fatal(err)
	}
	return view
}

// trace draws the rows from the bikes' starts and trails alone, as a viewer would.
func trace(view *View) (rows []Text) {
	board := grid.Board{Width: view.Width, Height: view.Height, Wrap: view.Wrap}
	for range view.Height {
		rows = append(rows, slices.Repeat(Text{Free}, int(view.Width)))
	}
	for seat, bike := range view.Bikes {
		p := bike.Start
		rows[p.Y][p.X] = trailOf(seat)
		for _, letter := range bike.Trail {
			p = board.Step(p, map[byte]grid.Dir{'u': grid.Up, 'd': grid.Down, 'l': grid.Left, 'r': grid.Right}[letter])
			rows[p.Y][p.X] = trailOf(seat)
		}
	}
	return rows
}
