package program

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/botarena/botarena/internal/jsonsize"
	"github.com/botarena/botarena/rules"
)

// scripted is a program that gives these replies in order. It keeps the messages.
type scripted struct {
	replies, messages []string
}

func (s *scripted) ask(message []byte, read func([]byte) error) error {
	s.messages = append(s.messages, string(message))
	if len(s.replies) == 0 {
		return &rules.Failure{Reason: "exited"}
	}
	reply := s.replies[0]
	s.replies = s.replies[1:]
	if err := read([]byte(reply)); err != nil {
		return &rules.Failure{Reason: err.Error()}
	}
	return nil
}

func start(t *testing.T, players int, replies ...string) (*scripted, *rules.Variant, rules.Sim) {
	t.Helper()
	s := &scripted{replies: replies}
	game, err := New(s.ask, "v1")
	if err != nil {
		t.Fatal(err)
	}
	variant, err := game.Configure(rules.Settings{Players: players})
	if err != nil {
		t.Fatal(err)
	}
	return s, variant, variant.New(1, rules.FirstSeats(players))
}

func failureOf(run func()) (failure *rules.Failure) {
	defer func() {
		if cause := recover(); cause != nil {
			failure = cause.(*rules.Failure)
		}
	}()
	run()
	return nil
}

const (
	plain = `{"name":"g","max_players":4}`
	first = `{"state":{"n":0},"acting":[0],"picture":{"width":2,"height":1}}`
)

func TestAMoveCostsOneRoundTripAndAnIllegalOneChangesNothing(t *testing.T) {
	s, _, sim := start(t, 2, plain, first, `{"illegal":"too far"}`,
		`{"state":{"n":1},"ranks":[7,3],"events":[{"kind":"won","seat":1}],"draw":[{"kind":"disc"}]}`)
	if illegal, ok := errors.AsType[*rules.IllegalError](sim.SetAction(0, []byte(`{"x":9}`), rules.JSON)); !ok || illegal.Reason != "too far" {
		t.Fatalf("got %v", illegal)
	}
	if err := sim.SetAction(0, []byte("{ \"y\": 1.0,\n\"x\": 2 }"), rules.JSON); err != nil {
		t.Fatal(err)
	}
	events := sim.Step()
	if last := s.messages[len(s.messages)-1]; len(s.messages) != 4 || !strings.HasPrefix(last, `{"type":"step","state":{"n":0},"actions":[{"x":2,"y":1},null],"left":[],"seed":`) {
		t.Errorf("it was sent %q", s.messages)
	}
	picture, _ := sim.Picture(rules.Public)
	if got := fmt.Sprint(sim.Over(), sim.Outcome(), events, len(picture.Shapes)); got != "true [{2 0} {1 0}] [{won 1 -1}] 1" {
		t.Error(got)
	}
}

func TestAStepThatIsOnlyTriedDrawsNothing(t *testing.T) {
	drawing := func(text string) string {
		return `{"state":{},"acting":[0],"draw":[{"kind":"text","text":"` + text + `"}]}`
	}
	_, _, sim := start(t, 2, plain, first, drawing("a"), drawing("b"), drawing("c"), drawing("tried"), drawing("d"))
	for range 3 {
		sim.Step()
	}
	texts := func() (all string) {
		picture, _ := sim.Picture(rules.Public)
		for _, shape := range picture.Shapes {
			all += shape.Text
		}
		return all
	}
	_ = sim.SetAction(0, []byte(`{}`), rules.JSON)
	before := texts()
	sim.SetStatus(0, rules.Missed)
	sim.Step()
	if before != "abc" || texts() != "abcd" {
		t.Errorf("the pictures show %s and then %s", before, texts())
	}
}

func TestAnActionThatIsTooLargeIsToldOnlyThat(t *testing.T) {
	_, _, sim := start(t, 2, plain, first)
	err := sim.SetAction(0, []byte(`{"a":"`+strings.Repeat("x", maxAction)+`"}`), rules.JSON)
	if !strings.HasSuffix(fmt.Sprint(err), "16 deep") {
		t.Error(err)
	}
}

func TestAProgramNeedKnowNothingOfLeaving(t *testing.T) {
	s, _, sim := start(t, 3, plain, first, `{"state":{},"acting":[0]}`)
	sim.SetStatus(0, rules.Left)
	sim.Step()
	if sim.Over() || sim.Acting() != 0 || !strings.Contains(s.messages[2], `"actions":[null,null,null],"left":[0]`) {
		t.Errorf("seats %b act after %q", sim.Acting(), s.messages)
	}
	sim.SetStatus(1, rules.Left)
	sim.Step()
	if got := fmt.Sprint(sim.Over(), sim.Outcome(), len(s.messages)); got != "true [{3 0} {2 0} {1 0}] 3" {
		t.Error(got)
	}
}

func TestAHiddenGameShowsItsStateToNoSeatAndFollowsItsTranscript(t *testing.T) {
	s, variant, sim := start(t, 2, `{"name":"g","hidden":true}`,
		`{"state":{"secret":1},"acting":[0],"views":[{"mine":1},null]}`, `{"view":{"public":1}}`,
		`{"state":{"secret":2},"acting":[1],"scores":[0,5]}`, `{"view":{"mine":2}}`)
	views := func(sim rules.Sim, seats ...int) (text []byte) {
		for _, seat := range seats {
			text = sim.AppendView(text, seat, rules.JSON)
		}
		return text
	}
	if got := string(views(sim, 0, rules.Public, rules.Public)); got != `{"mine":1}{"public":1}{"public":1}` {
		t.Error(got)
	}
	sim.Step()
	transcript := sim.Transcript()
	stored, err := Absent("g").Load(variant.Config, 2)
	if err == nil {
		err = CheckTranscript(stored, transcript, 1)
	}
	if err != nil || VersionOf(variant.Config) != "v1" || len(s.replies) > 0 {
		t.Fatal(err, string(variant.Config), s.replies)
	}
	replayed := stored.New(1, rules.FirstSeats(2))
	replayed.Follow(transcript)
	replayed.Step()
	if got := string(views(replayed, rules.Omniscient, 1, 0)); got != `{"secret":2}{"mine":2}{}` || replayed.Checksum() != sim.Checksum() {
		t.Error(got)
	}
	if CheckTranscript(stored, transcript, 2) == nil || CheckTranscript(stored, bytes.ReplaceAll(transcript, []byte("[1]"), []byte("[2]")), 1) == nil {
		t.Error("a damaged transcript passed")
	}
}

func TestNonsenseFailsTheMatchForGoodAndIsNamed(t *testing.T) {
	for reply, want := range map[string]string{
		`hello`:                                     "print anything else to stderr",
		`{"state":{},"actng":[0]}`:                  `unknown field "actng"`,
		`{"state":{},"acting":"0"}`:                 `"acting" must be a list`,
		`{"acting":[0]}`:                            `no "state"`,
		`{"state":[],"acting":[0]}`:                 "must be an object",
		`{"state":{},"acting":[2]}`:                 "names seat 2",
		`{"state":{},"acting":[-1]}`:                "names seat -1",
		`{"state":{}}`:                              `needs "ranks" or "scores"`,
		`{"state":{},"ranks":[1,0]}`:                "where 1 is best",
		`{"state":{},"scores":[1]}`:                 "a score for each",
		`{"illegal":"no"}`:                          `says "illegal"`,
		`{"state":{},"acting":[0],"views":[{},{}]}`: `"hidden": true`,
		`{"state":{},"acting":[0],"events":[{"kind":"","seat":0}]}`: "an event needs",
		`{"state":{},"acting":[0],"draw":[{"kind":"blob"}]}`:        "kind: must be one of",
		`{"state":{},"acting":[0]} {}`:                              "text after",
		`{"state":` + strings.Repeat("[", 1<<20):                    "nested more than",
	} {
		_, _, sim := start(t, 2, plain, first, reply, first)
		failure := failureOf(func() { sim.Step() })
		if failure == nil || !strings.Contains(failure.Reason, want) || failureOf(func() { sim.AppendView(nil, 0, rules.JSON) }) != failure {
			t.Errorf("%.60s: got %v, want %s", reply, failure, want)
		}
	}
}

func TestOptionsPresetsAndTeams(t *testing.T) {
	s := &scripted{replies: []string{
		`{"name":"g","options":{"size":3,"wrap":false},"presets":[{"name":"small"},{"name":"big","options":{"size":9}}]}`,
		`{"name":"g","min_players":4,"teams":2,"max_ticks":81}`, `{"error":"too small"}`,
	}}
	game, err := New(s.ask, "v1")
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		variant, err := game.Configure(rules.Settings{Preset: "big", Options: map[string]any{"wrap": true, "teams": 2}})
		want := `{"program":{"version":"v1","min_players":4,"max_players":4,"max_ticks":81,"teams":2},"size":9,"wrap":true}`
		if err != nil || string(variant.Config) != want || variant.Sides() != 2 {
			t.Fatalf("%v, %+v", err, variant)
		}
	}
	for want, options := range map[string]map[string]any{"too small": {"size": 1}, "must be a number": {"size": "3"}, "no such option": {"sise": 3}} {
		if _, err := game.Configure(rules.Settings{Options: options}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %s", options, err, want)
		}
	}
}

func TestSecretsAndExampleActionsFollowTheOptions(t *testing.T) {
	s := &scripted{replies: []string{
		`{"name":"g","options":{"fog":false},"actions":[{"a":1}]}`,
		`{"name":"g","hidden":true,"secrets":{"n":"nobody"},"actions":[{"a":2}]}`,
		`{"state":{},"acting":[0],"views":[{},null]}`, `{"state":{},"ranks":[1,2]}`,
	}}
	game, err := New(s.ask, "v1")
	if err != nil {
		t.Fatal(err)
	}
	open, _ := game.Configure(rules.Settings{})
	foggy, _ := game.Configure(rules.Settings{Options: map[string]any{"fog": true}})
	sim := foggy.New(1, rules.FirstSeats(2))
	sim.Bind(0, game.Bots[RandomBot], 1)()
	if _, action := sim.Input(0); game.HasSecrets(open) || !game.HasSecrets(foggy) || string(action) != `{"a":2}` {
		t.Errorf("it played %s after %q", action, s.messages)
	}
}

func TestTheRandomBotFindsALegalOneAmongTheExamples(t *testing.T) {
	s, variant, sim := start(t, 2, `{"name":"g","actions":[{"a":1},{"a":2},{"a":3}]}`, first, `{"illegal":"no"}`, `{"illegal":"no"}`, first)
	game, _ := New((&scripted{replies: []string{plain}}).ask, "v1")
	sim.Bind(0, game.Bots[RandomBot], 1)()
	if err := sim.Validate(0); err != nil || len(s.replies) > 0 || len(variant.Assets.Actions) != 3 {
		t.Error(err, s.messages)
	}
}

// FuzzReplies plays a match in which the program says anything. It may only fail with a Failure,
// and a match that does not can be shown from its transcript.
func FuzzReplies(f *testing.F) {
	f.Add(plain, first, `{"state":{"n":1},"ranks":[1,2],"draw":[{"kind":"disc","action":{},"key":"a"}]}`)
	f.Add(`{"name":"g","hidden":true,"options":{"a":[1]},"actions":[{"x":1}],"presets":[{"name":"p"}]}`,
		`{"state":3,"view":{"legal":[{}]},"acting":[0,1],"views":[{},null],"events":[{"kind":"k","seat":0,"by":1}]}`, `{"view":{}}`)
	f.Fuzz(func(t *testing.T, description, a, b string) {
		if strings.Contains(a+b, "\n") {
			return
		}
		game, err := New((&scripted{replies: []string{description, a, b, a, b, b}}).ask, "v1")
		if err != nil {
			return
		}
		variant, err := game.Configure(rules.Settings{})
		if err != nil {
			return
		}
		sim := variant.New(1, rules.FirstSeats(variant.Players))
		if failureOf(func() {
			for ; !sim.Over() && sim.Tick() < 2; sim.Step() {
				for seat := range sim.Acting().All() {
					sim.Bind(seat, game.Bots[RandomBot], 1)()
				}
			}
			sim.Draw(rules.Omniscient)
		}) != nil {
			return
		}
		if err := CheckTranscript(variant, sim.Transcript(), sim.Tick()); err != nil || !json.Valid(sim.AppendView(nil, rules.Omniscient, rules.JSON)) {
			t.Errorf("%v: %s", err, sim.Transcript())
		}
	})
}

// FuzzAction holds that whatever a bot sends reaches the program as one line that any JSON library reads.
func FuzzAction(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1.50,"\u2028",{"b":null}]}`, "{\"a\":\"\xff\u2029\"}", `{"a":"\ud800"}`, `{"a":1e999}`, `[]`,
		`{"a":` + strings.Repeat("9", 5000) + `}`, strings.Repeat(`{"a":`, 17) + `1` + strings.Repeat(`}`, 17), `{"a":"` + strings.Repeat("\xff", 4000) + `"}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, sent []byte) {
		var a, again action
		if rules.JSON.Decode(sent, &a) != nil {
			return
		}
		line := a.AppendJSON(nil)
		if json.Unmarshal(line, new(map[string]any)) != nil || !utf8.Valid(line) || bytes.ContainsAny(line, "\r\n\u2028\u2029") || len(line) > maxAction || jsonsize.Of(line).Depth > maxActionDepth {
			t.Errorf("%q became %q", sent, line)
		}
		if err := rules.JSON.Decode(line, &again); err != nil || !slices.Equal(again.encoded, line) {
			t.Errorf("%q is read back as %q: %v", line, again.encoded, err)
		}
	})
}

// Python's json.dumps writes spaces, which the starters in C, C++, Java and Rust cannot read.
func TestAViewHasNoSpacesBetweenItsTokens(t *testing.T) {
	_, _, sim := start(t, 2, `{"name": "g", "hidden": true}`,
		`{"state": {"all": [1, 2]}, "acting": [0], "views": [{"mine": "a, b"}, null]}`, "{\"view\": {\"yours\":\t2}}")
	for _, c := range []struct {
		seat int
		want string
	}{{rules.Omniscient, `{"all":[1,2]}`}, {0, `{"mine":"a, b"}`}, {1, `{"yours":2}`}} {
		if got := string(sim.AppendView(nil, c.seat, rules.JSON)); got != c.want {
			t.Errorf("%d sees %s, want %s", c.seat, got, c.want)
		}
	}
}
