package replay_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/botarena/botarena/arena"
	"github.com/botarena/botarena/arena/replay"
	"github.com/botarena/botarena/internal/battlesnake"
	"github.com/botarena/botarena/internal/program"
	"github.com/botarena/botarena/rules"
	"github.com/botarena/botarena/rules/builtin"
)

// everyPreset returns a short match of each preset of the real games.
func everyPreset(t testing.TB) (replays []*replay.Replay) {
	for _, game := range builtin.Games() {
		for _, preset := range game.Info().Presets {
			variant, err := game.Configure(rules.Settings{Preset: preset, Options: map[string]any{"max_ticks": 8}})
			if err != nil {
				t.Fatal(err)
			}
			bot, seats := game.Info().Bots["random"], variant.Players
			match := arena.Match{Variant: variant, Players: slices.Repeat([]arena.Player{arena.Inline(bot)}, seats), BotSeeds: make([]uint64, seats)}
			result, err := arena.Run(t.Context(), match)
			if err != nil {
				t.Fatal(err)
			}
			replays = append(replays, replay.New(match, make([]string, seats), result))
		}
	}
	return replays
}

// use does all that can be done with a replay. Only one that does not verify may fail.
func use(t *testing.T, match *replay.Replay) {
	sound := match.Verify() == nil
	if err := match.WriteFrames(io.Discard); err != nil && sound {
		t.Errorf("a replay that verifies cannot be played: %v", err)
	}
	if err := battlesnake.Export(io.Discard, match); err != nil && sound && battlesnake.Check(match.Variant) == nil {
		t.Errorf("a replay that verifies cannot be exported: %v", err)
	}
	var file bytes.Buffer
	if err := match.Write(&file); err != nil {
		t.Fatal(err)
	}
	again, err := replay.Read(&file, append(builtin.Games(), games...))
	if err != nil || (again.Verify() == nil) != sound || !bytes.Equal(again.Inputs, match.Inputs) {
		t.Errorf("saving changes the replay: %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(saved(f))
	for _, match := range everyPreset(f) {
		var file strings.Builder
		_ = match.Write(&file)
		f.Add(file.String())
	}
	f.Fuzz(func(t *testing.T, file string) {
		if match, err := replay.Read(strings.NewReader(file), append(builtin.Games(), games...)); err == nil {
			use(t, match)
		}
	})
}

// FuzzInputs reaches what compression hides from FuzzRead: inputs that no match loop would give.
func FuzzInputs(f *testing.F) {
	replays := everyPreset(f)
	for i, match := range replays {
		f.Add(uint8(i), match.Inputs, uint8(0))
	}
	f.Fuzz(func(t *testing.T, which uint8, inputs []byte, vacant uint8) {
		match := *replays[int(which)%len(replays)]
		if match.Inputs = inputs; match.Variant.Spec.DropIn {
			match.Vacant = rules.Seats(vacant) & rules.FirstSeats(match.Variant.Players)
		}
		use(t, &match)
	})
}

func FuzzJournal(f *testing.F) {
	match := played(f)
	f.Add(rules.JSON.Append(nil, &match.Records))
	f.Add([]byte(`[{"log":[{"tick":9},{"tick":-1,"text":"\"[{"}],"micros":[]},null]`))
	f.Fuzz(func(t *testing.T, journal []byte) {
		match := *match
		if match.Unpack(replay.PackInputs(match.Inputs), replay.PackInputs(journal)) != nil {
			return
		}
		if err := match.WriteFrames(io.Discard); err != nil {
			t.Errorf("a journal spoils the moves: %v", err)
		}
		again, err := replay.UnpackRecords(replay.PackRecords(match.Records), match.Variant)
		if err != nil || !reflect.DeepEqual(again[0].Verdict(), match.Records[0].Verdict()) {
			t.Errorf("%+v comes back as %+v: %v", match.Records, again, err)
		}
	})
}

// FuzzTranscripts reads the replay of a game that is a program, whose description and positions all come from the file.
func FuzzTranscripts(f *testing.F) {
	for _, hidden := range []bool{false, true} {
		game, err := program.New(func(message []byte, read func([]byte) error) error {
			if bytes.Contains(message, []byte(`"describe"`)) {
				return read(fmt.Appendf(nil, `{"name":"g","max_ticks":2,"hidden":%t,"options":{"n":1},"training":{"shape":[1],"actions":[{"a":1}]}}`, hidden))
			}
			const seen = `"view":{"legal":[{"a":1}],"observation":[1]},"picture":{"width":1,"height":1}`
			if bytes.Contains(message, []byte(`"observe"`)) {
				return read([]byte(`{` + seen + `}`))
			}
			return read([]byte(`{` + seen + `,"state":1,"acting":[0],"scores":[1,0],"draw":[{"kind":"disc"}],"events":[{"kind":"k","seat":1,"by":0}]}`))
		}, "v1")
		if err != nil {
			f.Fatal(err)
		}
		variant, err := game.Configure(rules.Settings{})
		if err != nil {
			f.Fatal(err)
		}
		match := arena.Match{Variant: variant, Players: slices.Repeat([]arena.Player{arena.Inline(game.Bots[program.RandomBot])}, 2), BotSeeds: make([]uint64, 2)}
		result, err := arena.Run(f.Context(), match)
		if err != nil || result.Ticks != 2 {
			f.Fatal(result, err)
		}
		stored, _ := replay.UnpackInputs(replay.PackResult(&result, 1))
		f.Add(variant.Config, stored)
	}
	f.Fuzz(func(t *testing.T, config, stored []byte) {
		variant, err := replay.Variant(nil, "g", 1, config, 2)
		if err != nil {
			return
		}
		match := &replay.Replay{Variant: variant, Bots: []string{"a", "b"}, Ticks: 2, Standings: []rules.Standing{{Rank: 1, Score: 1}, {Rank: 2}}}
		if match.Unpack(replay.PackInputs(stored), nil) != nil {
			return
		}
		_ = match.Verify()
		var frames bytes.Buffer
		_ = match.WriteFrames(&frames)
		for frame := range bytes.Lines(frames.Bytes()) {
			if !json.Valid(frame) {
				t.Errorf("a frame is %q", frame)
			}
		}
	})
}
