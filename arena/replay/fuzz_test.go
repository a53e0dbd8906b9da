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
	"github.com/botarena/botarena/internal/battlesnake"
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
