package replay_test

import (
	"bytes"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/testgame"
	"github.com/botarena/botarena/rules"
)

var games = []rules.Ruleset{testgame.Game}

// played is a match of three ticks in which seat 1 crashes on the second.
func played(t testing.TB) *replay.Replay {
	crashes := rules.BotFunc(func(view *testgame.View, action *testgame.Action) { action.Add = 2 / (1 - view.Tick) })
	match := arena.Match{
		ID: "cup@1/1", Variant: testgame.Variant(2, map[string]any{"ticks": 3}), Seed: 9, BotSeeds: []uint64{1, 2},
		Players: []arena.Player{arena.Inline(testgame.Always(1)), arena.Inline(crashes)},
	}
	result, err := arena.Run(t.Context(), match)
	if err != nil {
		t.Fatal(err)
	}
	result.Records[0].Micros, result.Records[1].Micros = []uint32{0, 40}, nil
	result.Records[1].Log = []arena.LogEntry{{Tick: 1, Source: arena.FromStderr, Text: "oh"}}
	return replay.New(match, []string{"a", "b"}, result)
}

func saved(t testing.TB) string {
	var file strings.Builder
	if err := played(t).Write(&file); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestAMatchThatEndsItselfOnItsLastTickIsNotAtTheTickLimit(t *testing.T) {
	claim, err := testgame.Claim.Configure(rules.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	first := rules.BotFunc(func(view *testgame.ClaimView, action *testgame.ClaimAction) { *action = view.Legal[0] })
	match := arena.Match{Variant: claim, BotSeeds: []uint64{1, 2}, Players: []arena.Player{arena.Inline(first), arena.Inline(first)}}
	result, err := arena.Run(t.Context(), match)
	if err != nil {
		t.Fatal(err)
	}
	for want, r := range map[bool]*replay.Replay{true: played(t), false: replay.New(match, []string{"a", "b"}, result)} {
		p := r.Play()
		if err := p.Seek(r.Ticks); err != nil || r.Ticks != r.Variant.Spec.MaxTicks || r.AtTickLimit(p) != want {
			t.Errorf("%s, after %d ticks: %v", r.Variant.Game, r.Ticks, err)
		}
	}
}

func TestAFileHoldsTheWholeMatch(t *testing.T) {
	want := played(t)
	for _, file := range []string{saved(t), "\ufeff" + saved(t) + "\r\n"} {
		got, err := replay.Read(strings.NewReader(file), games)
		if err != nil {
			t.Fatal(err)
		}
		if err := got.Verify(); err != nil || !bytes.Equal(got.Variant.Config, want.Variant.Config) {
			t.Errorf("config %s, %v", got.Variant.Config, err)
		}
		if got.Variant = want.Variant; !reflect.DeepEqual(got, want) {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
	}
}

func TestABadFileIsRefusedWithTheCause(t *testing.T) {
	for want, edit := range map[string][2]string{
		"not a botarena replay": {`{"botarena_replay":1`, `{"other":1`},
		"reads up to 1":         {`"botarena_replay":1`, `"botarena_replay":2`},
		"version 2 of sums":     {`"version":1`, `"version":2`},
		`the game "go"`:         {`"sums"`, `"go"`},
		"do not fit together":   {`["a","b"]`, `["a"]`},
		"empty seats":           {`"inputs"`, `"vacant":4,"inputs"`},
		"input log is damaged":  {`"inputs":"`, `"inputs":"AAAA`},
		"journal is damaged":    {`"journal":"`, `"journal":"AAAA`},
	} {
		_, err := replay.Read(strings.NewReader(strings.Replace(saved(t), edit[0], edit[1], 1)), games)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

type spaces struct{}

func (spaces) Read(p []byte) (int, error) { return copy(p, bytes.Repeat([]byte(" "), len(p))), nil }

func TestAnEndlessFileIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("reads 64 MiB")
	}
	if _, err := replay.Read(io.MultiReader(strings.NewReader("{"), spaces{}), games); err == nil || !strings.Contains(err.Error(), "at most 64 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestASmallFileCannotUnpackToAnySize(t *testing.T) {
	// This is the head of a zstd frame of 1 GiB.
	huge, none := []byte("\x28\xb5\x2f\xfd\x80\x00\x00\x00\x00\x40"), replay.PackInputs(nil)
	journal := func(start, item string) []byte {
		return replay.PackInputs([]byte(start + strings.Repeat(item, 400_000)))
	}
	for _, c := range []struct {
		inputs, journal []byte
		want            string
	}{
		{huge, nil, "input log unpacks to over 256 MiB"},
		{none, huge, "journal unpacks to over 256 MiB"},
		{none, journal(`[{"a":"\"","b":`, "["), "more than a match can leave"},
		{none, journal(`[{"faults":[`, "{},"), "more than a match can leave"},
		{none, journal(`[{"micros":[`, "0,"), "more than a match can leave"},
		{none, journal(`[`, "null,"), "more than a match can leave"},
	} {
		if err := played(t).Unpack(c.inputs, c.journal); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("want %q, got %v", c.want, err)
		}
	}
}

func TestTheFullestJournalIsRead(t *testing.T) {
	// A log charges 8 bytes for an entry, and no mark is shorter than this.
	entries := arena.MaxLog/8 + arena.MaxMarkLog/len(`{"kind":"cell","x":0,"y":0}`)
	full := arena.Record{Faults: make([]arena.Fault, arena.MaxFaults+1), Log: slices.Repeat([]arena.LogEntry{{Text: `[{"n\`}}, entries)}
	if got, err := replay.UnpackRecords(replay.PackRecords([]arena.Record{full}), testgame.Variant(1, nil)); err != nil || !reflect.DeepEqual(got[0], full) {
		t.Errorf("got %v", err)
	}
}

func TestVerifyNoticesEachKindOfChange(t *testing.T) {
	for want, change := range map[string]func(*replay.Replay){
		"ranks and scores": func(r *replay.Replay) { r.Standings[0].Score++ },
		"checksum":         func(r *replay.Replay) { r.Seed++ },
		"goes on after":    func(r *replay.Replay) { r.Ticks-- },
		"is over after 3":  func(r *replay.Replay) { r.Ticks++ },
		"ends inside":      func(r *replay.Replay) { r.Inputs = r.Inputs[:len(r.Inputs)-1] },
	} {
		match := played(t)
		change(match)
		if err := match.Verify(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestFramesGiveEachTickInFull(t *testing.T) {
	var out strings.Builder
	if err := played(t).WriteFrames(&out); err != nil {
		t.Fatal(err)
	}
	want := `{"botarena_replay":1,"match":"cup@1/1","game":"sums","version":1,"config":{"ticks":3,"padding":0,"panic_on":0},"seed":9,"bots":["a","b"],"ticks":3,"standings":[{"rank":1,"score":3},{"rank":2,"score":2}]}
{"tick":0,"view":{"tick":0,"padding":""},"moves":[{"seat":0,"action":{"add":1},"micros":0},{"seat":1,"action":{"add":2},"micros":0}],"events":[]}
{"tick":1,"view":{"tick":1,"padding":""},"moves":[{"seat":0,"action":{"add":1},"micros":40},{"seat":1,"micros":0,"fault":{"tick":1,"kind":"crash","reason":"panicked: runtime error: integer divide by zero","forfeit":true},"log":[{"tick":1,"source":"stderr","text":"oh"}]}],"events":[{"kind":"forfeit","seat":1,"by":-1}]}
{"tick":2,"view":{"tick":2,"padding":""},"moves":[{"seat":0,"action":{"add":1},"micros":0}],"events":[]}
{"tick":3,"view":{"tick":3,"padding":""},"moves":[],"events":[]}
`
	if out.String() != want {
		t.Errorf("got\n%s", out.String())
	}
}
