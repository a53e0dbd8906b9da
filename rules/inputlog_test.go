package rules_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/botarena/botarena/rules"
)

func setTally(sim rules.Sim, seat int, action tallyAction) {
	sim.Bind(seat, rules.BotFunc(func(_ *tallyView, out *tallyAction) { *out = action }), 0)()
}

func inputsOf(sim rules.Sim, players int) (text string) {
	for seat := range players {
		status, action := sim.Input(seat)
		text += fmt.Sprintf("%d%s ", status, action)
	}
	return text
}

func TestRecordsAreFrozen(t *testing.T) {
	sim := newTally(t, 5)
	for seat, status := range []rules.Status{rules.Idle, rules.Missed, rules.Joined, rules.Left} {
		sim.SetStatus(seat, status)
	}
	setTally(sim, 4, tallyAction{Add: -2, Note: "a"})
	if got, want := string(sim.AppendInputs(nil)), "\x00\x01\x02\x03\x09\x08\x03\x12\x01a"; got != want {
		t.Errorf("with protobuf tags: got %q, want %q", got, want)
	}

	sim = configure(t, nimGame, rules.Settings{}).New(1, rules.FirstSeats(2))
	if err := sim.SetAction(0, []byte(`{ "take": 2 }`), rules.JSON); err != nil {
		t.Fatal(err)
	}
	if got, want := string(sim.AppendInputs(nil)), "\x0e{\"take\":2}\x00"; got != want {
		t.Errorf("without: got %q, want %q", got, want)
	}
}

func TestALogReadsBackAsWritten(t *testing.T) {
	// Around the sizes at which a header needs a second and a third byte.
	noteSizes := rapid.OneOf(rapid.IntRange(0, 2), rapid.IntRange(110, 130), rapid.IntRange(16365, 16385))
	rapid.Check(t, func(r *rapid.T) {
		players := rapid.IntRange(1, 5).Draw(r, "players")
		live, replayed := newTally(t, players), newTally(t, players)
		var log []byte
		var written []string
		for range rapid.IntRange(1, 4).Draw(r, "ticks") {
			for seat := range players {
				if status := rules.Status(rapid.IntRange(0, 7).Draw(r, "status")); status < rules.Acted {
					live.SetStatus(seat, status)
				} else {
					setTally(live, seat, tallyAction{rapid.Int32().Draw(r, "add"), strings.Repeat("n", noteSizes.Draw(r, "note"))})
				}
			}
			log, written = live.AppendInputs(log), append(written, inputsOf(live, players))
		}
		for _, want := range written {
			var err error
			if log, err = replayed.LoadInputs(log); err != nil || inputsOf(replayed, players) != want {
				r.Fatalf("read %s, %v; wrote %s", inputsOf(replayed, players), err, want)
			}
		}
		if len(log) > 0 {
			r.Fatalf("%d bytes are left", len(log))
		}
	})
}

func TestACutRecordIsAnError(t *testing.T) {
	sim := newTally(t, 3)
	setTally(sim, 0, tallyAction{Add: 1})
	setTally(sim, 1, tallyAction{Note: strings.Repeat("n", 200)})
	record := sim.AppendInputs(nil)
	for size := range record {
		_, err := sim.LoadInputs(record[:size])
		wantError(t, err, "the input log ends inside")
	}
	_, err := sim.LoadInputs([]byte("\x00\x05\x08\x00"))
	wantError(t, err, "the action of seat 1")
}

func TestAnyLogIsReadOrRefused(t *testing.T) {
	variants := []*rules.Variant{configure(t, tallyGame, rules.Settings{}), configure(t, nimGame, rules.Settings{})}
	rapid.Check(t, func(r *rapid.T) {
		sim := rapid.SampledFrom(variants).Draw(r, "variant").New(1, rules.FirstSeats(2))
		log := rapid.SliceOf(rapid.Byte()).Draw(r, "log")
		rest, err := sim.LoadInputs(log)
		if err == nil && (len(rest) > len(log)-2 || !bytes.HasSuffix(log, rest)) {
			r.Fatalf("reading two seats from %q left %q", log, rest)
		}
	})
}
